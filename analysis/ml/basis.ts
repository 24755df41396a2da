// Turns a predictor's columns into well-conditioned coordinates, net of the absorbed effects, and finds the columns
// that the others explain. Each column's norm after absorbing is compared with its norm before.
import { addScaled, dot, solveLowerVector, solveTransposed } from "../../core/linear-algebra.ts";
import { Absorber } from "./absorb/absorber.ts";
import { collect, spread, zeroLevels } from "./absorb/terms.ts";
import type { Column, Design } from "./design.ts";
import type { Curvature } from "./fit.ts";
import { atRow, type ByRow, dots, product, sumOf } from "./row-loops.ts";

/** A direction in the parameters. In each channel, `rows` = X × `move` − Z × `shift`. */
export interface Coordinate {
  readonly rows: (Float64Array | undefined)[];
  readonly move: Float64Array;
  readonly shift: Float64Array;
}

/** A column that the earlier ones and the absorbed effects explain. Its direction changes no row. */
export interface Dependence extends Pick<Coordinate, "move" | "shift"> {
  readonly channel: number;
  readonly column: Column;
  readonly on: readonly Column[];
  /** Its root mean square about its mean. */
  readonly size: number;
}

/** A column is explained when no more than this share of its variation is left, or only what its rounding leaves. */
const COLLINEAR_SHARE = 1e-12;
const ROUNDING_SHARE = 1e-26;
/** Below this share, a difference of sums of squares has lost too many digits, and the column itself is replaced. */
const ILL_CONDITIONED_SHARE = 1e-4;
/** The error allowed in a sum of squares, as a share of it. */
const ABSORBED_SHARE = 1e-15;
/** A part of a combination smaller than this, between columns of equal size, is rounding error. */
const LEAST_PART = 1e-5;

/** The absorbed effects could not be solved for. */
export class NotAbsorbed extends Error {}

/** A curvature with `weights` in one channel, and nothing in the others. */
export function curvatureIn(channel: number, weights: ByRow, channels: number): Curvature {
  const all = Array.from({ length: channels }, (_, at) => at);
  return all.map((first) => all.map((second) => (first === channel && second === channel ? weights : 0)));
}

/** Weighted least squares on the absorbed terms of one channel. */
export class Within {
  readonly absorber: Absorber;
  readonly weights: ByRow;
  private readonly channel: number;
  private readonly isEmpty: boolean;
  private scratch: Float64Array | undefined;

  constructor(terms: Absorber["terms"], channel: number, weights: ByRow) {
    const channels = Math.max(channel, ...terms.map((term) => term.channel)) + 1;
    this.absorber = new Absorber(terms, curvatureIn(channel, weights, channels));
    this.channel = channel;
    this.weights = weights;
    this.isEmpty = !terms.some((term) => term.channel === channel);
  }

  /** Valid until the next call. */
  weigh(values: Float64Array): Float64Array {
    if (this.weights !== 1) this.scratch ??= new Float64Array(values.length);
    return product(this.weights, values, this.scratch);
  }

  squares(values: Float64Array): number {
    return dot(this.weigh(values), values);
  }

  inChannel(values: Float64Array): (Float64Array | undefined)[] {
    return [...Array<undefined>(this.channel), values];
  }

  /** Takes the effects out of `values` and adds them to `levels`. Returns the sum of squares left. */
  remove(values: Float64Array, levels: Float64Array, before = this.squares(values), share = ABSORBED_SHARE): number {
    const { absorber } = this;
    const least = ROUNDING_SHARE * before;
    for (let squares = before; !this.isEmpty && squares > 0; ) {
      const effects = absorber.solve(collect(absorber.terms, this.inChannel(this.weigh(values))), share * squares);
      if (!effects) throw new NotAbsorbed();
      spread(absorber.terms, effects, -1, this.inChannel(values));
      addScaled(levels, 1, effects);
      const left = this.squares(values);
      // The accuracy that counts is relative to what is left.
      if (left > ILL_CONDITIONED_SHARE * squares || left <= least) return left;
      squares = left;
    }
    return before;
  }

  /** The sums of squares about 0 and about the mean. */
  sizes(values: Float64Array): { raw: number; centred: number; total: number } {
    const { weights } = this;
    const weighted = this.weigh(values);
    const total = typeof weights === "number" ? weights * values.length : sumOf(weights);
    const mean = total > 0 ? sumOf(weighted) / total : 0;
    const raw = dot(weighted, values);
    let centred = raw - total * mean ** 2;
    if (centred < ILL_CONDITIONED_SHARE * raw) {
      centred = 0;
      for (let row = 0; row < values.length; row++) centred += atRow(weights, row) * (values[row] - mean) ** 2;
    }
    return { raw, centred, total };
  }
}

