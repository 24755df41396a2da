// Lays out a table of parameters for the terminal.
import { counted } from "../index.ts";

export const MOST_ROWS_PER_GROUP = 30;

/** Each row starts with its parameter's name. The fit has `total` parameters, of which these are some. */
export function parameterLines(headings: readonly string[], rows: readonly string[][], total: number): string[] {
  const table = [["", ...headings], ...rows];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]));
  const others = total - rows.length;
  return [
    ...table.map((row) => `  ${row.map(pad).join("  ").trimEnd()}`),
    ...(others > 0 ? [`  and ${counted(others, "other parameter")} in results.json`] : []),
  ];
}
