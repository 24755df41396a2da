// The probability that a continuous family gives to a bin, which unlike its density compares with a count's probability.
import type { Distribution } from "../../compiler/families/distribution.ts";
import { numbers } from "../../core/numbers.ts";

type Values = Parameters<Distribution["mean"]>[0];

/** A smaller difference of two distribution functions has lost too many digits. */
const LEAST_DIFFERENCE = 1e-7;
const PIECES = 16;
/** An open end is followed until the density has fallen by this many nats. */
const NEGLIGIBLE_FALL = 30;

/** log P(lower < Y ≤ upper). One end may be infinite. */
export function logBinMass(distribution: Distribution, lower: number, upper: number, values: Values): number {
  const mass =
    (upper === Infinity ? 1 : distribution.cdf(upper, values)) -
    (lower === -Infinity ? 0 : distribution.cdf(lower, values));
  if (mass > LEAST_DIFFERENCE) return Math.log(mass);

  const logDensity = (y: number): number => {
    const value = distribution.logDensity(y, values);
    return Number.isNaN(value) ? -Infinity : value;
  };
  const from = lower === -Infinity ? farEnd(logDensity, upper, -1) : lower;
  const to = upper === Infinity ? farEnd(logDensity, lower, 1) : upper;
  const [coarse, fine] = [logIntegral(logDensity, from, to, PIECES), logIntegral(logDensity, from, to, 2 * PIECES)];
  // The error falls with the square of a piece's width (Richardson).
  return Number.isFinite(coarse) ? fine + (fine - coarse) / 3 : fine;
}

function farEnd(logDensity: (y: number) => number, start: number, direction: number): number {
  const floor = logDensity(start) - NEGLIGIBLE_FALL;
  let reach = 1e-6 * (Math.abs(start) || 1);
  while (reach < Number.MAX_VALUE / 4 && logDensity(start + direction * reach) > floor) reach *= 2;
  return start + direction * reach;
}

/** Takes the log density as straight within each piece, which in a far tail it nearly is, however steep. */
function logIntegral(logDensity: (y: number) => number, from: number, to: number, pieces: number): number {
  const width = (to - from) / pieces;
  let total = -Infinity;
  let left = logDensity(from);
  for (let piece = 1; piece <= pieces; piece++) {
    const right = logDensity(from + piece * width);
    const fall = Math.abs(left - right);
    if (fall < Infinity) {
      const part = Math.max(left, right) + Math.log(width * (fall > 0 ? -Math.expm1(-fall) / fall : 1));
      total = Math.max(total, part) + numbers.softplus(-Math.abs(total - part));
    }
    left = right;
  }
  return total;
}
