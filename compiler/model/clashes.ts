// Names the columns whose coefficients a sampled model cannot tell from the effects of group levels.
import { withCommas } from "../../core/digits.ts";
import { dot } from "../../core/linear-algebra.ts";
import { refuse, type Span } from "../../core/problem.ts";
import { findDependences } from "./collinearity.ts";
import type { Context } from "./context.ts";
import { fixedLabel } from "./fixed-blocks.ts";
import { isFlat, isFree, listed, type MeasuredSlope } from "./identification.ts";
import { isConstantWithin } from "./level-constants.ts";
import type { Block, FixedBlock, Grouping, Parameter } from "./model.ts";
import { isConstant, spreadOf } from "./spread.ts";

/** Of a column's sum of squares: what rounding to seven digits leaves of one that the effects explain. */
const NEGLIGIBLE_SHARE = 1e-13;
/** A sweep that leaves more than this share of the sum of squares has found what the effects cannot explain. */
const STALLED = 0.9;
/** Years, alone or with a month, quarter, week or day. */
const PERIOD = /^(?:1[89]|2[01])\d\d(?:[-/_ ]?[mqw]?\d{1,2}){0,2}$/i;

interface Effects {
  readonly slopes: readonly MeasuredSlope[];
  readonly intercept?: Parameter;
  readonly blocks: readonly Block[];
  readonly span: Span;
}

export function noteClashes({ slopes, intercept, blocks, span }: Effects, context: Context): void {
  const free = slopes.filter(({ coefficient, spread }) => isFree(coefficient) && !isConstant(spread));
  const fixed = blocks.filter((block) => block.isFixed === true);
  refuseFlatLevels(fixed, intercept, span);
  const absorbed = fixed.length > 0 ? noteAbsorbed(free, fixed, span, context.notes) : new Set();
  for (const { isFixed, grouping, effects } of blocks) {
    if (isFixed || effects[0].term || !isPeriod(grouping, context)) continue;
    const shared = free.filter((slope) => !absorbed.has(slope) && isConstantWithin(slope.values, grouping));
    if (shared.length > 0) context.notes.push(periodNote(termsOf(shared), grouping));
  }
}

const termsOf = (slopes: readonly MeasuredSlope[]): string[] => [
  ...new Set(slopes.map(({ term, label }) => term?.label ?? label)),
];

const isPeriod = ({ name, levels }: Grouping, { frame }: Context): boolean =>
  name === frame.table.panel?.timeName || levels.every((level) => PERIOD.test(level));

function periodNote(labels: readonly string[], { name, levels }: Grouping): string {
  const [changes, it] = labels.length === 1 ? ["changes", "it"] : ["change", "them"];
  return (
    `${listed(labels)} never ${changes} within a level of ${name}, and so would be collinear with unpooled period effects. ` +
    `Only the pooling tells ${it} from the effects of ${name}: the estimate rests on ${withCommas(levels.length)} periods, however many rows each has, ` +
    `and assumes that all else that changes over time is unrelated to ${it}.`
  );
}

/** A constant can move from one term's levels to another's, or to the intercept, without changing any row. */
function refuseFlatLevels(fixed: readonly FixedBlock[], intercept: Parameter | undefined, span: Span): void {
  const flat = fixed.filter(({ effects }) => isFlat(effects[0].each)).map(fixedLabel);
  if (intercept && isFlat(intercept)) flat.push("the intercept");
  if (flat.length < 2) return;
  refuse(
    span,
    `The data cannot share a common level between ${flat[0]} and ${flat[1]}, so under flat priors they have no posterior.`,
    "Give one a proper prior such as normal(0, 5), or use method: ml.",
  );
}

