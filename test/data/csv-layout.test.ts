// A CSV as people save it gives the clean file's table, or a message that names the cause.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Span } from "../../core/problem.ts";
import { columnNamed } from "../../data/columns.ts";
import { readTable } from "../../data/read-table.ts";
import { cellsOf, contentsOf, csv, problemOf, readOrRefuse } from "./tables.ts";

const CLEAN = "region,x,n\nBay,1.5,1200\nCôte,-0.25,7\nGedo,,3\n";
const EXPECTED = { region: ["Bay", "Côte", "Gedo"], x: [1.5, -0.25, null], n: [1200, 7, 3] };

describe("the same table", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      "no last line end": CLEAN.trimEnd(),
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      "mixed line ends": CLEAN.replace("\n", "\r\n"),
      "byte-order mark": `\ufeff${CLEAN}`,
      "decomposed accents": CLEAN.normalize("NFD"),
      tabs: CLEAN.replaceAll(",", "\t"),
      bars: CLEAN.replaceAll(",", "|"),
      "German Excel": "region;x;n\nBay;1,5;1.200\nCôte;-0,25;7\nGedo;;3\n",
      "French Excel": "region;x;n\nBay;1,5;1\u202f200\nCôte;−0,25;7\nGedo;;3\n",
      "American Excel": CLEAN.replace("1200", '"1,200"'),
      "sep= line": `sep=:\n${CLEAN.replaceAll(",", ":")}`,
      titles: `Conflict\nSource: ACLED, 2020\n\n${CLEAN}`,
      "padded titles": `Conflict,,\nExported,2020-01-01,\n,,\n${CLEAN}`,
      "empty rows": `\n${CLEAN.replaceAll("\n", "\n,,\n  \n")}`,
      "trailing separators": CLEAN.replaceAll("\n", ",\n"),
      "trailing separators in the rows only": "region,x,n\nBay,1.5,1200,\nCôte,-0.25,7,\nGedo,,3,\n",
      spaces: 'region , x, n\n Bay , "1.5", 1200\n"Côte" ,-0.25 ,7\nGedo, ,"3" \n',
      "R's write.csv": '"","region","x","n"\n"1","Bay",1.5,"1200"\n"2","Côte",-0.25,"7"\n"3","Gedo",NA,"3"\n',
      "R's write.table": '"region" "x" "n"\n"1" "Bay" 1.5 1200\n"2" "Côte" -0.25 7\n"3" "Gedo" NA 3\n',
      pandas: ",region,x,n\n0,Bay,1.5,1200.0\n1,Côte,-0.25,7.0\n2,Gedo,,3.0\n",
      "a row of totals": `${CLEAN}Total,1.25,1210\n`,
    }),
  )("%s", (_, text) => {
    expect(contentsOf(csv(text))).toEqual(EXPECTED);
  });

  test("UTF-16 in both byte orders", () => {
    const little = Buffer.from(`\ufeff${CLEAN}`, "utf16le");
    expect(contentsOf(readTable("t.csv", little))).toEqual(EXPECTED);
    expect(contentsOf(readTable("t.csv", Buffer.from(little).swap16()))).toEqual(EXPECTED);
  });
});

test("skipped lines are reported, but a label that recurs is no row of totals", () => {
  expect(csv(`Title\n${CLEAN}Total,1,2\n`).origin.notes).toEqual([
    "The header of t.csv is on line 2; the lines above it were skipped.",
    "Line 6 of t.csv holds totals, and was skipped.",
  ]);
  expect(csv("g,n\nMen,1\nTotal,3\nMen,2\nTotal,5\n").rowCount).toBe(4);
});

test("a single column keeps its spaces, and years may be column names", () => {
  expect(contentsOf(csv("my place\nLower Juba\nUpper Juba\n"))).toEqual({ "my place": ["Lower Juba", "Upper Juba"] });
  expect(contentsOf(csv("g,2019,2020\na,1,2\n"))).toEqual({ g: ["a"], 2019: [1], 2020: [2] });
});

test("Windows text is refused only in a column that it garbles", () => {
  const table = readTable("t.csv", Buffer.from(CLEAN, "latin1"));
  expect(cellsOf(columnNamed(table, "n"))).toEqual(EXPECTED.n);
  const problem = problemOf(() => columnNamed(table, "region"));
  expect(problem.message).toContain("on line 3, with a letter that is not UTF-8");
  expect(problem.fix).toContain("CSV UTF-8");
});

test("a repeated name is refused only when it is used, and a misspelt one gets a suggestion", () => {
  const table = csv("a,region,a\n1,2,3\n");
  expect(cellsOf(columnNamed(table, "region"))).toEqual([2]);
  expect(problemOf(() => columnNamed(table, "a")).message).toBe('More than one column is named "a".');
  expect(problemOf(() => columnNamed(table, "regoin")).fix).toBe('Did you mean "region"?');
});

test.each([
  ["", "t.csv is empty.", undefined],
  ["\n,,\n", "t.csv is empty.", undefined],
  ["a,b\n", "has column names but no rows", undefined],
  ["1,2\n3,4\n", "holds numbers, not column names", "1,2"],
  ["a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells, but the header on line 1 has 3.", "4,5"],
  ["a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cells", "3,4,5"],
  ["a,b\nx,1,200\ny,3,400\n", "Line 2 has 3 cells", "x,1,200"],
  ['a,b\n1,2\n3,"x\n4,5\n', "Line 3 opens a quote", '3,"x'],
  ['a,"b\n1,2\n', "Line 1 opens a quote", 'a,"b'],
  ["a\0,\0b\0", "neither UTF-8 text nor a Stata or Parquet file", undefined],
  ["PK\x03\x04", "an Excel workbook", undefined],
])("refuses %j", (text, message, marked) => {
  expect(problemOf(() => csv(text))).toMatchObject({ message: expect.stringContaining(message), marked });
});

test("refuses gzip by its first bytes", () => {
  expect(problemOf(() => readTable("t.csv", Uint8Array.of(0x1f, 0x8b, 8))).fix).toContain("gunzip");
});

test("every cell is read and marked where it was written", () => {
  const label = fc
    .string({ unit: fc.constantFrom("a", '"', ",", "\n", " ", "😀"), maxLength: 5 })
    .map((inner) => `g${inner}h`);
  const write = (cell: string) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const tables = fc.array(fc.tuple(label, label, label), { minLength: 1, maxLength: 6 });
  const property = fc.property(tables, fc.constantFrom("", "\n"), (rows, ending) => {
    const text = `a,b,c\n${rows.map((row) => row.map(write).join(",")).join("\n\n")}${ending}`;
    const table = csv(text);
    for (const [position, name] of ["a", "b", "c"].entries()) {
      expect(cellsOf(columnNamed(table, name))).toEqual(rows.map((row) => row[position]));
      for (const [record, row] of rows.entries()) {
        const { start, end } = table.origin.placeOf(record, name) as Span;
        expect(text.slice(start, end)).toBe(write(row[position]));
        if (position === 0) expect(table.origin.numberOf(record)).toBe(text.slice(0, start).split("\n").length);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any text gives a table or an InputError", () => {
  const unit = fc.constantFrom(...'a1.,,;\t"\n\n\r -/%\ufeff', "NA", "sep=", "2020-01", "TRUE", "Total");
  const property = fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (text) =>
    readOrRefuse("t.csv", new TextEncoder().encode(text)),
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
