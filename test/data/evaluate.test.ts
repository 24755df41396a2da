// Expressions over a table. Expected values are R's, with na.rm = TRUE.
import { describe, expect, test } from "vitest";
import { type Cell, computed, csv, problemOf, warningsOf } from "./tables.ts";

const table = csv(`g,h,x,n,day
a,1,1,0,2013-01-31
a,2,2,1,2013-02-01
a,2,6,4,2014-12-25
b,1,10,2,2015-06-07
b,1,,3,
,2,30,5,2015-06-08
`);
const near = (cells: Cell[]) => cells.map((cell) => (typeof cell === "number" ? expect.closeTo(cell, 6) : cell));
const everywhere = (cell: Cell): Cell[] => new Array(6).fill(cell);

test.each<[string, Cell[]]>([
  ["-x^2 + 2 * n", [-1, -2, -28, -96, null, -890]],
  ["x ^ 0", [1, 1, 1, 1, null, 1]],
  ["x > 2", [0, 0, 1, 1, null, 1]],
  ["log10(1000) + log2(8) + cos(pi) + TRUE", everywhere(6)],
  ["round(n + 0.5)", [0, 2, 4, 2, 4, 6]],
  ["round(x / 3, digits = 1) + round(149, -2)", [100.3, 100.7, 102, 103.3, null, 110]],
  ['g == "a"', [1, 1, 1, 0, 0, null]],
  ['day >= "2014"', [0, 0, 1, 1, null, 1]],
  ['is_in(g, "b", "c")', [0, 0, 0, 1, 1, null]],
  ['if(x > 2, g, "small")', ["small", "small", "a", "b", null, null]],
  ["if(n > 1, g, NA)", [null, null, "a", "b", "b", null]],
  ["is_missing(x) + 2 * is_missing(g)", [0, 0, 0, 0, 1, 2]],
  ["coalesce(x, -1)", [1, 2, 6, 10, -1, 30]],
  ["na_if(n, 0)", [null, 1, 4, 2, 3, 5]],
  ["text(I(h * 202))", ["202", "404", "404", "202", "202", "404"]],
  ["year(day) * 10000 + month(day) * 100 + day(day)", [20130131, 20130201, 20141225, 20150607, null, 20150608]],
  ["mean(x)", everywhere(9.8)],
  ["sd(x)", everywhere(11.840608)],
  ["var(x)", everywhere(140.2)],
  ["quantile(x, 0.9)", everywhere(22)],
  ["median(x, by = g)", [2, 2, 2, 10, 10, null]],
  ["max(x, by = h) - min(x, by = h)", [9, 28, 28, 9, 9, 28]],
  ["sum(x, by = c(g, h))", [1, 8, 8, 10, 10, null]],
  ["mean(x, by = n > 2)", [13 / 3, 13 / 3, 18, 13 / 3, 18, 18]],
  ["mean(x, by = n)", [1, 2, 6, 10, null, 30]],
  ["count(x, by = g) + 10 * count(by = g) + 100 * count(g)", [533, 533, 533, 521, 521, null]],
  ["scale(x, by = h)", [-Math.SQRT1_2, -0.7043607, -0.4402255, Math.SQRT1_2, null, 1.1445862]],
  ["sum(x / median(x, by = g), by = h)", [1.5, 4, 4, 1.5, 1.5, 4]],
])("%s", (expression, expected) => {
  expect(computed(expression, table)).toEqual(near(expected));
});

test("logic has three values", () => {
  const truths = csv("p,q\nTRUE,NA\nFALSE,NA\nNA,TRUE\nNA,FALSE\nNA,NA\nTRUE,FALSE\n");
  expect(computed("p and q", truths)).toEqual([null, 0, null, 0, null, 0]);
  expect(computed("p or q", truths)).toEqual([1, null, 1, null, null, 1]);
  expect(computed("not p", truths)).toEqual([0, 1, null, null, null, 0]);
});

test("an extra function runs once per row, even on constants", () => {
  let calls = 0;
  const functions = new Map([["next", { arity: 1, apply: (step: number) => step * ++calls }]]);
  expect(computed("next(10)", table, { functions })).toEqual([10, 20, 30, 40, 50, 60]);
});

describe("a value that is not finite", () => {
  test("is refused with its line, its cause and a fix", () => {
    expect(problemOf(() => computed("1 + log(n)", table))).toMatchObject({
      message: "log(n) has no finite value on line 2 of t.csv, where n is 0.",
      fix: expect.stringContaining('"filter: n > 0"'),
      marked: "log(n)",
    });
  });

  test.each([
    "x / n",
    "sqrt(n - 1)",
    "exp(log(n))",
    "mean(log(n), by = g)",
    "mean(x, by = log(n))",
    "log(n) > 0",
    "is_missing(log(n))",
    "coalesce(log(n), 0)",
    "if(log(n) > 0, 1, 2)",
    "if(n < 1, log(n), 2)",
    "text(log(n))",
    "count(log(n))",
    "n == 0 and log(n) > 0",
  ])("cannot hide in %s", (expression) => {
    expect(problemOf(() => computed(expression, table)).message).toContain("no finite value on line 2");
  });

  test("does no harm where it is not used", () => {
    expect(computed("if(n > 0, log2(n), -1)", table).slice(0, 3)).toEqual([-1, 0, 2]);
    expect(computed("n > 0 and log(n) > 1", table)).toEqual([0, 0, 1, 0, 1, 1]);
    expect(computed("if(h == 2, min(log2(n), by = h), -1)", table)).toEqual([-1, 0, 0, -1, -1, 0]);
  });
});

test.each([
  ["sd(x, by = g)", "on line 5 of t.csv, because there is only one value"],
  ["scale(h, by = g)", "the values are all the same"],
  ["g + 1", "g is text, but a number is needed"],
  ["g == 1", "cannot be compared"],
  ["x == NA", "is_missing(x)"],
  ["if(x > 1, g, 0)", "mixes text and numbers"],
  ["meen(x)", 'Did you mean "mean"?'],
  ["ln(x)", "Write log() instead."],
  ["lag(x, 1)", "panel: {unit: region, time: year}"],
  ["log(x, 2)", "too many arguments"],
  ["log()", "needs 1 argument"],
  ["max(x, 0)", "use pmax(x, y)"],
  ["mean(x, group = g)", 'has no argument "group"'],
  ['mean(x, by = "g")', "Write by = g"],
  ["mean(x, by = g + h)", "Write by = c(g, h)"],
  ["quantile(x, 90)", "from 0 to 1"],
  ["year(g)", "needs dates"],
])("refuses %s", (expression, words) => {
  const { message, fix } = problemOf(() => computed(expression, table));
  expect(`${message} ${fix}`).toContain(words);
});

test("warns of an unstable divisor, and only of that", () => {
  const rain = csv("g,PA,mm\na,-1,1\na,0.01,2\na,1,3\nb,-2,100\nb,-1.5,200\nb,1,900\n");
  expect(warningsOf("sum(PA / median(PA, by = g))", rain)).toEqual([
    expect.stringContaining("The divisor median(PA, by = g) is near zero in 1 of 2 groups and changes sign"),
  ]);
  expect(warningsOf("mm / median(mm, by = g) + PA / sd(PA, by = g) + mm / PA", rain)).toEqual([]);
});

test("warns of a label that never occurs", () => {
  expect(warningsOf('g != "A"', table)).toEqual(['g is never "A". Did you mean "a"?']);
});
