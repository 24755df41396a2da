// Parquet files from pyarrow give the values that make-parquet-files.py put in.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { InputError } from "../../core/problem.ts";
import { columnNamed, takeRows } from "../../data/columns.ts";
import { openTable } from "../../data/read-table.ts";
import { computed, problemOf } from "./tables.ts";

const bytesOf = (name: string) => readFileSync(new URL(`fixtures/${name}.parquet`, import.meta.url));

const EXPECTED = {
  country: ["Côte d’Ivoire", "NA", null, "NA", null],
  kind: ["b", "a", "b", null, "a"],
  x: [1.5, null, -0.1, null, 1e-300],
  single: [0.1, 2.5, null, -3.25, 0.1],
  count: [3, -(2 ** 40), 3, null, 0],
  small: [1, 200, null, 255, 0],
  flag: [1, null, 0, 1, 1],
  price: [0.3, -12.05, null, 0.3, 7],
  day: ["2020-02-03", "1960-01-01", null, "2020-02-03", "2021-12-31"],
  moment: ["2020-02-03", "1969-12-31 23:59:58", null, "2020-02-03 13:05:00", null],
  "text(id)": ["4611686018427387904", "4611686018427387905", "5", "5", null],
};

test.each(["snappy", "zstd-v2", "gzip-plain", "small-pages"])("%s", async (name) => {
  const table = await openTable("t.parquet", bytesOf(name));
  for (const [column, cells] of Object.entries(EXPECTED)) expect(computed(column, table), column).toEqual(cells);
});

test("what is no plain number is refused only where it is used", async () => {
  const table = await openTable("table", bytesOf("snappy"));
  expect(problemOf(() => columnNamed(table, "nested")).message).toContain("holds lists or records");
  expect(problemOf(() => columnNamed(table, "id")).message).toContain("in row 1, which is too large");
  expect(problemOf(() => columnNamed(table, "wild")).message).toContain("Infinity in row 3");
  expect(computed("wild", takeRows(table, Int32Array.of(0, 4)))).toEqual([1, 5]);
});

test("a file that is cut short, or is no Parquet file, is refused", async () => {
  const bytes = bytesOf("snappy");
  for (const damaged of [bytes.subarray(0, 200), bytes.subarray(0, -1), Buffer.from("a,b\n1,2\n"), Buffer.alloc(0)]) {
    await expect(openTable("t.parquet", damaged)).rejects.toThrow(InputError);
  }
  expect(computed("PAR1", await openTable("t.csv", Buffer.from("PAR1,b\n1,2\n")))).toEqual([1]);
});

test("long pages of dictionary entries and nulls", async () => {
  const table = await openTable("t.parquet", bytesOf("runs"));
  const each = (cell) => Array.from({ length: 2000 }, (_, row) => cell(row));
  expect(computed("wide", table)).toEqual(each((row) => (row % 7 === 0 ? null : (row * row) % 601)));
  expect(computed("long", table)).toEqual(each((row) => (row >= 500 && row < 1400 ? null : Math.floor(row / 300))));
  expect(computed("same", table)).toEqual(each(() => 4));
  expect(computed("required", table)).toEqual(each((row) => row % 3));
});

test("any damaged byte gives a table or an InputError", async () => {
  const bytes = bytesOf("small-pages");
  for (let at = 0; at < bytes.length; at += 17) {
    const damaged = Buffer.from(bytes);
    damaged[at] ^= 0x55;
    try {
      for (const column of (await openTable("t.parquet", damaged)).columns.values()) column.asText();
    } catch (error) {
      expect(error, `byte ${at}`).toBeInstanceOf(InputError);
    }
  }
});
