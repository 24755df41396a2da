// The fast route through a long file gives what was written, across its stretches and between rows that it leaves alone.
import { expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { columnNamed } from "../../data/columns.ts";
import { readCsv } from "../../data/csv/read-csv.ts";

test.each([",", ";", "\t"])("5,000 rows separated by %j keep their numbers and lines", (separator) => {
  const random = new Random(3);
  const number = () => (random.normal() * 10 ** (8 * random.uniform())).toFixed(Math.floor(8 * random.uniform()));
  const rows = Array.from({ length: 5000 }, (_, row) => [
    number(),
    row % 701 === 700 ? `"two${separator}\nlines"` : "a".repeat(row === 2000 ? 20_000 : 1 + (row % 5)),
    number(),
  ]);
  const text = [["x", "note", "y"], ...rows].map((cells) => cells.join(separator)).join("\n");
  const table = readCsv("long.csv", Buffer.from(text));
  expect([...columnNamed(table, "x").values]).toEqual(rows.map(([x]) => Number(x)));
  expect([...columnNamed(table, "y").values]).toEqual(rows.map(([, , y]) => Number(y)));
  expect(rows.map((_, row) => table.origin.numberOf(row))).toEqual(
    rows.map((_, row) => row + 2 + Math.floor(row / 701)),
  );
});