/** What may be left of a column that is explained. */
export const negligible = ({ raw, centred }: { raw: number; centred: number }): number =>
  COLLINEAR_SHARE * centred + ROUNDING_SHARE * raw;

export class Basis {
  readonly coordinates: Coordinate[] = [];
  readonly dependences: Dependence[] = [];
  /** The lower Cholesky factor of the coordinates' weighted cross-products. */
  readonly factor: Float64Array[] = [];
  readonly within: Within;
  private readonly channel: number;
  private readonly kept: { column: Column; raw: number; centred: number }[] = [];

  /** `share` is the error allowed in absorbing, for a caller that will absorb again under other weights. */
  constructor({ channels, terms }: Design, channel: number, weights: ByRow, share?: number) {
    this.channel = channel;
    this.within = new Within(terms, channel, weights);
    const isAbsorbed = terms.some((term) => term.channel === channel);
    for (const column of channels[channel].columns) this.add(column, isAbsorbed, share);
  }

  /** The coefficients of the coordinates that come closest to `values`. */
  project(values: Float64Array): Float64Array {
    return solveTransposed(this.factor, this.alongFactor(values));
  }

  rowsOf({ rows }: Coordinate): Float64Array {
    return rows[this.channel] as Float64Array;
  }

  private alongFactor(values: Float64Array): Float64Array {
    const columns = this.coordinates.map((coordinate) => this.rowsOf(coordinate));
    return solveLowerVector(this.factor, dots(this.within.weigh(values), columns));
  }

  private add(column: Column, isAbsorbed: boolean, share?: number): void {
    const { within } = this;
    const sizes = within.sizes(column.values);
    const least = negligible(sizes);
    const move = column.move.slice();
    const shift = zeroLevels(within.absorber.terms);
    let values = isAbsorbed ? column.values.slice() : column.values;
    let squares = within.remove(values, shift, sizes.raw, share);
    // A rough absorbing cannot tell a little variation from none.
    if (share && squares < ILL_CONDITIONED_SHARE * sizes.centred) squares = within.remove(values, shift, squares);

    while (squares > least) {
      const along = this.alongFactor(values);
      const left = squares - dot(along, along);
      if (left > ILL_CONDITIONED_SHARE * squares) {
        this.factor.push(Float64Array.of(...along, Math.sqrt(left)));
        this.coordinates.push({ rows: within.inChannel(values), move, shift });
        this.kept.push({ column, ...sizes });
        return;
      }
      if (values === column.values) values = values.slice();
      for (const [at, coefficient] of solveTransposed(this.factor, along).entries()) {
        const earlier = this.coordinates[at];
        addScaled(values, -coefficient, this.rowsOf(earlier));
        addScaled(move, -coefficient, earlier.move);
        addScaled(shift, -coefficient, earlier.shift);
      }
      squares = within.remove(values, shift);
    }

    const variation = (own: { raw: number; centred: number }): number =>
      Math.sqrt(own.centred > negligible(own) ? own.centred : own.raw);
    const on = this.kept
      .filter((other) => Math.abs(move[other.column.parameter]) * variation(other) > LEAST_PART * variation(sizes))
      .map((other) => other.column);
    const size = variation(sizes) / Math.sqrt(sizes.total) || 1;
    this.dependences.push({ channel: this.channel, column, on, move, shift, size });
  }
}

/** Where the search stands. */
export interface Position {
  /** One for each of the design's names. */
  readonly estimates: Float64Array;
  readonly levels: Float64Array;
}

export function advance(
  { estimates, levels }: Position,
  coordinates: readonly Coordinate[],
  steps: Float64Array,
): void {
  for (const [at, { move, shift }] of coordinates.entries()) {
    addScaled(estimates, steps[at], move);
    addScaled(levels, -steps[at], shift);
  }
}

/** Moves `position` by the least-squares fit to `target`, which becomes the residuals. */
export function regress(basis: Basis, target: Float64Array, position: Position, share?: number): { within: number } {
  const within = basis.within.remove(target, position.levels, undefined, share);
  const steps = basis.project(target);
  for (const [at, coordinate] of basis.coordinates.entries()) addScaled(target, -steps[at], basis.rowsOf(coordinate));
  advance(position, basis.coordinates, steps);
  return { within };
}
