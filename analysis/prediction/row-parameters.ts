// A family's parameters at each row and draw, for any kind of fit and for fitted or new rows.
import { compilePointwise } from "../../compiler/density/pointwise.ts";
import type { Model } from "../../compiler/model/model.ts";
import { refuse } from "../../core/problem.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import type { Draws, Estimated } from "../fit.ts";
import { gpRowParameters } from "../gp/row-parameters.ts";
import { mlDraws, mlEstimates } from "../ml/draws.ts";
import { RowEvaluator } from "../row-evaluator.ts";
import { DrawSource, type GroupChoice } from "./draw-source.ts";
import { keyedRandom } from "./keyed-random.ts";
import { type RowParameters, withValues } from "./row-values.ts";
import { unseenLevels } from "./unseen.ts";

export type { RowParameters };

export interface DrawOptions {
  /** An upper limit. A Bayesian fit with no more draws than this gives them all, in their order. */
  readonly draws: number;
  /** The same seed gives the same draws, of new levels too, so that two calls can be differenced. */
  readonly seed: number;
  readonly groups?: GroupChoice;
}

/** A fit whose predictor is a sum of columns times named parameters. */
export type Parametric = Exclude<Estimated, { kind: "gp" }>;

/** Each draw of absorbed effects takes a pass over the fitted rows and room for every level, so a long table gets fewer. */
const [MOST_ROWS_DRAWN, FEWEST_DRAWS] = [2e7, 200];

function drawsOf(fit: Parametric, { draws, seed }: DrawOptions): Draws {
  if (fit.kind === "bayes") return fit.draws;
  const affordable =
    fit.absorbed.length > 0 ? Math.max(FEWEST_DRAWS, Math.floor(MOST_ROWS_DRAWN / fit.stats.n)) : draws;
  return mlDraws(fit, Math.min(draws, affordable), keyedRandom(seed, "estimates"));
}

export const drawSourceOf = (fit: Parametric, options: DrawOptions): DrawSource =>
  new DrawSource(drawsOf(fit, options), options.draws, options.seed, options.groups);

/** Whether a row's variance is sigma² over its weight, as in weighted least squares. */
export const hasPrecisions = (fit: Estimated): boolean => fit.kind === "ml" && fit.isLeastSquares;

/** A row at a level of an fe() that the fit lacks is refused when it is asked for. */
function evaluatorOf(fit: Parametric, source: DrawSource, model: Model, count: number, lookUp: LookUp) {
  const { kernels, inputs } = compilePointwise(model, count, "parameters");
  const evaluator = new RowEvaluator({ compiled: compileForCpu(kernels, 1), inputs }, lookUp);
  const unseenAt = unseenLevels(model, source.has);
  const precisions = hasPrecisions(fit) ? model.weights?.values : undefined;
  const scaled = new Float64Array(2 * count);

  function evaluate(row: number): Float64Array {
    const unseen = unseenAt?.(row);
    if (unseen) {
      refuse(
        undefined,
        `The model ${model.name} cannot predict ${unseen.grouping} = ${unseen.level}, for which ${unseen.term} has no estimate.`,
        `Leave such rows out, or use a pooled term such as (1 | ${unseen.grouping}), which predicts new levels.`,
      );
    }
    if (!precisions) return evaluator.at(row);
    scaled.set(evaluator.at(row));
    for (let at = count; at < scaled.length; at++) scaled[at] /= Math.sqrt(precisions[row]);
    return scaled;
  }
  return { evaluator, evaluate };
}

type LookUp = (name: string) => Float64Array;

export const parametersFrom = (fit: Parametric, source: DrawSource, model: Model): RowParameters =>
  withValues(model, source.count, evaluatorOf(fit, source, model, source.count, source.lookUp(model)).evaluate);

/** For rows that differ from draw to draw. Each call gives one draw's parameters, and ends the use of the last. */
export function parametersByDraw(fit: Parametric, source: DrawSource, model: Model): (draw: number) => RowParameters {
  const lookUp = source.lookUp(model);
  const only = (draw: number) => (name: string) => lookUp(name).subarray(draw, draw + 1);
  const { evaluator, evaluate } = evaluatorOf(fit, source, model, 1, only(0));
  return (draw) => {
    evaluator.load(only(draw));
    return withValues(model, 1, evaluate);
  };
}

export function rowParameters(fit: Estimated, model: Model, options: DrawOptions): RowParameters {
  if (fit.kind === "gp") return gpRowParameters(fit, model, options);
  return parametersFrom(fit, drawSourceOf(fit, options), model);
}

/** One draw: the point estimates. */
export function parametersAtEstimates(fit: Extract<Estimated, { kind: "ml" }>, model: Model): RowParameters {
  return parametersFrom(fit, new DrawSource(mlEstimates(fit), 1, 0), model);
}
