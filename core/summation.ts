// Sums the masses of whole numbers: one by one around the mode, and as an integral over a tail too long for that.
import { integrate, type Tabulated } from "./quadrature.ts";
import { type Curve, invertCountCdf } from "./unbounded.ts";

const MOST_TERMS = { usual: 2000, thorough: 20_000 };
const NEGLIGIBLE = 1e-15;
/** Masses may skip some values, or dip after a spike at 0. */
const QUIET_TERMS = 5;
/** The sum starts at the lowest value if the mode is this near it. */
const NEAR = 200;

/** The first value after which the masses fall, leaving out the lowest, which may be inflated. */
function modeOf(logMass: Curve, lower: number, upper: number): number {
  const hasFallen: Curve = (k) => (k >= upper || k > 2 ** 52 || !(logMass(k + 1) > logMass(k)) ? 1 : 0);
  return invertCountCdf(hasFallen, 1, Math.min(lower + 1, upper));
}

/** Masses that change slowly add up to their integral, less a twenty-fourth of its slope at the ends (Euler–Maclaurin). */
function longTail(logMass: Curve, first: number, last: number, top: number): { total: number; upTo: Curve } {
  const table = integrate(logMass, first - 0.5, last + 0.5);
  const area = Math.exp(table.logTotal - top);
  const slope: Curve = (k) => Math.exp(logMass(k + 1) - top) - Math.exp(logMass(k) - top) || 0;
  const upTo: Curve = (k) => area * table.cdf(k + 0.5) - (slope(k) - slope(first - 1)) / 24;
  return { total: area > 0 && area < Infinity ? upTo(last) : area, upTo: area > 0 ? upTo : () => 0 };
}

/** `logMass` must be smooth between whole numbers where a tail is long. A `thorough` sum stops at no gap. */
export function sumMasses(logMass: Curve, lower: number, upper: number, isThorough = false): Tabulated {
  if (!(lower <= upper)) return { logTotal: -Infinity, cdf: () => Number.NaN, quantile: () => Number.NaN };
  const mode = modeOf(logMass, lower, upper);
  const most = isThorough || upper - lower <= MOST_TERMS.thorough ? MOST_TERMS.thorough : MOST_TERMS.usual;
  const highest = Math.max(...[logMass(mode), logMass(lower)].filter((height) => !Number.isNaN(height)));
  const top = Number.isFinite(highest) ? highest : 0;
  let total = 0;

  /** The masses from `start` toward `end`, and whether those beyond them are negligible. */
  function walk(start: number, end: number, side: number): { masses: number[]; isDone: boolean } {
    const masses: number[] = [];
    const mayStop = !isThorough && Math.abs(end - start) > NEAR;
    for (let k = start, quiet = 0, before = Infinity; side * (end - k) >= 0; k += side) {
      if (masses.length === most) return { masses, isDone: false };
      const mass = Math.exp(logMass(k) - top) || 0;
      masses.push(mass);
      total += mass;
      quiet = mass <= before && mass < NEGLIGIBLE * total ? quiet + 1 : 0;
      before = mass;
      if (mayStop && quiet === QUIET_TERMS) break;
    }
    return { masses, isDone: true };
  }

  const up = walk(mode, upper, 1);
  const down = walk(mode - 1, lower, -1);
  const first = mode - down.masses.length;
  const last = mode + up.masses.length - 1;
  const before = down.isDone ? undefined : longTail(logMass, lower, first - 1, top);
  const after = up.isDone ? undefined : longTail(logMass, last + 1, upper, top);
  let sum = before?.total ?? 0;
  const sums = down.masses.reverse().concat(up.masses);
  for (let at = 0; at < sums.length; at++) sums[at] = sum += sums[at];
  total = sum + (after?.total ?? 0);

  const cdf: Curve = (y) => {
    const k = Math.floor(y);
    if (k < lower || k >= upper) return k < lower ? 0 : 1;
    if (k < first) return Math.max(0, before?.upTo(k) ?? 0) / total;
    return Math.min(1, (k <= last ? sums[k - first] : sum + (after?.upTo(k) ?? 0)) / total);
  };
  return { logTotal: top + Math.log(total), cdf, quantile: (p) => invertCountCdf(cdf, p, lower) };
}
