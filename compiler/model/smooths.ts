// The penalised part of `s()`: one curve, one for each level of a factor, or pooled deviations by a group.
// Its straight line is an ordinary slope, which the term algebra adds.
import { withCommas } from "../../core/digits.ts";
import { gather } from "../../core/gather.ts";
import { refuse } from "../../core/problem.ts";
import { rowsWhere } from "../../data/columns.ts";
import type { Context } from "./context.ts";
import { smoothSdPrior } from "./default-priors.ts";
import { codingOf, columnFrom, type Part } from "./design.ts";
import { numbersOf } from "./frame.ts";
import { levelNamesOf } from "./groupings.ts";
import { MOST_CELLS, MOST_COLUMNS } from "./limits.ts";
import type { Basis, Grouping, Parameter, PooledBlock } from "./model.ts";
import { POSITIVE } from "./priors.ts";
import { FEWEST_KNOTS, type Smooth } from "./smooth-call.ts";
import { distinctValues, learnSpline, splineColumns } from "./spline.ts";

/** As in mgcv and brms. */
const USUAL_KNOTS = 10;

export interface Owner {
  /** The family's parameter whose name the effects carry, which is absent for the first predictor. */
  readonly owner?: string;
  /** The size of a large change in the predictor. */
  readonly unit: number;
}

/** The spline is learned from the rows at `level`, or from all. */
function splineParts({ input, knots, span }: Smooth, { frame, encodings }: Context, level?: Part): Part[] {
  const x = numbersOf(frame, input.expression, "The input");
  const spline = encodings.learn(`spline of ${input.key} with ${knots} knots at ${level?.label}`, () => {
    const isAtLevel = (row: number) => level && "index" in level && level.index[row] === level.level;
    const own = level ? gather(x, rowsWhere(x.length, isAtLevel)) : x;
    const { length } = distinctValues(own);
    const count = knots ?? Math.max(FEWEST_KNOTS, Math.min(USUAL_KNOTS, length));
    if (length >= count) return learnSpline(own, count);
    return refuse(
      span,
      `This curve needs ${count} distinct values of ${input.label}, but has ${length} in the rows used${level ? ` where ${level.reading.slice(1, -1)}` : ""}.`,
      level ? `Pool the levels' curves, as in s(x)|g.` : knots ? "Lower k." : `Use factor(${input.label}).`,
    );
  });
  return splineColumns(spline, x).map((values, position) => ({
    label: `s(${input.label})[${position + 1}]`,
    reading: `s${position + 1}(${input.label})`,
    variable: input,
    position,
    values,
    at: (points) => splineColumns({ ...spline, columns: [spline.columns[position]] }, points)[0],
  }));
}

function sdOf(name: string, classes: string[], { span }: Smooth, unit: number, { priors }: Context): Parameter {
  const sd = priors.parameter({ name, classes, range: POSITIVE, span }, () => smoothSdPrior(unit));
  if (sd.prior.kind === "flat") {
    refuse(span, `The data say too little about ${name} for a flat prior.`, "Give it one such as student_t(3, 0, 5).");
  }
  return sd;
}

function levelsOf({ by, knots = USUAL_KNOTS, input, span }: Smooth, { frame }: Context): readonly (Part | undefined)[] {
  if (!by) return [undefined];
  const { isFactor, parts } = codingOf(by, frame);
  if (!isFactor) {
    refuse(by.expression.span, `${by.label} holds numbers, but by = needs categories.`, `Write factor(${by.label}).`);
  }
  const count = parts.length * (knots - 2);
  if (count > MOST_COLUMNS || count * frame.rows.count > MOST_CELLS) {
    refuse(
      span,
      `Separate curves for ${withCommas(parts.length)} levels make ${withCommas(count)} columns of ${withCommas(frame.rows.count)} rows, which is past the limit.`,
      `Pool them with s(${input.label})|${by.label}, which takes any number of levels.`,
    );
  }
  return parts;
}

export function buildSmooth(smooth: Smooth, { owner, unit }: Owner, context: Context): Basis[] {
  const prefix = owner ? `${owner}_` : "";
  const { input } = smooth;
  return levelsOf(smooth, context).map((level) => {
    const suffix = level ? `:${level.label}` : "";
    const label = `s(${input.label})${suffix}`;
    const classes = [...(level ? [`${prefix}sds_${input.label}`] : []), `${prefix}sds`];
    const parameter = sdOf(`sds_${prefix}${input.label}${suffix}`, classes, smooth, unit, context);
    const columns = splineParts(smooth, context, level).map((part, at) => ({
      ...columnFrom(level ? [part, level] : [part], smooth.label, context),
      name: `w_${prefix}${label}[${at + 1}]`,
    }));
    return { label, columns, hyperparameters: [{ parameter, start: unit }] };
  });
}

/** Every level bends away from the population's curve by as much as the one SD allows. */
export function buildPooledSmooth(smooth: Smooth, grouping: Grouping, place: Owner, context: Context): PooledBlock {
  const { owner, unit } = place;
  const prefix = owner ? `${owner}_` : "";
  const name = `sds_${grouping.name}__${prefix}${smooth.input.label}`;
  const sd = sdOf(name, [`${prefix}sds_${grouping.name}`, `${prefix}sds`], smooth, unit, context);
  const effects = splineParts(smooth, context).map((part) => ({
    ...columnFrom([part], smooth.label, context),
    sd,
    levelNames: levelNamesOf(grouping, part.label, owner),
  }));
  return { grouping, effects, isCurve: true };
}
