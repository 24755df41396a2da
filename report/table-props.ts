// What a table of the page is made from.
import type { ComponentChildren } from "preact";

export interface Column<Row> {
  readonly heading: ComponentChildren;
  readonly cell: (row: Row) => ComponentChildren;
  /** Text is set flush left and may wrap. Other columns hold numbers. */
  readonly isText?: boolean;
  /** The numbers behind a cell at full precision, by the heading that each gets in the CSV file. */
  readonly values?: (row: Row) => Readonly<Record<string, number>> | undefined;
}

export interface RowGroup<Row> {
  readonly heading?: string;
  readonly rows: readonly Row[];
}

export interface TableProps<Row> {
  readonly caption: ComponentChildren;
  /** The first names its row. */
  readonly columns: readonly Column<Row>[];
  readonly groups: readonly RowGroup<Row>[];
}
