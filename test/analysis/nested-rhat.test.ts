import { expect, test } from "vitest";
import { superchainsFor } from "../../analysis/nested-rhat.ts";
import { Summariser } from "../../analysis/summarise.ts";

// The last column comes from fixtures/nested-rhat.R.
test.each([
  [64, 64, 8, 0, 1.00022386374016],
  [5, 16, 8, 0.2, 1.78691086521825],
  [11, 20, 5, 0.02, 1.02849930892548],
])("%i draws of %i chains in %i superchains agree with R's posterior", (length, chains, superchains, drift, rhat) => {
  const draws = new Float64Array(length * chains).map((_, at) => Math.sin(at * at) + drift * Math.floor(at / length));
  expect(new Summariser(chains, length, superchains).summarise(draws).rhat).toBeCloseTo(rhat, 10);
});

test("chains are nested only when they are many and divide evenly", () => {
  expect([4, 15, 16, 17, 20, 63, 64].map(superchainsFor)).toEqual([undefined, undefined, 8, undefined, 5, 7, 8]);
});
