// What a family leaves out, worked out numerically from its density.
import { integrate, type Tabulated } from "../../core/quadrature.ts";
import { sumMasses } from "../../core/summation.ts";
import type { Curve } from "../../core/unbounded.ts";
import type { Part, Values } from "./evaluate.ts";

export interface Density {
  readonly isDiscrete: boolean;
  /** Called only within the limits, though not only at whole numbers. */
  readonly logDensity: Part;
  lowest(values: Values): number;
  highest(values: Values): number;
}

const NEARLY_ONE = 1e-7;
/** After this many totals in a row that came out alike, the next is taken to do so too. */
const ENOUGH_TRIALS = 3;
/** Masses known to sum to one are added up from the lowest, as far as this. */
const LONGEST_WALK = 500;

export class Derived {
  private readonly density: Density;
  private readonly tabulate: typeof integrate;
  private readonly tabulatedAt: Float64Array;
  private table: Tabulated | undefined;
  private timesOne = 0;
  private vainSearches = 0;

  constructor(density: Density, valueCount: number) {
    this.density = density;
    this.tabulate = density.isDiscrete ? sumMasses : integrate;
    this.tabulatedAt = new Float64Array(valueCount);
  }

  private over(curve: Curve, values: Values, from: number, to: number, isThorough = false): Tabulated {
    const { isDiscrete, lowest, highest } = this.density;
    const lower = Math.max(isDiscrete ? Math.ceil(from) : from, lowest(values));
    return this.tabulate(curve, lower, Math.min(isDiscrete ? Math.floor(to) : to, highest(values)), isThorough);
  }

  private isCurrent(values: Values): boolean {
    for (let at = 0; at < this.tabulatedAt.length; at++) if (this.tabulatedAt[at] !== values[at]) return false;
    return true;
  }

  /** A total short of one suggests a mode that the first search missed. */
  tableAt(values: Values): Tabulated {
    if (this.table && this.isCurrent(values)) return this.table;
    for (let at = 0; at < this.tabulatedAt.length; at++) this.tabulatedAt[at] = values[at];
    const curve: Curve = (y) => this.density.logDensity(y, this.tabulatedAt);
    let table = this.over(curve, values, -Infinity, Infinity);
    if (table.logTotal < -NEARLY_ONE && this.vainSearches < ENOUGH_TRIALS) {
      const thorough = this.over(curve, values, -Infinity, Infinity, true);
      const hasFound = thorough.logTotal > table.logTotal + NEARLY_ONE;
      this.vainSearches = hasFound ? -Infinity : this.vainSearches + 1;
      table = thorough;
    }
    this.timesOne = Math.abs(table.logTotal) < NEARLY_ONE ? this.timesOne + 1 : 0;
    this.table = table;
    return table;
  }

  private get mayWalk(): boolean {
    return this.density.isDiscrete && this.timesOne >= ENOUGH_TRIALS;
  }

  cdf(y: number, values: Values): number {
    const { logDensity, lowest } = this.density;
    if (!this.mayWalk || y > LONGEST_WALK) return this.tableAt(values).cdf(y);
    let sum = 0;
    for (let k = lowest(values); k <= y; k++) sum += Math.exp(logDensity(k, values));
    return sum;
  }

  quantile(p: number, values: Values): number {
    const { logDensity, lowest, highest } = this.density;
    if (this.mayWalk) {
      const last = Math.min(highest(values), LONGEST_WALK);
      for (let k = lowest(values), sum = 0; k <= last; k++) {
        sum += Math.exp(logDensity(k, values));
        if (sum >= p) return k;
      }
    }
    return this.tableAt(values).quantile(p);
  }

  /** The density's own integral from `from` to `to`, which keeps its digits however small it is. */
  mass(from: number, to: number, values: Values): number {
    return Math.exp(this.over((y) => this.density.logDensity(y, values), values, from, to).logTotal);
  }

  /** The integral of y times the density, which a heavy tail makes infinite, and two make NaN. */
  moment(from: number, to: number, values: Values, logDivisor = 0): number {
    const curve: Curve = (y) => Math.log(Math.abs(y)) + this.density.logDensity(y, values);
    const isThorough = this.vainSearches < 0;
    const above = this.over(curve, values, Math.max(from, 0), to, isThorough).logTotal;
    const below = this.density.isDiscrete
      ? -Infinity
      : this.over(curve, values, from, Math.min(to, 0), isThorough).logTotal;
    return Math.exp(above - logDivisor) - Math.exp(below - logDivisor);
  }

  mean(values: Values): number {
    return this.moment(-Infinity, Infinity, values, this.tableAt(values).logTotal);
  }
}
