// A table as CSV, in which a spreadsheet reads every text as text.
import Papa from "papaparse";
import type { Cell } from "../report/manuscript/collector.tsx";

export type { Cell };

/** The first row holds the headings. A number that does not exist is an empty cell. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (Number.isNaN(cell) ? undefined : cell)));
  // The library's own pattern misses a formula that goes on over several lines.
  return `${Papa.unparse(cells, { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
}
