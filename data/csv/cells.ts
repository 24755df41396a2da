// One column of a delimited text before it has a type, and the faults that its cells can have.
import type { Span } from "../../core/problem.ts";
import type { Fault } from "../../core/table.ts";
import { printName } from "../../grammar/print.ts";
import type { CellBytes } from "./grid.ts";
import type { DecimalMark } from "./number-spellings.ts";

export interface Cells {
  readonly name: string;
  readonly rowCount: number;
  readonly written: CellBytes;
  at(row: number): string;
  isQuoted(row: number): boolean;
  lineOf(row: number): number;
  spanOf(row: number): Span;
  /** The decimal mark that the rest of the file points to, for a column that leaves it open. */
  fileMark(unclear: string): DecimalMark | undefined;
}

const LONGEST_CELL_SHOWN = 40;

/** `complaint` continues the sentence `The column "x" has "abc" on line 3, `. */
export function cellFault(cells: Cells, row: number, complaint: string, fix: string): Fault {
  return () => {
    const cell = cells.at(row);
    const shown = cell.length > LONGEST_CELL_SHOWN ? `${cell.slice(0, LONGEST_CELL_SHOWN)}…` : cell;
    const message = `The column "${cells.name}" has "${shown}" on line ${cells.lineOf(row)}, ${complaint}.`;
    return { message, fix, place: cells.spanOf(row) };
  };
}

export function labelsHint({ name }: Cells): string {
  return `If the column holds labels, use text(${printName(name)}).`;
}
