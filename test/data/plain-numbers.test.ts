// Numbers read straight from bytes are the doubles that the language's own correctly rounded parser gives.
import fc from "fast-check";
import { expect, test } from "vitest";
import { computed, csv } from "./tables.ts";

const expectExact = (cells: string[]) =>
  expect(computed("x", csv(`x,y\n${cells.map((cell) => `${cell},0.5`).join("\n")}`))).toEqual(cells.map(Number));

test("decimals of up to 24 digits", () => {
  const digits = (most: number) => fc.string({ unit: fc.constantFrom(..."0123456789"), maxLength: most, size: "max" });
  const decimals = fc
    .tuple(fc.constantFrom("", "-"), digits(7), digits(17))
    .map(([sign, whole, part]) => `${sign}${whole || 0}.${part}`);
  expectExact(fc.sample(decimals, { seed: 1, numRuns: 20_000, unbiased: true }));
});

test("the shortest spellings of doubles, and the ties between them", () => {
  expectExact(Array.from({ length: 20_000 }, (_, at) => String(Math.sin(at) * 10 ** ((at % 19) - 8))));
  expectExact([
    "4503599627370496.5",
    "4503599627370497.5",
    "2251799813685248.25",
    "2251799813685248.75",
    "2251799813685248.251",
  ]);
});

test("a table longer than its first rows suggest keeps every row and line", () => {
  const cells = Array.from({ length: 9000 }, (_, row) => (row < 1500 ? `${"long".repeat(20)}${row}` : `s${row % 700}`));
  const table = csv(`g,row\n${cells.map((cell, row) => `${cell},${row}`).join("\n")}`);
  expect(computed("g", table)).toEqual(cells);
  expect(table.origin.numberOf(8999)).toBe(9001);
});
