// Sentences for a methods section, on a model's nonlinear, lagged and serially dependent terms.
import { group } from "d3-array";
import type { Block, Model, Predictor, Total } from "../../compiler/model/model.ts";
import type { Form } from "../../compiler/model/variable.ts";
import { formatExact, listed } from "../format.ts";

const numbers = (values: readonly number[]): string => listed(values.map((value) => formatExact(value, 10)));

function shapeWords(form: Form): string {
  if (form.kind === "poly") return `as ${form.isRaw ? "a" : "an orthogonal"} polynomial of degree ${form.degree}`;
  if (form.kind === "hinge") return `by the amount by which it exceeded ${numbers(form.knots)}`;
  const { cuts, reference } = form;
  const bins = typeof cuts === "number" ? `${cuts} bins cut at its quantiles` : `bins cut at ${numbers(cuts)}`;
  const base = reference === undefined ? "the lowest" : `the one that holds ${numbers([reference])}`;
  return `in ${bins}, each compared with ${base}`;
}

function totalSentence(total: Total): string {
  if (total.kind === "means") {
    return `${total.input} was accompanied by its mean by ${total.by}, so that its own coefficient is the effect within levels of ${total.by}, and the sum of the two is the effect between them.`;
  }
  const { input, lags } = total;
  return `${input} entered at lags of ${lags[0]} to ${lags[lags.length - 1]} periods, with no constraint across lags, and its cumulative effect is the sum of their coefficients.`;
}

function splineSentences({ bases }: Predictor): string[] {
  const byTerm = group(
    bases.filter(({ gp }) => !gp),
    ({ columns }) => columns[0].term?.label,
  );
  return [...byTerm].map(([label, own]) => {
    const knots = Math.max(...own.map(({ columns }) => columns.length + 2));
    const spline = `natural cubic spline with ${own.length > 1 ? "up to " : ""}${knots} knots at quantiles of the distinct values`;
    return `The term ${label} was ${own.length > 1 ? `for each of ${own.length} levels a separate` : "a"} ${spline}, with a penalty on its squared second derivative whose strength had a prior.`;
  });
}

function blockSentences({ grouping: { name }, effects, process, isCurve }: Block): string[] {
  if (isCurve) {
    return [
      `Each level of ${name} had its own curve ${effects[0].term?.label}, a penalised natural cubic spline with ${effects.length + 2} knots, partially pooled across the levels.`,
    ];
  }
  if (!process) return [];
  const law = process.correlation ? "a stationary first-order autoregression" : "a random walk";
  return [`All rows of a period of ${name} shared an effect, and these effects followed ${law} with normal steps.`];
}

export function termSentences({ predictors }: Model): string[] {
  return predictors.flatMap((predictor, position) => {
    const { slopes, blocks, totals, parameter } = predictor;
    const columns = [...slopes, ...blocks.flatMap((block) => (block.isFixed ? [] : block.effects))];
    const shapes = columns.flatMap(({ term }) => term?.shapes ?? []);
    const own = new Set([
      ...shapes.map(({ form, input }) => `${input} entered ${shapeWords(form)}.`),
      ...totals.map(totalSentence),
      ...splineSentences(predictor),
      ...blocks.flatMap(blockSentences),
    ]);
    return [...own].map((sentence) =>
      position === 0 ? sentence : `${sentence.slice(0, -1)} (in the predictor of ${parameter}).`,
    );
  });
}
