// The functions and constants of a family's expressions: the language's own, and those that only densities need.
import type { Algebra } from "../../core/algebra.ts";
import { CONSTANTS, FUNCTIONS, type ScalarFunction } from "../../core/functions.ts";
import { betaArea, gammaArea, logBetaReciprocal } from "../../core/tail-areas.ts";

/** Within this of 0, a quotient's derivative would lose digits in single precision, and ten terms lose none. */
const SERIES_REACH = 0.03;
const SERIES_TERMS = 10;

/** f(x)/x, continued through 0 by the series whose term of each power is the one before times x·ratio(power). */
function overArgument(f: "log1p" | "expm1", ratio: (power: number) => number): ScalarFunction {
  const apply = <T>(a: Algebra<T>, x: T): T => {
    let series: T | number = 1;
    for (let power = SERIES_TERMS - 1; power > 0; power--) series = a.add(1, a.mul(a.mul(ratio(power), x), series));
    return a.select(a.less(a.abs(x), SERIES_REACH), series, a.div(a[f](x), x));
  };
  return { arity: 1, apply };
}

const FOR_DENSITIES: Record<string, ScalarFunction> = {
  lbeta: { arity: 2, apply: (a, alpha, beta) => a.neg(logBetaReciprocal(a, alpha, beta)) },
  log1p_ratio: overArgument("log1p", (power) => -power / (power + 1)),
  expm1_ratio: overArgument("expm1", (power) => 1 / (power + 1)),
  gamma_p: { arity: 2, apply: (a, shape, x) => gammaArea(a, shape, x, false) },
  gamma_q: { arity: 2, apply: (a, shape, x) => gammaArea(a, shape, x, true) },
  beta_p: { arity: 3, apply: (a, alpha, beta, odds) => betaArea(a, alpha, beta, odds, false) },
  beta_q: { arity: 3, apply: (a, alpha, beta, odds) => betaArea(a, alpha, beta, odds, true) },
};

export const FAMILY_FUNCTIONS: ReadonlyMap<string, ScalarFunction> = new Map([
  ...FUNCTIONS,
  ...Object.entries(FOR_DENSITIES),
]);

export const FAMILY_CONSTANTS: ReadonlyMap<string, number> = new Map([...CONSTANTS, ["Inf", Infinity]]);
