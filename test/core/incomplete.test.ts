// Both tails of the gamma and beta distributions against R: on the host, and in the form that a graph takes.
import { describe, test } from "vitest";
import { betaTail, gammaTail } from "../../core/incomplete.ts";
import { numbers } from "../../core/numbers.ts";
import { betaArea, gammaArea } from "../../core/tail-areas.ts";
import { expectWithin } from "../compiler/back-ends.ts";
import fixture from "./fixtures/incomplete.json" with { type: "json" };

describe.each([
  ["continued fractions", gammaTail, betaTail, 1e-9],
  ["fixed quadrature", gammaArea.bind(null, numbers), betaArea.bind(null, numbers), 2e-6],
])("%s", (_, gamma, beta, tolerance) => {
  const relative = (expected: number): number => tolerance * expected;

  test("the incomplete gamma function", () => {
    const tails = fixture.gamma.flatMap(([a, x]) => [gamma(a, x, false), gamma(a, x, true)]);
    expectWithin(
      tails,
      fixture.gamma.flatMap((row) => row.slice(2)),
      relative,
    );
  });

  test("the incomplete beta function", () => {
    const tails = fixture.beta.flatMap(([a, b, odds]) => [beta(a, b, odds, false), beta(a, b, odds, true)]);
    expectWithin(
      tails,
      fixture.beta.flatMap((row) => row.slice(3)),
      relative,
    );
  });
});
