// What an effect plot needs: how the predictor moves, as sums of coefficients, when one input is set to other values.
import { group, range } from "d3-array";
import { gather } from "../../core/gather.ts";
import type { Column } from "../../core/table.ts";
import { allRows, rowsWhere } from "../../data/columns.ts";
import { evaluateUnchecked, looksBeyondRow } from "../../data/evaluate.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { namesIn } from "../../grammar/walk.ts";
import type { Context } from "./context.ts";
import { type Part, productOf } from "./design.ts";
import { numbersOf } from "./frame.ts";
import type { Block, DesignColumn, EffectCurve, Grouping, LevelEffect, Predictor, Slope } from "./model.ts";
import type { Bundle } from "./shorthands.ts";
import { spreadOf } from "./spread.ts";
import { labelOf } from "./variable.ts";

/** Enough for the steps of bins to look upright. */
const POINTS = 160;
/** Of a curve by group, those with the most rows are drawn. */
const MOST_LEVELS_DRAWN = 24;

/** A column with its coefficient, or with one for each level of a grouping. */
interface Summand {
  readonly column: DesignColumn;
  readonly parts: readonly Part[];
  readonly names: readonly string[];
  readonly grouping?: Grouping;
}

/** One level of a factor or a group. */
interface Subset {
  readonly label: string;
  readonly index: Int32Array;
  readonly level: number;
}

type Terms = Pick<Predictor, "slopes" | "blocks" | "bases">;

function summandsOf({ slopes, blocks, bases }: Terms, { parts }: Context): Summand[] {
  const all = [
    ...slopes.map((column) => ({ column, names: [column.coefficient.name] })),
    ...bases.flatMap(({ columns }) => columns.map((column) => ({ column, names: [column.name] }))),
    ...blocks.flatMap(({ grouping, effects }) =>
      effects.map((column: LevelEffect) => ({ column, names: column.levelNames, grouping })),
    ),
  ];
  return all.map((summand) => ({ ...summand, parts: parts.get(summand.column.term) ?? [] }));
}

const inputOf = ({ variable }: Part): Expression => variable.shape?.input ?? variable.expression;

/** Whether a part is a function of the input alone, as `log(x)` is of x. */
function follows(part: Part, input: Expression): boolean {
  const own = inputOf(part);
  if ("index" in part) return false;
  if (printExpression(own) === printExpression(input)) return true;
  const names = namesIn(own);
  return (
    input.kind === "name" && names.length > 0 && names.every(({ name }) => name === input.name) && !looksBeyondRow(own)
  );
}

function valuesAt(part: Part, input: Expression, points: Float64Array, { frame }: Context): Float64Array {
  let x = points;
  if (input.kind === "name") {
    const columns = new Map<string, Column>([[input.name, { kind: "number", values: points }]]);
    const column = evaluateUnchecked(inputOf(part), { ...frame.table, rowCount: points.length, columns });
    if (column.kind === "number") x = column.values;
  }
  return part.at ? part.at(x) : x;
}

/** The levels of the first factor or group by which the curve differs. */
function subsetsOf(moving: readonly Summand[]): { subsets: Subset[]; isByFactor: boolean } {
  const factor = moving.flatMap(({ parts }) => parts).find((part) => "index" in part);
  const grouping = moving.find((summand) => summand.grouping)?.grouping;
  const by = factor ? { ...factor, name: factor.variable.label } : grouping;
  if (!by) return { subsets: [], isByFactor: false };
  const { name, index, levels } = by;
  const counts = new Int32Array(levels.length);
  for (let row = 0; row < index.length; row++) counts[index[row]]++;
  const drawn = range(levels.length)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_LEVELS_DRAWN)
    .sort((a, b) => a - b);
  return {
    subsets: drawn.map((level) => ({ label: `${name} = ${levels[level]}`, index, level })),
    isByFactor: !!factor,
  };
}

