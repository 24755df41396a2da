// The order and the labels of groups.
import fc from "fast-check";
import { expect, test } from "vitest";
import { columnNamed, takeRows } from "../../data/columns.ts";
import { groupRows } from "../../data/groups.ts";
import { textColumn } from "../../data/labels.ts";
import { csv } from "./tables.ts";

const labels = (values: string[]) => textColumn(values.length, (row) => values[row]);

test("numbers sort by value and print plainly", () => {
  const groups = groupRows([{ kind: "number", values: Float64Array.of(404, 9, Number.NaN, -0, 0, 0.5) }]);
  expect(groups).toEqual({ index: Int32Array.of(3, 2, -1, 0, 0, 1), levels: ["0", "0.5", "9", "404"] });
});

test("text sorts by code point", () => {
  expect(groupRows([labels(["😀", "ｚ", "a", "B", "ab", "é"])]).levels).toEqual(["B", "a", "ab", "é", "ｚ", "😀"]);
});

test("only tuples that occur are levels", () => {
  const table = takeRows(csv("g,k\nz,1\nb,10\nb,2\na,10\na,\n"), Int32Array.of(1, 2, 3, 4));
  const groups = groupRows([columnNamed(table, "g"), columnNamed(table, "k")]);
  expect(groups).toEqual({ index: Int32Array.of(2, 1, 0, -1), levels: ["a_10", "b_2", "b_10"] });
});

test("tuples that would share a label are quoted", () => {
  expect(groupRows([labels(["a_b", "a", "x"]), labels(["c", "b_c", "y"])]).levels).toEqual([
    '"a"_"b_c"',
    '"a_b"_"c"',
    "x_y",
  ]);
});

test("there are as many labels as tuples", () => {
  const part = fc.string({ unit: fc.constantFrom("a", "_", '"'), maxLength: 3 });
  const property = fc.property(fc.array(fc.tuple(part, part), { minLength: 30 }), (tuples) => {
    const { levels } = groupRows([0, 1].map((at) => labels(tuples.map((tuple) => tuple[at]))));
    expect(new Set(levels).size).toBe(new Set(tuples.map((tuple) => JSON.stringify(tuple))).size);
  });
  fc.assert(property, { seed: 1 });
});
