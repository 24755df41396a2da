// How filter and derive meet.
import { expect, test } from "vitest";
import { prepareTable } from "../../data/prepare.ts";
import { parseExpression } from "../../grammar/parse.ts";
import { computed, csv, problemOf } from "./tables.ts";

function prepare(filter: string | undefined, derived: Record<string, string> = {}) {
  const derive = Object.entries(derived).map(([value, text]) => {
    const expression = parseExpression(text);
    return { name: { value, span: expression.span }, expression };
  });
  return prepareTable(
    { filter: filter ? parseExpression(filter) : undefined, derive },
    csv("g,x\nBay,0\nBay,2\nGedo,4\nGedo,10\nGedo,\n"),
  );
}

test("statistics see the filtered rows, which keep their lines", () => {
  const { table, notes } = prepare("x > 0 and x < 10", { m: "mean(x)", d: "x - m" });
  expect(computed("d", table)).toEqual([-1, 1]);
  expect(Array.from(table.records, table.origin.numberOf)).toEqual([3, 4]);
  expect(notes).toEqual(["The filter left out 1 row where it met a missing value."]);
});

test("a filter may use row-wise derived columns, and its own statistics see every row", () => {
  expect(computed("m", prepare("big", { twice: "2 * x", big: "twice > 4", m: "mean(x)" }).table)).toEqual([7, 7]);
  expect(computed("x", prepare("x > mean(x)").table)).toEqual([10]);
});

test("a derived column may replace one of the file's", () => {
  expect(computed("y", prepare('g == "Bay"', { x: "x + 1", y: "2 * x" }).table)).toEqual([2, 6]);
});

test("a derived log(0) is an error only where it is used", () => {
  const { table } = prepare(undefined, { lx: "log2(x)", safe: "if(x > 0, lx, -1)" });
  expect(computed("safe", table).slice(0, 3)).toEqual([-1, 1, 2]);
  expect(problemOf(() => computed("lx", table)).marked).toBe("log2(x)");
  expect(computed("lx", prepare("x > 0 and lx < 3", { lx: "log2(x)" }).table)).toEqual([1, 2]);
});

test("an unstable divisor is noticed through a derived column", () => {
  const { notes } = prepare(undefined, { centre: "mean(x - 3, by = g)", ratio: "x / centre" });
  expect(notes).toEqual([expect.stringContaining("The divisor centre changes sign")]);
});

test.each<[string | undefined, Record<string, string>, string]>([
  ["d > 0", { m: "mean(x)", d: "x - m" }, 'The filter depends on "m"'],
  ["x > 100", {}, "keeps none of the 5 rows"],
  ['g == "Bey"', {}, 'Did you mean "Bay"?'],
  ["x", {}, "not true or false"],
  ["g", {}, "not true or false"],
  ["x > 1", { x: "x - 1" }, "the file's column or the derived one"],
  [undefined, { a: "b", b: "x" }, 'Move "b" above "a"'],
  [undefined, { a: "a + 1" }, "in terms of itself"],
  [undefined, { unused: "nothing" }, 'There is no column "nothing"'],
])("refuses the filter %s with %j", (filter, derived, words) => {
  const { message, fix } = problemOf(() => prepare(filter, derived));
  expect(`${message} ${fix}`).toContain(words);
});
