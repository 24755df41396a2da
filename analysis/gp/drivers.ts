// What one fit says of each input: its relevance, how much held-out predictions lean on it, and its effect curve.
import { type GpRows, rowsOf, takeGpRows } from "../../compiler/gp/rows.ts";
import type { Model } from "../../compiler/model/model.ts";
import { spreadOf } from "../../compiler/model/spread.ts";
import { addScaled } from "../../core/linear-algebra.ts";
import { summaryOf } from "../named-draws.ts";
import { keyedRandom, shuffle } from "../prediction/keyed-random.ts";
import type { GpFit } from "./fit.ts";
import { NORMAL_95 } from "./fit-likelihood.ts";
import { eachSetting, momentsAt } from "./moments.ts";

/** Both by input, in the order of `inputsOf`. */
export interface SplitDrivers {
  /** γ, added up over the kernels that read the input. NaN if none has one. */
  readonly relevance: Float64Array;
  /** The rise in the held-out rows' RMSE when the input is shuffled among them. Absent with one such row. */
  readonly importance?: Float64Array;
}

/** The expected response along one input, with every other column at its mean, and its 95% band. */
export interface Curve {
  readonly points: Float64Array;
  readonly mean: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

export interface SubsetDrivers {
  readonly relevance: Float64Array;
  /** Under `hmc`, its 95% interval, for an input that one kernel reads. */
  readonly intervals: readonly (readonly [lower: number, upper: number] | undefined)[];
  /** A constant input has none. */
  readonly curves: readonly (Curve | undefined)[];
}

/** Each input is shuffled until about this many rows have been predicted. */
const [ROWS_SHUFFLED, MOST_SHUFFLES] = [250, 10];
const MOST_SETTINGS = 16;
const CURVE_POINTS = 41;

/** Every input once, even if several terms read it. */
export const inputsOf = ({ predictors: [{ gps }] }: Model) => [
  ...new Map(gps.flatMap(({ inputs }) => inputs.map((input) => [input.label, input] as const))).values(),
];

function relevancesOf({ model, problem: { covariance, rows }, summaries }: GpFit) {
  return inputsOf(model).map(({ label }) =>
    covariance.factors.flatMap(({ inputs, relevances }) =>
      relevances
        .filter((_, at) => rows.inputs[inputs[at]].label === label)
        .map((at) => summaryOf({ summaries }, covariance.parameters[at].name)),
    ),
  );
}

const relevanceOf = (fit: GpFit): Float64Array =>
  Float64Array.from(relevancesOf(fit), (own) =>
    own.length === 0 ? Number.NaN : own.reduce((sum, one) => sum + ("median" in one ? one.median : one.estimate), 0),
  );

/** The rows with each column of this label replaced. An ordinary term of the same column moves with the input. */
function withColumn(rows: GpRows, label: string, change: (values: Float64Array) => Float64Array): GpRows {
  const changed = (columns: GpRows["inputs"]) =>
    columns.map((column) => (column.label === label ? { label, values: change(column.values) } : column));
  return { ...rows, inputs: changed(rows.inputs), design: changed(rows.design) };
}

function importanceOf(fit: GpFit, heldOut: Model, seed: number): Float64Array {
  const { count } = heldOut.rows;
  const shuffles = Math.min(MOST_SHUFFLES, Math.ceil(ROWS_SHUFFLED / count));
  const order = new Int32Array(shuffles * count).map((_, at) => at % count);
  const repeated = takeGpRows(rowsOf(heldOut), order);
  const random = keyedRandom(seed, "gp shuffles");
  for (let at = 0; at < order.length; at += count) shuffle(order.subarray(at, at + count), random);

  const shuffled = (values: Float64Array): Float64Array => Float64Array.from(order, (row) => values[row]);
  const versions = [repeated, ...inputsOf(fit.model).map(({ label }) => withColumn(repeated, label, shuffled))];
  const predictions = versions.map(() => new Float64Array(order.length));
  for (const { predictor, count: settings } of eachSetting(fit, MOST_SETTINGS)) {
    for (const [at, rows] of versions.entries()) addScaled(predictions[at], 1 / settings, predictor.means(rows));
  }
  const observed = heldOut.response.values;
  const [plain, ...others] = predictions.map((predicted) =>
    Math.sqrt(predicted.reduce((sum, value, at) => sum + (value - observed[at % count]) ** 2, 0) / order.length),
  );
  return Float64Array.from(others, (error) => error - plain);
}

/** `heldOut` is the model replayed on rows that the fit has not seen. */
export const splitDrivers = (fit: GpFit, heldOut: Model, seed: number): SplitDrivers => ({
  relevance: relevanceOf(fit),
  importance: heldOut.rows.count > 1 ? importanceOf(fit, heldOut, seed) : undefined,
});

function curvesOf(fit: GpFit): (Curve | undefined)[] {
  const { rows, covariance } = fit.problem;
  const inputs = inputsOf(fit.model);
  const count = inputs.length * CURVE_POINTS;
  const atMean = (values: Float64Array): Float64Array => new Float64Array(count).fill(spreadOf(values).mean);
  // The mean of a group's label numbers is no label, so the curve is that of a new group.
  const [kernelColumns, design] = [rows.inputs, rows.design].map((columns) =>
    columns.map(({ label, values }) => ({ label, values: atMean(values) })),
  );
  const grids = inputs.map(({ label, values, mean, sd }, input) => {
    const { least, greatest } = spreadOf(values);
    const grid = new Float64Array(CURVE_POINTS).map((_, at) => least + ((greatest - least) * at) / (CURVE_POINTS - 1));
    const points = grid.map((value) => mean + sd * value);
    const standardised = fit.model.predictors[0].gps.flatMap((term) => term.inputs).length;
    for (const [at, column] of kernelColumns.entries()) {
      if (column.label === label) column.values.set(at < standardised ? grid : points, input * CURVE_POINTS);
    }
    for (const [at, column] of design.entries()) {
      const centred = points.map((value) => value - covariance.coefficients[at].centre);
      if (column.label === label) column.values.set(centred, input * CURVE_POINTS);
    }
    return points;
  });
  const moments = momentsAt(fit, { count, inputs: kernelColumns, design, offset: rows.offset && atMean(rows.offset) });
  return grids.map((points, input) => {
    const [mean, sd] = [moments.mean, moments.latentSd].map((all) =>
      all.slice(input * CURVE_POINTS, (input + 1) * CURVE_POINTS),
    );
    const [lower, upper] = [-1, 1].map((side) => mean.map((value, at) => value + side * NORMAL_95 * sd[at]));
    return inputs[input].sd > 0 ? { points, mean, lower, upper } : undefined;
  });
}

/** Of a fit to all the rows of a subset. */
export const subsetDrivers = (fit: GpFit): SubsetDrivers => ({
  relevance: relevanceOf(fit),
  intervals: relevancesOf(fit).map((own) => (fit.draws && own.length === 1 ? [own[0].lower, own[0].upper] : undefined)),
  curves: curvesOf(fit),
});
