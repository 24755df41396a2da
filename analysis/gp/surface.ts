// The function that a basis fitted, about its average over the rows: a curve of one input, or a map of the first two.

import type { GpInput } from "../../compiler/gp/process.ts";
import type { Basis } from "../../compiler/model/model.ts";
import { spreadOf } from "../../compiler/model/spread.ts";
import { addScaled } from "../../core/linear-algebra.ts";
import type { BayesFit } from "../fit.ts";
import { intervalOf } from "../interval.ts";
import { meanOf } from "../moments.ts";
import { drawsByName, summaryOf } from "../named-draws.ts";
import type { Curve } from "./drivers.ts";

export interface Spot {
  readonly x: number;
  readonly y: number;
  /** The posterior mean. */
  readonly value: number;
}

const CURVE_CELLS = 80;
const MAP_CELLS = 48;

const rawAt = ({ mean, sd, values }: GpInput, row: number): number => mean + sd * values[row];

/** Numbers `count` equal cells along an input. */
function cellsOf({ values }: GpInput, count: number): (row: number) => number {
  const { least, greatest } = spreadOf(values);
  return (row) => Math.round(((count - 1) * (values[row] - least)) / (greatest - least));
}

const averagesOf = ({ columns }: Basis): number[] => columns.map(({ values }) => meanOf(values, 0, values.length));

/** At one fitted row from each cell that has any. */
export function basisCurve({ draws }: BayesFit, basis: Basis, input: GpInput): Curve {
  const cellAt = cellsOf(input, CURVE_CELLS);
  const chosen = new Map<number, number>();
  for (const row of input.values.keys()) chosen.set(cellAt(row), row);
  const rows = [...chosen.values()].sort((a, b) => input.values[a] - input.values[b]);
  const [averages, drawsOf] = [averagesOf(basis), drawsByName(draws)];
  const intervals = rows.map((row) => {
    const sum = new Float64Array(draws.chains * draws.perChain);
    for (const [at, { name, values }] of basis.columns.entries())
      addScaled(sum, values[row] - averages[at], drawsOf(name));
    return intervalOf(sum);
  });
  const along = (key: "mean" | "lower" | "upper") => Float64Array.from(intervals, (interval) => interval[key]);
  return {
    points: Float64Array.from(rows, (row) => rawAt(input, row)),
    mean: along("mean"),
    lower: along("lower"),
    upper: along("upper"),
  };
}

/** The fitted rows in one cell of a grid are averaged. */
export function basisMap(fit: BayesFit, basis: Basis, across: GpInput, down: GpInput): Spot[] {
  const fitted = new Float64Array(across.values.length);
  for (const { name, values } of basis.columns) addScaled(fitted, summaryOf(fit, name).estimate, values);
  const average = meanOf(fitted, 0, fitted.length);
  const [columnAt, lineAt] = [across, down].map((input) => cellsOf(input, MAP_CELLS));
  const cells = new Map<number, { row: number; sum: number; count: number }>();
  for (let row = 0; row < fitted.length; row++) {
    const key = columnAt(row) * MAP_CELLS + lineAt(row);
    const { sum, count } = cells.get(key) ?? { sum: 0, count: 0 };
    cells.set(key, { row, sum: sum + fitted[row], count: count + 1 });
  }
  return [...cells.values()].map(({ row, sum, count }) => ({
    x: rawAt(across, row),
    y: rawAt(down, row),
    value: sum / count - average,
  }));
}
