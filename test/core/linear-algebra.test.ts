// Dense vectors and matrices, on cases small enough to check by eye.
import { expect, test } from "vitest";
import {
  addScaled,
  cholesky,
  dot,
  identity,
  largestMagnitude,
  scale,
  solveLower,
  transpose,
} from "../../core/linear-algebra.ts";

const vector = (...values: number[]): Float64Array => new Float64Array(values);
const FACTOR = [vector(2, 0, 0), vector(6, 1, 0), vector(-8, 5, 3)];
const SQUARE = [vector(4, 12, -16), vector(12, 37, -43), vector(-16, -43, 98)];

test("vector operations stop at the length given", () => {
  expect(dot(vector(1, 2, 3), vector(4, 5, 6))).toBe(32);
  expect(dot(vector(1, 2, 3), vector(4, 5, 6), 2)).toBe(14);
  expect(largestMagnitude(vector(1, -2, 3), 2)).toBe(2);
  const target = vector(1, 2, 3);
  addScaled(target, 2, vector(10, 20));
  expect(scale(target, -1)).toEqual(vector(-21, -42, -3));
});

test("transpose and identity", () => {
  expect(transpose([vector(1, 2, 3), vector(4, 5, 6)], 3)).toEqual([vector(1, 4), vector(2, 5), vector(3, 6)]);
  expect(identity(2)).toEqual([vector(1, 0), vector(0, 1)]);
});

test("cholesky factors a positive definite matrix, and no other", () => {
  expect(cholesky(SQUARE)).toEqual(FACTOR);
  const indefinite = [vector(1, 2), vector(2, 1)];
  expect(cholesky(indefinite)).toBeUndefined();
  expect(cholesky(indefinite, 3)).toEqual([vector(2, 0), vector(1, Math.sqrt(3))]);
  expect(cholesky([vector(Number.NaN)])).toBeUndefined();
});

test("solveLower undoes the factor, and leaves its input alone", () => {
  expect(solveLower(FACTOR, SQUARE)).toEqual(transpose(FACTOR, 3));
  expect(SQUARE[0]).toEqual(vector(4, 12, -16));
});
