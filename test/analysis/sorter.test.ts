import fc from "fast-check";
import { expect, test } from "vitest";
import { Sorter } from "../../analysis/sorter.ts";

const sorter = new Sorter(600);

test.each([
  ["any doubles", fc.double({ noNaN: true })],
  ["doubles of every finite size", fc.double({ noNaN: true, min: -1e300, max: 1e300 })],
  ["evenly spread values", fc.integer().map((value) => value / 7)],
  ["ties", fc.integer({ min: -3, max: 3 })],
  ["neighbouring doubles", fc.nat(40).map((step) => 1 + step * Number.EPSILON)],
  ["subnormal values", fc.nat(40).map((step) => step * Number.MIN_VALUE)],
])("sorts %s and says where each came from", (_, value) => {
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 600, size: "max" }), (list) => {
      // Adding zero turns −0 into 0: they are equal, so either may come first.
      const values = Float64Array.from(list, (entry) => entry + 0);
      expect(sorter.sort(values, values.length)).toBe(true);
      const order = sorter.order.subarray(0, values.length);
      expect(sorter.sorted.subarray(0, values.length)).toEqual(values.toSorted());
      expect(Float64Array.from(order, (index) => values[index])).toEqual(values.toSorted());
      expect(new Set(order).size).toBe(values.length);
    }),
    { numRuns: 40 },
  );
});

test.each([0, 1, 2])("refuses a NaN at index %i", (index) => {
  expect(sorter.sort(Float64Array.of(3, 1, 2).with(index, Number.NaN), 3)).toBe(false);
});
