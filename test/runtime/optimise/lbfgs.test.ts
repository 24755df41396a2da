// L-BFGS on functions whose maxima are known.
import { expect, test } from "vitest";
import { largestMagnitude } from "../../../core/linear-algebra.ts";
import { maximise, type SearchSettings } from "../../../runtime/optimise/lbfgs.ts";
import { correlatedNormal, independent, targetOf } from "../targets.ts";

const PLAIN: SearchSettings = {
  mostSteps: 100,
  tolerance: 1e-16,
  precondition: (gradient) => gradient.slice(),
  longestShare: () => 1,
};

test("follows Rosenbrock's valley, where steepest ascent takes thousands of steps", () => {
  const valley = targetOf(2, ([x, y], gradient) => {
    gradient.set([2 * (1 - x) + 400 * x * (y - x * x), -200 * (y - x * x)]);
    return -((1 - x) ** 2) - 100 * (y - x * x) ** 2;
  });
  const { position, gain } = maximise(valley, Float64Array.of(-1.2, 1), PLAIN);
  for (const value of position) expect(value).toBeCloseTo(1, 6);
  expect(gain).toBeCloseTo(24.2, 10);
});

test("an exact preconditioner needs one step, which `longestShare` can shorten", () => {
  const sds = [1e-4, 1, 1e4];
  const start = new Float64Array(sds);
  const newton: SearchSettings = {
    ...PLAIN,
    mostSteps: 1,
    precondition: (gradient) => gradient.map((value, at) => value * sds[at] ** 2),
  };
  expect(largestMagnitude(maximise(correlatedNormal(sds, 0), start, newton).position)).toBeLessThan(1e-10);
  const { position } = maximise(correlatedNormal(sds, 0), start, { ...newton, longestShare: () => 0.25 });
  for (const [at, sd] of sds.entries()) expect(position[at] / sd).toBeCloseTo(0.75, 12);
});

test("backs away from where the density is undefined", () => {
  const gamma = independent(
    1,
    (x) => 2 * Math.log(x) - 100 * x,
    (x) => 2 / x - 100,
  );
  expect(maximise(gamma, Float64Array.of(5), PLAIN).position[0]).toBeCloseTo(0.02, 7);
});

test("stays put when the gradient promises a gain that no step gives", () => {
  const misleading = independent(
    1,
    (x) => -x,
    () => 1,
  );
  expect(maximise(misleading, Float64Array.of(0), PLAIN)).toEqual({ position: Float64Array.of(0), gain: 0 });
});
