// The weights of splines and of approximate Gaussian processes. Each is centred as far as the rows determine it, and
// otherwise scales with its prior SD. The dense metric takes care of the correlations between them.
import { addScaled, dot } from "../../core/linear-algebra.ts";
import { basisSd } from "../gp/basis.ts";
import type { Node } from "../graph/node.ts";
import type { Basis } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { dataVariance, slopeLoadings, type VaryingBlock } from "./coefficient-spread.ts";
import type { Pair, Quadratic } from "./level-map.ts";
import type { Parts } from "./predictor.ts";

/** Rows enough to see how far columns overlap. */
const MOST_ROWS_COMPARED = 1500;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const LEAST_SHARE = 1e-12;

/** The share of each column's variation that the earlier ones do not explain, which is what the rows can add to them. */
function ownShares({ columns }: Basis): number[] {
  const { length } = columns[0].values;
  // Steps of an irrational share of the table do not fall in with a panel's cycle.
  const rowAt = (at: number): number =>
    length > MOST_ROWS_COMPARED ? Math.floor(((at * GOLDEN_RATIO) % 1) * length) : at;
  const count = Math.min(length, MOST_ROWS_COMPARED);
  const earlier = [new Float64Array(count).fill(1 / Math.sqrt(count))];
  return columns.map(({ values }) => {
    const rest = earlier[0].map((_, at) => values[rowAt(at)]);
    const whole = (count - 1) * spreadOf(rest).sd ** 2;
    for (const unit of earlier) addScaled(rest, -dot(unit, rest), unit);
    const left = dot(rest, rest);
    if (!(left > LEAST_SHARE * whole && whole > 0)) return LEAST_SHARE;
    earlier.push(rest.map((value) => value / Math.sqrt(left)));
    return left / whole;
  });
}

/** Declares the hyperparameters, and returns a function that declares the weights. */
export function declareBasis(
  parts: Parts,
  basis: Basis,
): (quadratic: Quadratic, blocks: readonly VaryingBlock[]) => Pair[] {
  const { g, rows, coordinates, reported } = parts;
  const { gp, columns } = basis;
  const hyperparameters = basis.hyperparameters.map(({ parameter, start }) => {
    const value = gp ? coordinates.scalar(parameter, start, start) : coordinates.groupSd(parameter, start, 0);
    reported.scalar("sd", parameter, value);
    return value;
  });
  const sdOf = (at: number): Node => (gp ? basisSd(g, gp.spectrum, hyperparameters, at) : hyperparameters[0]);

  return (quadratic, blocks) => {
    // A spline's columns are orthogonal already.
    const shares = gp ? ownShares(basis) : columns.map(() => 1);
    return columns.map((described, at): Pair => {
      const column = rows.column(described);
      const centred = g.sub(column, spreadOf(described.values).mean);
      const loadings = slopeLoadings(described, column, rows);
      const { variance } = dataVariance(g, rows, quadratic, blocks, { centred, loadings });
      const weight = coordinates.weight(described.name, sdOf(at), g.div(shares[at], variance), (1 + shares[at]) / 2);
      reported.scalar("level", described, weight);
      return [column, weight];
    });
  };
}
