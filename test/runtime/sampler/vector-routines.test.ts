// The SIMD routines against plain loops.
import { describe, expect, test } from "vitest";
import { WARP_KNEE } from "../../../compiler/wasm/vector-routines.ts";
import { dot } from "../../../core/linear-algebra.ts";
import { Random } from "../../../core/random.ts";
import { Arena, paddedBytes } from "../../../runtime/sampler/arena.ts";
import { normals } from "../targets.ts";

describe.each([1, 8, 9, 37])("vectors of length %i", (length) => {
  const bytes = paddedBytes(length);
  const random = new Random(1, length);
  const arena = new Arena();
  const { routines } = arena;
  const place = (...values: Float64Array[]): number[] => values.map((row) => arena.takeRows([row], length));
  const fresh = (count: number): Float64Array[] => Array.from({ length: count }, () => normals(random, length));
  const [a, b, c] = fresh(3);

  /** The padding must stay zero too, or it would enter every sum. */
  function expectAt(address: number, expected: (at: number) => number): void {
    for (const [at, value] of arena.view(address, bytes / 8).entries()) {
      expect(value).toBeCloseTo(at < length ? expected(at) : 0, 12);
    }
  }

  test("copy and product, which leave the next vector alone", () => {
    const [to, A, B, C] = place(c, a, b, c);
    routines.copy(bytes, to, B);
    expectAt(to, (at) => b[at]);
    routines.product(bytes, to, A, B, C);
    expectAt(to, (at) => a[at] + b[at] * c[at]);
    expectAt(A, (at) => a[at]);
  });

  test("kick", () => {
    const [to, A, B, C] = place(c, a, b, c);
    const expected = a.map((from, at) => from + 0.3 * (b[at] + c[at]));
    expect(routines.kick(bytes, to, A, B, C, 0.3)).toBeCloseTo(dot(expected, expected), 11);
    expectAt(to, (at) => expected[at]);
  });

  test("rotate, in place", () => {
    const [A, B] = place(a, b);
    routines.rotate(bytes, A, A, B, 0.6, 0.8);
    expectAt(A, (at) => 0.6 * a[at] + 0.8 * b[at]);
    expectAt(B, (at) => 0.6 * b[at] - 0.8 * a[at]);
  });

  test("warp and unwarp", () => {
    const skew = b.map((value) => 0.7 * Math.tanh(value));
    const [to, root, Y, S, gradient] = place(c, c, a, skew, c);
    const roots = a.map((y) => Math.sqrt(y * y + WARP_KNEE));
    const slopes = a.map((y, at) => 1 + (skew[at] * y) / roots[at]);
    routines.warp(bytes, to, root, Y, S);
    expectAt(to, (at) => a[at] + skew[at] * roots[at]);
    expect(routines.unwarp(bytes, gradient, root, Y, S) / slopes.reduce((x, y) => x * y)).toBeCloseTo(1, 12);
    expectAt(gradient, (at) => c[at] * slopes[at] + (skew[at] * WARP_KNEE) / roots[at] ** 3 / slopes[at]);
  });

  test("combine, in place", () => {
    const rows = arena.takeRows([b, c, a], length);
    const weights = arena.takeRows([Float64Array.of(2, -3, 0.5)], 3);
    const [A] = place(a);
    routines.combine(bytes, A, A, rows, weights, weights + 24);
    expectAt(A, (at) => 1.5 * a[at] + 2 * b[at] - 3 * c[at]);
  });

  test("join stops at any of the six U-turns", () => {
    const soleCauses = new Set<number>();
    for (let trial = 0; trial < 400; trial++) {
      // A shared drift, scaled so that each projection is usually but not always positive at any length.
      const vectors = fresh(6).map((vector) => vector.map((value) => value + length ** -0.25));
      const [sumA, firstA, lastA, sumB, firstB, lastB] = vectors;
      const goesOn = [
        [sumA, sumB, firstA, lastB],
        [sumA, firstB, firstA, firstB],
        [sumB, lastA, lastA, lastB],
      ].flatMap(([x, y, ...ends]) => ends.map((end) => dot(x, end) + dot(y, end) > 0));
      const [SA, FA, LA, SB, FB, LB] = place(...vectors);
      expect(routines.join(bytes, SA, SA, FA, LA, SB, FB, LB)).toBe(+goesOn.every(Boolean));
      expectAt(SA, (at) => sumA[at] + sumB[at]);
      if (goesOn.filter((is) => !is).length === 1) soleCauses.add(goesOn.indexOf(false));
    }
    expect(soleCauses.size).toBeGreaterThan(1);
  });
});
