// The column table that every reader produces.
import type { Place } from "./problem.ts";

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

/** Where a table's cells came from. `record` counts the file's data rows from 0. */
export interface Origin {
  readonly file: string;
  /** What a user calls a row of this file. */
  readonly unit: "line" | "observation" | "row";
  /** The number by which a user finds a record: its line in a text file, or its observation number. */
  numberOf(record: number): number;
  /** The cell to mark in a message, or the whole record when the file has no such column. */
  placeOf(record: number, column?: string): Place;
}

export interface Table {
  readonly rowCount: number;
  readonly columns: ReadonlyMap<string, Column>;
  /** Each row's record in the file, which survives filtering. */
  readonly records: Int32Array;
  readonly origin: Origin;
}
