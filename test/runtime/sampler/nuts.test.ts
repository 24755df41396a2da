// Whole chains, warm-up included, on targets whose moments and tails are known.
import { describe, expect, test } from "vitest";
import { Integrator, type Outcome } from "../../../runtime/sampler/integrator.ts";
import { ATTEMPTS } from "../../../runtime/sampler/repair.ts";
import { errorsFrom, exactNormal, exactOfDensity, expectExact, MOST_ERRORS } from "../../monte-carlo.ts";
import { correlatedNormal, independent, targetOf } from "../targets.ts";
import { drawsFrom } from "./draws.ts";

test.each([
  ["badly scaled and correlated", [1e-3, 1, 30, 1e3], 0.99, 4],
  ["correlated beyond the dense axes", Array<number>(24).fill(2), 0.8, 2],
])("a normal that is %s", (_, sds, rho, scalars) => {
  const { series, divergences } = drawsFrom(correlatedNormal(sds, rho), { perChain: 5000, scalars });
  expect(divergences).toBe(0);
  for (const at of [0, 2, sds.length - 1]) expectExact(`x${at}`, series[at], exactNormal(0, sds[at]));
  const products = series[2].map((value, draw) => (value * series[3][draw]) / (sds[2] * sds[3]));
  expect(errorsFrom(rho, products)).toBeLessThan(MOST_ERRORS);
});

test.each([
  ["a skewed log-gamma", (x: number) => 0.7 * x - Math.exp(x), (x: number) => 0.7 - Math.exp(x), -60, 6],
  ["a Student t", (x: number) => -3.5 * Math.log1p((x * x) / 6), (x: number) => (-7 * x) / (6 + x * x), -300, 300],
  ["a Laplace, with its kink", (x: number) => -Math.abs(x), (x: number) => -Math.sign(x), -40, 40],
])("%s", (name, density, slope, from, to) => {
  const { series } = drawsFrom(independent(2, density, slope), { perChain: 15_000, scalars: 1 });
  for (const draws of series) expectExact(name, draws, exactOfDensity(from, to, density));
});

test("Neal's funnel, down into its neck", () => {
  const funnel = targetOf(3, (x, gradient) => {
    const precision = Math.exp(-x[0]);
    const squares = (x[1] ** 2 + x[2] ** 2) * precision;
    gradient[0] = -x[0] / 9 - 1 + squares / 2;
    gradient[1] = -x[1] * precision;
    gradient[2] = -x[2] * precision;
    return -(x[0] ** 2) / 18 - x[0] - squares / 2;
  });
  const [logVariance, x] = drawsFrom(funnel, { perChain: 10_000, tuning: ATTEMPTS[1] }).series;
  expectExact("the log variance", logVariance, exactNormal(0, 3));
  const standardised = x.map((value, draw) => value * Math.exp(-logVariance[draw] / 2));
  expectExact("x over its SD", standardised, exactNormal(0, 1));
});

describe("with a step so long that many are halved", () => {
  const density = (x: number): number => x - Math.exp(x);
  const exact = exactOfDensity(-40, 5, density);
  const { step } = Integrator.prototype;

  function sample(alter: (outcome: Outcome) => Outcome) {
    const counts = { whole: 0, refined: 0, irreversible: 0, divergent: 0 };
    // Not a spy, which would keep every call.
    Integrator.prototype.step = function (...args) {
      const outcome = step.apply(this, args);
      counts[outcome]++;
      return alter(outcome);
    };
    try {
      const target = independent(3, density, (x) => 1 - Math.exp(x));
      // Warm-up would learn a warp, after which few steps need halving.
      const tuning = { ...ATTEMPTS[0], warmup: 0 };
      return { counts, draws: drawsFrom(target, { perChain: 50_000, tuning, stepSize: 2.5 }).series[0] };
    } finally {
      Integrator.prototype.step = step;
    }
  }

  test("the posterior is still exact", () => {
    const { counts, draws } = sample((outcome) => outcome);
    expect(counts.refined + counts.irreversible).toBeGreaterThan(counts.whole / 10);
    expect(Math.min(counts.refined, counts.irreversible)).toBeGreaterThan(1000);
    expectExact("x", draws, exact);
  });

  test("and would not be without the check on reversibility", () => {
    const { draws } = sample((outcome) => (outcome === "irreversible" ? "refined" : outcome));
    expect(() => expectExact("x", draws, exact)).toThrow(/of x/);
  });
});

test.each([-Infinity, Number.NaN])("a wall of %d gives divergences, and no draw beyond it", (beyond) => {
  const walled = independent(
    1,
    (x) => (x > -1 ? (-x * x) / 2 : beyond),
    (x) => -x,
  );
  const { series, divergences } = drawsFrom(walled, { perChain: 5000, stepSize: 0.3 });
  expect(divergences).toBeGreaterThan(1000);
  expect(series[0].every((x) => x > -1)).toBe(true);
  const exact = exactOfDensity(-1, 9, (x) => (-x * x) / 2);
  expectExact("x", series[0], exact);
});