function curvesOver(input: Expression, x: Float64Array, summands: readonly Summand[], context: Context): EffectCurve[] {
  const moving = summands.filter(({ parts }) => parts.some((part) => follows(part, input)));
  const terms = [...new Set(moving.map(({ column }) => column.term?.label as string))];

  function curveAt(subset?: Subset): EffectCurve[] {
    const rows = subset ? rowsWhere(x.length, (row) => subset.index[row] === subset.level) : allRows(x.length);
    const meanOf = (values: Float64Array): number => spreadOf(gather(values, rows)).mean;
    const { least, greatest } = spreadOf(gather(x, rows));
    const points = Float64Array.from(range(POINTS), (at) => least + ((greatest - least) * at) / (POINTS - 1));
    const contrasts = moving.flatMap(({ column, parts, names, grouping }) => {
      // The deviations of other groups stay as they are, which gives the slope of a typical one.
      if (grouping && grouping.index !== subset?.index) return [];
      const [own, others] = [true, false].map((is) => parts.filter((part) => follows(part, input) === is));
      if (others.some((part) => "index" in part && part.index === subset?.index && part.level !== subset.level))
        return [];
      const [partner, average] = [meanOf(productOf(others, x.length)), meanOf(column.values)];
      const factors = own.map((part) => valuesAt(part, input, points, context));
      const values = points.map(
        (_, at) => factors.reduce((product, factor) => product * factor[at], partner) - average,
      );
      return { name: names[grouping && subset ? subset.level : 0], values };
    });
    if (contrasts.length === 0) return [];
    return [
      { input: labelOf(input), terms, points, contrasts, ...(subset && { level: { label: subset.label, rows } }) },
    ];
  }
  const { subsets, isByFactor } = subsetsOf(moving);
  return [...(isByFactor ? [] : [undefined]), ...subsets].flatMap(curveAt);
}

/** The input is raised by its SD from period 0 on, so that one more lag feels it in each period. */
function lagCurves(bundle: Bundle, slopes: readonly Slope[], context: Context): EffectCurve[] {
  if (bundle.kind !== "lags" || bundle.base.shape) return [];
  const { base, members, lags } = bundle;
  const keys = members.map(({ key }) => key);
  const { count } = context.frame.rows;
  const rise = Number(spreadOf(numbersOf(context.frame, members[0].expression, "The term")).sd.toPrecision(2));
  const points = Float64Array.from(lags);
  const moving = slopes.flatMap(({ term, coefficient: { name } }) => {
    const parts = context.parts.get(term) ?? [];
    const others = parts.filter(({ variable }) => !keys.includes(variable.key));
    if (others.length !== parts.length - 1) return [];
    const from = Math.max(...parts.map(({ variable }) => keys.indexOf(variable.key)));
    const size = rise * spreadOf(productOf(others, count)).mean;
    return { name, label: term?.label as string, values: points.map((_, at) => (at >= from ? size : 0)) };
  });
  if (moving.length === 0) return [];
  const terms = [...new Set(moving.map(({ label }) => label))];
  return [{ input: base.label, terms, rise, points, contrasts: moving.map(({ name, values }) => ({ name, values })) }];
}

function periodCurves({ grouping, effects: [effect], process }: Block): EffectCurve[] {
  if (!process) return [];
  const { name, levels } = grouping;
  const periods = { labels: levels, names: effect.levelNames };
  const points = Float64Array.from(process.times);
  return [{ input: name, terms: [`${effect.label}(${name})`], points, periods, contrasts: [] }];
}

export function effectCurves(terms: Terms, bundles: readonly Bundle[], context: Context): EffectCurve[] {
  const summands = summandsOf(terms, context);
  const withMeans = new Set(bundles.flatMap(({ kind, members }) => (kind === "means" ? members : [])));
  const curved = summands.flatMap(({ parts }) => parts.filter(({ at, variable }) => at || withMeans.has(variable)));
  return [
    ...[...group(curved, (part) => printExpression(inputOf(part))).values()].flatMap(([part]) =>
      curvesOver(inputOf(part), numbersOf(context.frame, part.variable.expression, "The input"), summands, context),
    ),
    ...bundles.flatMap((bundle) => lagCurves(bundle, terms.slopes, context)),
    ...terms.blocks.flatMap(periodCurves),
  ];
}
