// A table as `derive` builds it up, one definition after another, with the setting that each is evaluated in.
import type { Encodings } from "../core/encodings.ts";
import type { AnyColumn, Table, UncheckedColumn } from "../core/table.ts";
import type { Expression } from "../grammar/ast.ts";
import type { Definition } from "../grammar/spec.ts";
import { PreparedColumns, type Reading } from "./columns.ts";
import { evaluateIn, evaluateUnchecked } from "./evaluate.ts";
import type { Setting } from "./expressions/setting.ts";
import { lineageOf } from "./lineage.ts";
import { rememberColumns } from "./panel/history.ts";

/** What all stages of one table share. */
export interface Footing extends Pick<Setting, "standing" | "givenRows"> {
  /** The rows before any definition. */
  readonly file: Table;
  /** The file's columns that hold the models' outcomes. */
  readonly responses: ReadonlySet<string>;
}

export interface Step extends Definition {
  /** The stage that the expression is evaluated in. */
  readonly stage: Stage;
  readonly prefix: string;
}

export interface Stage {
  readonly footing: Footing;
  /** Every row that a lag may reach. */
  readonly table: Table;
  readonly steps: readonly Step[];
  /** The same stage without the shock, if there is one. */
  readonly unshocked?: Stage;
}

export function settingOf(stage: Stage, prefix: string, encodings: Encodings): Setting {
  const { footing, steps, unshocked } = stage;
  const { file, responses, standing, givenRows } = footing;
  return {
    encodings,
    prefix,
    standing,
    givenRows,
    remember: file.panel && ((expression) => rememberColumns(encodings, expression, steps, file)),
    readsResponse: (expression) => lineageOf(expression, steps).fileColumns.some((name) => responses.has(name)),
    unshocked: unshocked && ((expression) => evaluateAt(unshocked, expression, prefix, encodings)),
  };
}

export function evaluateAt(
  stage: Stage,
  expression: Expression,
  prefix: string,
  encodings: Encodings,
  reading: Reading = {},
): UncheckedColumn {
  return evaluateIn(expression, stage.table, settingOf(stage, prefix, encodings), reading);
}

export const withColumn = (table: Table, name: string, column: AnyColumn): Table => ({
  ...table,
  columns: new Map(table.columns).set(name, column),
});

export function afterStep(stage: Stage, step: Step, column: AnyColumn): Stage {
  return { ...stage, table: withColumn(stage.table, step.name.value, column), steps: [...stage.steps, step] };
}

/** The stage's table, in which a formula's expressions learn and replay as those of `derive` do. */
export function preparedTable(stage: Stage, isShown: (name: string) => boolean = () => true): Table {
  const columns = new PreparedColumns(
    [...stage.table.columns].filter(([name]) => isShown(name)),
    (expression, encodings, reading) => evaluateAt(stage, expression, "", encodings, reading),
    stage.steps,
  );
  return { ...stage.table, columns };
}

/** Derived columns that learn nothing, for the filter and the panel, which come before all learning. */
export function withDerived(table: Table, derive: readonly Definition[]): Table {
  return derive.reduce(
    (sofar, { name, expression }) => withColumn(sofar, name.value, evaluateUnchecked(expression, sofar)),
    table,
  );
}
