// Predictions as a CSV file.
import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { FIGURES } from "../analysis/prediction/predictions.ts";
import { refuse } from "../core/problem.ts";
import { type Cell, toCsv } from "./csv.ts";
import { reasonOf } from "./files.ts";
import type { Predictions } from "./predict.ts";

const ROWS_PER_SLICE = 5000;
const OUR_HEADINGS = [...FIGURES, "note"];
const LONGEST_HEADING_BYTES = 65_536;

/** As text, a negative number would be escaped like a formula. */
const asCell = (text: string | undefined): Cell => (text?.startsWith("-") && Number(text) < 0 ? Number(text) : text);

/** The file's text, a few thousand lines at a time. */
export function* predictionsCsv({ rows, kept, figures, remarks }: Predictions): Generator<string> {
  const taken = [rows.unit, ...OUR_HEADINGS];
  yield toCsv([
    [rows.unit, ...[...kept.keys()].map((name) => (taken.includes(name) ? `input_${name}` : name)), ...OUR_HEADINGS],
  ]);
  const columns = [...kept.values()];
  for (let from = 0; from < remarks.length; from += ROWS_PER_SLICE) {
    const lines = Array.from({ length: Math.min(ROWS_PER_SLICE, remarks.length - from) }, (_, at): Cell[] => {
      const row = from + at;
      const given = columns.map((cells) => asCell(cells[row]));
      return [rows.numbers[row], ...given, ...FIGURES.map((name) => figures[name][row]), remarks[row]];
    });
    yield toCsv(lines);
  }
}

function holdsPredictions(path: string): boolean {
  const start = Buffer.alloc(LONGEST_HEADING_BYTES);
  const file = openSync(path, "r");
  try {
    return start.toString("utf8", 0, readSync(file, start)).split("\n")[0].endsWith(OUR_HEADINGS.join(","));
  } finally {
    closeSync(file);
  }
}

/** Writes the whole file or nothing. It replaces only earlier predictions. */
export function writePredictions(predictions: Predictions, path: string): void {
  const partial = `${path}.${process.pid}.partial`;
  let file: number | undefined;
  try {
    const earlier = statSync(path, { throwIfNoEntry: false });
    if (earlier && !(earlier.isFile() && (earlier.size === 0 || holdsPredictions(path)))) {
      refuse(undefined, `${path} is in the way, and is no file of predictions.`, "Move it, or give another name.");
    }
    file = openSync(partial, "wx");
    for (const slice of predictionsCsv(predictions)) writeFileSync(file, slice);
    closeSync(file);
    renameSync(partial, path);
  } catch (error) {
    if (file !== undefined) rmSync(partial, { force: true });
    refuse(
      undefined,
      `${path} cannot be written: ${reasonOf(error)}.`,
      "Check that its folder exists, and that you may write there.",
    );
  }
}
