// Stata files that pandas and haven wrote from the values in fixtures/make-stata-files.*, whole and damaged.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { columnNamed } from "../../data/columns.ts";
import { readTable } from "../../data/read-table.ts";
import { computed, contentsOf, problemOf, readOrRefuse } from "./tables.ts";

const bytesOf = (name: string) => readFileSync(new URL(`fixtures/${name}.dta`, import.meta.url));
const read = (name: string) => readTable("t.dta", bytesOf(name));
const PANDAS = [114, 117, 118, 119].flatMap((format) => [`pandas-${format}-little`, `pandas-${format}-big`]);
const HAVEN = ["haven-113", "haven-115", "haven-118"];

test.each(PANDAS)("%s", (name) => {
  const table = read(name);
  expect(contentsOf(table)).toEqual({
    tiny: [-127, 100, null],
    small: [-32767, 32740, null],
    large: [-2147483647, 2147483620, null],
    typed: [0.1, -2.35, null],
    computed: [Math.fround(1 / 3), Math.fround(0.1), null],
    exact: [1 / 3, -1e300, null],
    country: ["Côte d'Ivoire", "NA", null],
    essay: ["same", null, "same"],
    rating: [0, 1, null],
    day: ["1959-12-31", "2020-02-29", null],
    month: ["1959-12", "2013-01", null],
    moment: ["2020-02-29 13:05:09", "2020-03-01", null],
  });
  expect(computed("text(rating)", table)).toEqual(["low", "high", null]);
  expect(table.origin.placeOf(1, "tiny")).toEqual({ file: "t.dta", within: "observation 2, variable tiny" });
});

test.each(HAVEN)("%s: extended missing values stay missing, even with a label", (name) => {
  expect(computed("answer", read(name))).toEqual([1, null, 7, null, null]);
  expect(computed("text(answer)", read(name))).toEqual(["agree", null, "7", null, null]);
});

test("UTF-8 is read from a Unicode format, and never garbled in an older one", () => {
  expect(computed("place", read("haven-118"))[4]).toBe("São Tomé");
  expect(problemOf(() => columnNamed(read("haven-115"), "place")).place).toEqual({
    file: "t.dta",
    within: "observation 5, variable place",
  });
});

test("older formats hold Windows-1252, which is not Latin-1", () => {
  const bytes = bytesOf("pandas-114-little");
  bytes[bytes.indexOf("'Ivoire")] = 0x92;
  expect(computed("country", readTable("t.dta", bytes))[0]).toBe("Côte d’Ivoire");
});

test("other formats are refused by number, and other files by name", () => {
  const bytes = bytesOf("haven-113");
  bytes[0] = 110;
  expect(problemOf(() => readTable("t.dta", bytes)).message).toContain("format 110");
  expect(problemOf(() => readTable("t.dta", Buffer.from("<html>\nNot found"))).message).toContain(
    "does not start as a Stata file",
  );
});

test("a file cut anywhere is refused", () => {
  // An untagged file that is cut just before its value labels is a whole file without them.
  for (const [name, end] of [
    ["haven-118", undefined],
    ["haven-113", bytesOf("haven-113").indexOf("Tom")],
  ] as const) {
    const bytes = bytesOf(name).subarray(0, end);
    for (let length = 11; length < bytes.length; length++) {
      expect(problemOf(() => readTable("t.dta", bytes.subarray(0, length))).message).toContain("damaged Stata file");
    }
  }
});

test("any damage gives a table or an InputError", () => {
  const files = [...PANDAS, ...HAVEN].map(bytesOf);
  // Most of a file is padding, so damage aims at its two ends, where the counts and the values are.
  const position = fc.oneof(fc.integer({ min: -700, max: 400 }), fc.nat());
  const edits = fc.array(fc.tuple(position, fc.nat(255)), { minLength: 1, maxLength: 6 });
  const property = fc.property(fc.constantFrom(...files), edits, (file, changes) => {
    const bytes = Uint8Array.from(file);
    for (const [at, byte] of changes) bytes[(at + 2 * bytes.length) % bytes.length] = byte;
    readOrRefuse("t.dta", bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
