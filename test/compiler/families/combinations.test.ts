// Combined and ordinal families against SciPy, on the host and in a graph, with the base's cdf and without it.
import { describe, expect, test } from "vitest";
import { distributionOf } from "../../../compiler/families/distribution.ts";
import { sizeFamily } from "../../../compiler/families/sized.ts";
import { planModel } from "../../../compiler/model/family-call.ts";
import { Random } from "../../../core/random.ts";
import { parseExpression, parseFormula } from "../../../grammar/parse.ts";
import type { FamilySpec } from "../../../grammar/spec.ts";
import { expectDistribution } from "../../core/goodness-of-fit.ts";
import { derivative, expectWithin, mixed } from "../back-ends.ts";
import { csvOf, modelOf, refusalOf } from "../model/models.ts";
import cases from "./combinations.json" with { type: "json" };
import { inGraph } from "./in-graph.ts";

function familyOf(call: string): FamilySpec {
  const { family } = planModel({ formula: parseFormula("y ~ x"), family: parseExpression(call) }, []);
  const sized = sizeFamily(family, family.support === "ordinal" ? [1, 2, 5, 9] : undefined);
  return { ...sized, reach: family.support === "count" ? 30 : 1 };
}

const densityAlone = (family: FamilySpec): FamilySpec =>
  family.base
    ? { ...family, base: densityAlone(family.base) }
    : { ...family, cdf: undefined, ccdf: undefined, mean: undefined, draw: undefined };

describe.each([
  ["as written", cases, (family: FamilySpec) => family, 1e-7],
  // A limit that is sometimes infinite, as gev's are, needs a cdf.
  ["from the base's density alone", cases.filter(({ call }) => !call.includes("gev")), densityAlone, 2e-6],
])("%s", (_, chosen, change, tolerance) => {
  test.each(chosen)("$call at $values", ({ call, values, y, ...expected }) => {
    const family = change(familyOf(call));
    const { logDensity, cdf, mean, draw } = distributionOf({ family });
    expectWithin(
      y.map((point) => logDensity(point, values)),
      expected.logDensity,
      mixed(tolerance),
    );
    expectWithin(
      y.map((point) => cdf(point, values)),
      expected.cdf,
      mixed(tolerance),
    );
    expectWithin([mean(values)], [expected.mean], mixed(tolerance));

    const random = new Random(1);
    const draws = Float64Array.from({ length: 500 }, () => draw(random, values));
    const isCentral = (_y: number, at: number): boolean => expected.cdf[at] > 0.005 && expected.cdf[at] < 0.998;
    expectDistribution(draws, y.filter(isCentral), expected.cdf.filter(isCentral));

    const compiled = inGraph(family, y, values);
    expectWithin(compiled.logDensity, expected.logDensity, mixed(tolerance));
    const exact = distributionOf({ family: familyOf(call) }).logDensity;
    const slopes = family.parameters.map((_parameter, at) =>
      derivative(
        (shift) => y.reduce((sum, point) => sum + exact(point, values.with(at, values[at] + shift)), 0),
        1e-4 * (Math.abs(values[at]) || 1),
      ),
    );
    expectWithin(compiled.slopes, slopes, mixed(1e-5));
  });
});

test("a flagged row's residual spans all that the row allows", () => {
  const { recorded, cdf } = distributionOf({ family: familyOf("censored_normal(cens = c, y2 = b)") });
  const spanOf = (flag: number): number[] =>
    [recorded.cdfBelow, recorded.cdf].map((side) => side(0.5, [0, 1, flag, 2]));
  const [at, atEnd] = [0.5, 2].map((y) => cdf(y, [0, 1, 0, 2]));
  expectWithin([-1, 0, 1, 2].flatMap(spanOf), [0, at, at, at, at, 1, at, atEnd], mixed(1e-12));
});

describe("a combined family in a model", () => {
  const csv = csvOf({
    y: [0, 2, 0, 5, 1, 9],
    x: [1, 2, 3, 4, 5, 7],
    flag: [0, 1, 0, 3, 0, 0],
    n: [400, 400, 400, 400, 400, 400],
  });
  const laplace = { support: "real", parameters: { mu: { link: "identity" } }, log_density: "-abs(y - mu) - log(2)" };
  const families = {
    loose: { ...laplace, log_density: "-abs(y - mu)" },
    spiky: {
      ...laplace,
      log_density: "log_sum_exp(-(y - mu)^2 / 2, log(30) - 450 * (y - mu - 2)^2) - log(8 * pi) / 2",
    },
  };

  test("takes its default priors from the rows that the base explains", () => {
    // The logarithms of 2, 5, 1 and 9 have the mean 1.12 and the SD 0.974.
    expect(modelOf("y ~ hurdle_lognormal(x)", { csv }).predictors[0].intercept?.prior).toMatchObject({
      args: [3, 1.1, 2.4],
    });
  });

  test.each([
    ["y ~ gamma(x)", "use hurdle_gamma"],
    ["y ~ poisson(x, zi = x)", "Use zero_inflated_poisson"],
    ["y ~ hurdle_gama(x)", 'Did you mean "gamma"?'],
    ["y ~ hurdel_gamma(x)", 'Did you mean "hurdle_gamma"?'],
    ["y ~ hurdle_zip(x)", "already gives 0 a probability"],
    ["y ~ hurdle_bernoulli(x)", "needs a count or a continuous response"],
    ["y ~ truncated_normal(x)", "needs a limit"],
    ["y ~ truncated_poisson(x, lb = 1)", "requires y >= lb, but here y (y) is 0"],
    ["y ~ truncated_normal(x, lb = 20, ub = -1)", "requires lb < ub"],
    ["y ~ truncated_censored_normal(x, lb = 0, left = 0)", "Put censored_ first"],
    ["y ~ censored_normal(x, cens = flag, left = 0)", "either flags or limits"],
    ["y ~ censored_normal(x, cens = flag)", "cens (flag) is 3"],
    ["y ~ zero_inflated_binomial(x, trials = x)", "requires y <= trials"],
    ["y ~ truncated_beta_binomial(x, trials = n, ub = 300)", "only at counts up to 200"],
    ["y ~ truncated_loose(x, lb = 0)", "integrates to 2, not to 1"],
    ["y ~ truncated_spiky(x, lb = 0)", "Give spiky a cdf"],
  ])("refuses %s", (formula, text) => {
    expect(refusalOf(formula, { csv, families }).text).toContain(text);
  });
});
