// The linear baseline: ridge regression of the response on a model's standardised columns, with no groups and no link.
// Without a penalty, nearly collinear columns give wild forecasts that any model beats.
import { range } from "d3-array";
import { EigenvalueDecomposition } from "ml-matrix";
import { addScaled, dot, scale, transpose } from "../../core/linear-algebra.ts";
import { meanOf } from "../moments.ts";

/** Against columns of length 1, in steps of a quarter decade: from nearly least squares to nearly the mean. */
const PENALTIES = range(-32, 17).map((step) => 10 ** (step / 4));
/** A principal axis with a smaller sum of squares is rounding error. */
const LEAST_SQUARES = 1e-11;

interface Axis {
  /** A unit vector with an entry for each column. */
  readonly direction: Float64Array;
  readonly squares: number;
}

function combine(vectors: readonly Float64Array[], weights: ArrayLike<number>, length: number): Float64Array {
  const sum = new Float64Array(length);
  for (const [at, vector] of vectors.entries()) addScaled(sum, weights[at], vector);
  return sum;
}

/** From the inner products of the columns or of the rows, whichever are fewer. */
function principalAxes(columns: readonly Float64Array[], count: number): Axis[] {
  if (columns.length === 0) return [];
  const isWide = columns.length > count;
  const vectors = isWide ? transpose(columns, count) : columns;
  const lower = vectors.map((vector, row) => vectors.slice(0, row + 1).map((other) => dot(vector, other)));
  const gram = lower.map((own, row) => lower.map((other, column) => own[column] ?? other[row]));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  return realEigenvalues.flatMap((squares, at) => {
    if (!(squares > LEAST_SQUARES)) return [];
    const own = Float64Array.from(eigenvectorMatrix.getColumn(at));
    return { squares, direction: isWide ? scale(combine(vectors, own, columns.length), squares ** -0.5) : own };
  });
}

/** The weights of the axes, under the penalty whose forecasts of each row from the others have the least squared error. */
function bestWeights(axes: readonly Axis[], columns: readonly Float64Array[], deviations: Float64Array): Float64Array {
  const count = deviations.length;
  const products = Float64Array.from(columns, (column) => dot(column, deviations));
  const moments = axes.map(({ direction }) => dot(direction, products));
  const trials = PENALTIES.map((penalty) => {
    const inverses = Float64Array.from(axes, ({ squares }) => 1 / (squares + penalty));
    return { inverses, weights: inverses.map((inverse, at) => inverse * moments[at]), loss: 0 };
  });
  const values = new Float64Array(columns.length);
  const [scores, squared] = [0, 1].map(() => new Float64Array(axes.length));
  for (let row = 0; row < count; row++) {
    for (let at = 0; at < columns.length; at++) values[at] = columns[at][row];
    for (let at = 0; at < axes.length; at++) {
      scores[at] = dot(axes[at].direction, values);
      squared[at] = scores[at] ** 2;
    }
    for (const trial of trials) {
      const leverage = 1 / count + dot(squared, trial.inverses);
      trial.loss += ((deviations[row] - dot(scores, trial.weights)) / (1 - leverage)) ** 2;
    }
  }
  return trials.reduce((best, trial) => (trial.loss < best.loss ? trial : best)).weights;
}

/** `training` and `heldOut` hold the same columns. */
export function linearForecast(
  response: Float64Array,
  training: readonly Float64Array[],
  heldOut: readonly Float64Array[],
  heldOutCount: number,
): Float64Array {
  const count = response.length;
  const mean = meanOf(response, 0, count);
  const columns = training.flatMap((values, at) => {
    // A constant's mean may be off by rounding, so its length would not be 0.
    if (values.every((value) => value === values[0])) return [];
    const centre = meanOf(values, 0, count);
    const centred = values.map((value) => value - centre);
    const length = Math.sqrt(dot(centred, centred));
    return { fitted: scale(centred, 1 / length), fresh: heldOut[at].map((value) => (value - centre) / length) };
  });
  const [fitted, fresh] = [columns.map((column) => column.fitted), columns.map((column) => column.fresh)];
  const axes = principalAxes(fitted, count);
  const deviations = response.map((value) => value - mean);
  const directions = axes.map(({ direction }) => direction);
  const slopes = combine(directions, bestWeights(axes, fitted, deviations), columns.length);
  return combine(fresh, slopes, heldOutCount).map((value) => mean + value);
}
