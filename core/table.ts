// The column table that every reader produces.
import type { Encodings } from "./encodings.ts";
import type { Panel } from "./panel.ts";
import type { Place, Problem } from "./problem.ts";

/** NaN is a missing value. Truth values are 1 and 0. */
export interface NumberColumn {
  readonly kind: "number";
  readonly values: Float64Array;
}

/** `codes` index `labels`, which are sorted by code point; −1 is a missing value. Some labels may be unused. */
export interface TextColumn {
  readonly kind: "text";
  readonly codes: Int32Array;
  readonly labels: readonly string[];
}

export type Column = NumberColumn | TextColumn;

/** Why a row has no value although it is not missing: a stray word, say, or log(0). An error only if the row is used. */
export type Fault = () => Problem;

/** A column before use, with what its user must hear. A row with a fault holds a missing value. */
export type UncheckedColumn = Column & {
  readonly faults?: readonly (Fault | undefined)[];
  /** A warning for any expression that uses the column. */
  readonly caution?: string;
  /** Why dividing by this group statistic is unstable, as in "changes sign". */
  readonly instability?: string;
  /** Whether one number may be written in two ways here, as 1.1 and 1.10. */
  readonly hasSpellings?: boolean;
};

/** A file's column, which is read on first use. */
export interface LazyColumn {
  readonly kind: "lazy";
  typed(): UncheckedColumn;
  /** The cells as written, or Stata's value labels. */
  asText(): UncheckedColumn;
}

export type AnyColumn = UncheckedColumn | LazyColumn;

/** Where a table's cells came from. `record` counts the file's data rows from 0. */
export interface Origin {
  readonly file: string;
  /** What a user calls a row of this file. */
  readonly unit: "line" | "observation" | "row";
  /** The number by which a user finds a record: its line in a text file, or its observation number. */
  numberOf(record: number): number;
  /** The cell to mark in a message, or the whole record when the file has no such column. */
  placeOf(record: number, column?: string): Place;
  /** What the reader left out, such as title lines. */
  readonly notes?: readonly string[];
}

export interface Table {
  readonly rowCount: number;
  /** For names only: `columnNamed` in `data/columns.ts` gives the values. */
  readonly columns: ReadonlyMap<string, AnyColumn>;
  /** Each row's record in the file, which survives filtering. */
  readonly records: Int32Array;
  readonly origin: Origin;
  /** What statistics learn and replay through, in the tables that `data/prepare.ts` gives and in rows taken from them. */
  readonly encodings: Encodings;
  readonly panel?: Panel;
}