/** Returns the slopes that the effects explain entirely. */
function noteAbsorbed(
  slopes: readonly MeasuredSlope[],
  fixed: readonly FixedBlock[],
  span: Span,
  notes: string[],
): Set<MeasuredSlope> {
  const sweeps = fixed.map(sweepOf);
  const byCause = new Map<string, { blocks: readonly FixedBlock[]; slopes: MeasuredSlope[] }>();
  const remaining: MeasuredSlope[] = [];
  for (const slope of slopes) {
    const values = unexplained(slope, sweeps);
    const alone = fixed.find((_, at) => !unexplained(slope, [sweeps[at]]));
    if (values && !alone) {
      remaining.push({ ...slope, values, spread: spreadOf(values) });
      continue;
    }
    const blocks = alone ? [alone] : fixed;
    const cause = blocks.map(fixedLabel).join(" + ");
    byCause.set(cause, { blocks, slopes: [...(byCause.get(cause)?.slopes ?? []), slope] });
  }

  const tell = (finding: string, involved: readonly MeasuredSlope[], blocks: readonly FixedBlock[], fix: string) => {
    const flat = involved.find(({ coefficient }) => isFlat(coefficient));
    if (flat && blocks.every(({ effects }) => effects.every(({ each }) => isFlat(each)))) {
      refuse(span, `${finding}, so under flat priors ${flat.coefficient.name} has no posterior.`, fix);
    }
    const names = listed(involved.map(({ coefficient }) => coefficient.name));
    notes.push(`${finding}. Only the priors tell ${names} from those effects: do not read it as an effect. ${fix}`);
  };
  for (const [cause, { blocks, slopes: involved }] of byCause) {
    const labels = termsOf(involved);
    const { name } = blocks[0].grouping;
    const isPlain = blocks.length === 1 && blocks[0].effects.length === 1;
    const [changes, is] = labels.length === 1 ? ["changes", "is"] : ["change", "are"];
    tell(
      `${listed(labels)} ${isPlain ? `never ${changes} within a level of ${name}, and so ` : ""}${is} collinear with ${cause}`,
      involved,
      blocks,
      isPlain ? `Remove one side, or pool the levels with (1 | ${name}).` : "Remove one side.",
    );
  }

  // Columns that are collinear even without the effects have a note of their own.
  const known = new Set(findDependences(slopes, true).map(({ column }) => slopes[column].label));
  for (const { column, on } of findDependences(remaining, true)) {
    if (known.has(remaining[column].label) || on.length === 0) continue;
    const others = listed(on.map((other) => remaining[other].label));
    const finding = `${remaining[column].label} is collinear with ${others} and ${fixed.map(fixedLabel).join(" + ")} together`;
    tell(finding, [remaining[column]], fixed, "Remove one of them.");
  }
  return new Set([...byCause.values()].flatMap(({ slopes: involved }) => involved));
}

/** Takes each level's mean, and its line in the trend, out of a column. */
type Sweep = (values: Float64Array) => void;

function sweepOf({ grouping: { index, levels }, effects: [ones, trend] }: FixedBlock): Sweep {
  const along = (column: Float64Array): Sweep => {
    const squares = new Float64Array(levels.length);
    for (let row = 0; row < index.length; row++) squares[index[row]] += column[row] * column[row];
    return (values) => {
      const slopes = new Float64Array(levels.length);
      for (let row = 0; row < index.length; row++) slopes[index[row]] += column[row] * values[row];
      for (let level = 0; level < slopes.length; level++) slopes[level] /= squares[level] || Infinity;
      for (let row = 0; row < index.length; row++) values[row] -= column[row] * slopes[index[row]];
    };
  };
  const demean = along(ones.values);
  if (!trend) return demean;
  const within = trend.values.slice();
  demean(within);
  const detrend = along(within);
  return (values) => {
    demean(values);
    detrend(values);
  };
}

/** What alternating projections leave of a column, unless that is nothing. */
function unexplained({ values, spread }: MeasuredSlope, sweeps: readonly Sweep[]): Float64Array | undefined {
  const rest = values.map((value) => value - spread.mean);
  const whole = dot(rest, rest);
  for (let before = whole; ; ) {
    for (const sweep of sweeps) sweep(rest);
    const after = dot(rest, rest);
    if (after <= NEGLIGIBLE_SHARE * whole) return undefined;
    if (sweeps.length === 1 || after > STALLED * before) return rest;
    before = after;
  }
}
