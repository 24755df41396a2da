// How a CSV column gets its type, and which cells are refused.
import { expect, test } from "vitest";
import { columnNamed, takeRows } from "../../data/columns.ts";
import { type Cell, cellsOf, computed, csv, problemOf, warningsOf } from "./tables.ts";

const tableOf = (cells: string[], separator = ",") =>
  csv(`id${separator}x\n${cells.map((cell, row) => `${row}${separator}${cell}\n`).join("")}`);

test.each<[string[], Cell[]]>([
  [
    ["1e3", "+.5", "-2.", "007"],
    [1000, 0.5, -2, 7],
  ],
  [
    ["1.234", "5.678"],
    [1.234, 5.678],
  ],
  [
    ['"1,234.5"', '"1,234"', "1'000", '"12,34,567"'],
    [1234.5, 1234, 1000, 1234567],
  ],
  [
    ['"1.234,5"', "1.234", '"0,5"'],
    [1234.5, 1234, 0.5],
  ],
  [
    ["1", "NA", "n/a", "NaN", ".", "..", ".a", "-", "#N/A", "NULL", "None", ""],
    [1, ...new Array(11).fill(null)],
  ],
  [
    ["TRUE", "false", "True", "NA"],
    [1, 0, 1, null],
  ],
  [
    ["NA", "NO", "SO", ""],
    ["NA", "NO", "SO", null],
  ],
  [
    ["T", "F", "yes", "no", "None"],
    ["T", "F", "yes", "no", "None"],
  ],
  [
    ['"NA"', "NA", '"NO"'],
    ["NA", null, "NO"],
  ],
  [
    ["Bay", "#N/A"],
    ["Bay", null],
  ],
  [
    ["0x10", "0b1", "Infinity"],
    ["0x10", "0b1", "Infinity"],
  ],
  [
    ["a", "b", "c", "4"],
    ["a", "b", "c", "4"],
  ],
  [
    ["2020-02-03", "2020/2/3", "3.2.2020", "3 Feb 2020", '"February 3, 2020"', "03feb2020", "2020-02-03T00:00:00Z"],
    new Array(7).fill("2020-02-03"),
  ],
  [
    ["01/02/2020", "13/02/2020", "NA"],
    ["2020-02-01", "2020-02-13", null],
  ],
  [
    ["01/02/2020", "2/13/2020 1:05 PM"],
    ["2020-01-02", "2020-02-13 13:05:00"],
  ],
  [
    ["2013-01", "2013m2", "Mar 2013", "4/2013"],
    ["2013-01", "2013-02", "2013-03", "2013-04"],
  ],
  [
    ["2009/10", "2010/11", "2012/13"],
    ["2009/10", "2010/11", "2012/13"],
  ],
])("reads %j", (cells, expected) => {
  expect(cellsOf(columnNamed(tableOf(cells), "x"))).toEqual(expected);
});

test.each([
  [["1", "2", "unknown"], "unknown", 'The column "x" has "unknown" on line 4, among numbers.'],
  [["1", "2", "tbd", "tbd", "tbd"], "tbd", "on line 4, among numbers"],
  [["TRUE", "FALSE", "maybe"], "maybe", "on line 4"],
  [["2.5", "3", "TRUE"], "TRUE", "among numbers"],
  [["1", "Inf"], "Inf", "among numbers"],
  [["1", "1e999"], "1e999", "too large"],
  [["12%", "5%"], "12%", "not a plain number"],
  [["$12", "€5"], "$12", "not a plain number"],
  [['"1,234"', "5"], '"1,234"', "could be 1234 or 1.234"],
  [["1.5", "2.5", '"3,5"'], '"3,5"', "its other numbers have a decimal point"],
  [["9007199254740992", "9007199254740993"], "9007199254740993", "too many digits"],
  [["01/02/2020", "03/04/2020"], "01/02/2020", "could be 2020-02-01 or 2020-01-02"],
  [["13/01/2020", "01/13/2020", "01/02/2020"], "01/02/2020", "could be"],
  [["1/2/20", "3/14/20"], "1/2/20", "without its century"],
  [["2021-02-27", "2021-02-28", "2021-02-29"], "2021-02-29", "among dates"],
])("refuses %j, but only when the column is used", (cells, marked, message) => {
  const table = tableOf(cells);
  expect(columnNamed(table, "id").kind).toBe("number");
  expect(problemOf(() => columnNamed(table, "x"))).toMatchObject({ marked, message: expect.stringContaining(message) });
});

test("1.234 between semicolons is refused without another number to settle it", () => {
  expect(problemOf(() => columnNamed(tableOf(["1.234", "5"], ";"), "x")).message).toContain("could be 1.234 or 1234");
  expect(computed("x", csv("x;y\n1.234;0.5\n"))).toEqual([1.234]);
});

test("a stray word does not matter once its row is gone, and text() keeps the cells as written", () => {
  const table = tableOf(["01", "10A", "1"]);
  expect(cellsOf(columnNamed(takeRows(table, Int32Array.of(2, 0)), "x"))).toEqual([1, 1]);
  expect(problemOf(() => columnNamed(takeRows(table, Int32Array.of(1)), "x"))).toMatchObject({
    marked: "10A",
    fix: expect.stringContaining("text(x)"),
  });
  expect(computed("text(x)", table)).toEqual(["01", "10A", "1"]);
});

test("doubtful labels are kept, with a warning", () => {
  const table = tableOf(["Bay", "NA", "Gedo"]);
  expect(warningsOf("x", table)).toEqual([expect.stringContaining('use na_if(x, "NA")')]);
  expect(computed('na_if(x, "NA")', table)).toEqual(["Bay", null, "Gedo"]);
  expect(warningsOf('na_if(x, "NA")', table)).toEqual([]);
  expect(warningsOf("x", tableOf(["NA", "NO"]))).toEqual([]);
  expect(warningsOf("x", tableOf(["Bay", "bay"]))).toEqual([expect.stringContaining("read as two labels")]);
});

test.each(["Lower Juba.", "Lower  Juba", "Ｌower Juba"])("%s beside its usual spelling gets a warning", (twin) => {
  expect(warningsOf("g", csv(`g,x\nLower Juba,1\n${twin},2\n`))).toEqual([expect.stringContaining("two labels")]);
});
