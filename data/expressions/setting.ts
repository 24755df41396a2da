// Where an expression is evaluated: which rows its statistics may learn from, and where they keep what they learn.
import type { Encodings } from "../../core/encodings.ts";
import type { UncheckedColumn } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";

/** A group's statistic covers those of its rows that have the lowest standing. */
export const STANDING = {
  fitted: 0,
  /** Held out of a training fold, or a new row of a fitted unit. */
  heldOut: 1,
  /** Left out by the filter, which keeps other rows of its unit. A lag can reach a group of such rows alone. */
  filtered: 2,
  /** A row of a unit that the fit never had. */
  outside: 3,
} as const;

/** For each unit, `standing` if the filter keeps one of its rows, and otherwise "outside". */
export function standingOfOthers(
  unit: Int32Array,
  ofRows: Uint8Array,
  unitCount: number,
  standing: number,
): Uint8Array {
  const ofUnits = new Uint8Array(unitCount).fill(STANDING.outside);
  for (let row = 0; row < unit.length; row++) if (ofRows[row] <= STANDING.heldOut) ofUnits[unit[row]] = standing;
  return ofUnits;
}

/** A table that stands alone has none of these. */
export interface Setting {
  readonly encodings?: Encodings;
  /** Starts the keys of the encodings, since a name can mean one column above its definition and another below. */
  readonly prefix?: string;
  readonly standing?: Uint8Array;
  /** In a replay, how many rows were given. Those after them are the fit's history. */
  readonly givenRows?: number;
  /** Each row's simulated world. A period statistic does not look from one into another. */
  readonly copy?: Int32Array;
  /** Says that a replay will need the fitted rows of the columns that the expression reads. */
  readonly remember?: (expression: Expression) => void;
  readonly readsResponse?: (expression: Expression) => boolean;
  /** The values that an expression would have without the shock. */
  readonly unshocked?: (expression: Expression) => UncheckedColumn;
  /** Values for a part of an expression, which is then not evaluated. */
  readonly shortcut?: (expression: Expression) => UncheckedColumn | undefined;
}
