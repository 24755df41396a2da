// The response and the family's data arguments, checked against what the family can give a probability.
import { Encodings } from "../../core/encodings.ts";
import { refuse } from "../../core/problem.ts";
import type { Column, Table } from "../../core/table.ts";
import { rowsWhere, takeRows } from "../../data/columns.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { FamilySpec, Support } from "../../grammar/spec.ts";
import { compilePart, valueNames } from "../families/evaluate.ts";
import { layersOf, readsParameters } from "../families/layers.ts";
import { MOST_ELEMENTS, sizeFamily } from "../families/sized.ts";
import { isDiscrete, SUPPORTS } from "../families/support.ts";
import type { Plan } from "./family-call.ts";
import { guardFamily } from "./family-guards.ts";
import { cellOf, type Frame, numbersOf } from "./frame.ts";
import type { DesignColumn } from "./model.ts";
import { isConstant, type Spread, spreadOf } from "./spread.ts";
import { labelOf } from "./variable.ts";

export interface Observed {
  /** With the sizes that the data give it. */
  readonly family: FamilySpec;
  readonly response: DesignColumn;
  readonly spread: Spread;
  readonly data: ReadonlyMap<string, DesignColumn>;
  /** The columns `y` and the data arguments, for default priors. Zeros that a continuous base never sees are left out. */
  readonly table: Table;
}

type Columns = Pick<Observed, "family" | "response" | "data">;

interface Allowed {
  readonly holds: (y: number) => boolean;
  readonly words: string;
  readonly advice?: (value: number) => string | false;
}

/** `findIndex` would box every number. */
function firstFailing(values: Float64Array, holds: Allowed["holds"]): number {
  for (let row = 0; row < values.length; row++) if (!holds(values[row])) return row;
  return -1;
}

function checkedColumn(
  expression: Expression,
  role: string,
  { holds, words, advice }: Allowed,
  plan: Plan,
  frame: Frame,
): DesignColumn {
  const label = labelOf(expression);
  const values = numbersOf(frame, expression, role);
  const row = firstFailing(values, holds);
  if (row >= 0) {
    const others = values.filter((value) => !holds(value)).length - 1;
    refuse(
      cellOf(frame, expression, row),
      `${role} ${label} is ${values[row]} here, but the family ${plan.family.name.value} needs ${words}.` +
        (others > 0 ? ` ${others === 1 ? "1 more row has" : `${others} more rows have`} this fault.` : ""),
      advice?.(values[row]) || "Correct the value, filter out the row, or choose a family that allows it.",
    );
  }
  return { label, values };
}

function categoriesOf({ response, family }: Plan, frame: Frame): number[] {
  const categories = [...new Set(numbersOf(frame, response, "The response"))].sort((a, b) => a - b);
  if (categories.length >= 2 && categories.length <= MOST_ELEMENTS) return categories;
  return refuse(
    response.span,
    `The family ${family.name.value} needs from 2 to ${MOST_ELEMENTS} categories, and ${labelOf(response)} has ${categories.length}.`,
    categories.length < 2 ? "Check the column and the filter." : "Merge some under derive, or choose another family.",
  );
}

function allowedResponses({ name, support, hasZero, categories, base }: FamilySpec): Allowed {
  if (categories)
    return { holds: (y) => categories.includes(y), words: `one of the fitted categories, ${categories.join(", ")}` };
  const { holds, words } = SUPPORTS[support];
  if (hasZero && !holds(0)) return { holds: (y) => y === 0 || holds(y), words: `0 or ${words}` };
  const prefix = support === "unit" ? "zero_inflated" : "hurdle";
  return { holds, words, advice: (y) => y === 0 && !base && `If the zeros are real, use ${prefix}_${name.value}.` };
}

/** An expression of the response and the data arguments, as a function of the row. */
function byRow(
  expression: Expression,
  layer: FamilySpec,
  { family, response, data }: Columns,
): (row: number) => number {
  const part = compilePart(expression, layer, family);
  const values = new Float64Array(valueNames(family).length);
  const columns = [...data.values()];
  const { categories } = family;
  return (row) => {
    for (let at = 0; at < columns.length; at++) values[family.parameters.length + at] = columns[at].values[row];
    const y = response.values[row];
    return part(categories ? categories.indexOf(y) + 1 : y, values);
  };
}

function conditionsOf(layer: FamilySpec): Expression[] {
  const limits = [[">=", layer.lower] as const, ["<=", layer.upper] as const].flatMap(
    ([operator, right]): Expression[] => {
      if (!right || readsParameters(right, layer)) return [];
      return [
        { kind: "binary", operator, left: { kind: "name", name: "y", span: right.span }, right, span: right.span },
      ];
    },
  );
  return [...(layer.requires ? [layer.requires] : []), ...limits];
}

function checkConditions(columns: Columns, plan: Plan, frame: Frame): void {
  const { family, response, data } = columns;
  for (const layer of layersOf(family)) {
    const skipsZeros = family.hasZero && !layer.hasZero;
    for (const condition of conditionsOf(layer)) {
      const holds = byRow(condition, layer, columns);
      const row = response.values.findIndex((y, at) => !holds(at) && !(skipsZeros && y === 0));
      if (row < 0) continue;
      const found = [["y", response] as const, ...data].map(
        ([name, { label, values }]) => `${name} (${label}) is ${values[row]}`,
      );
      refuse(
        cellOf(frame, plan.response, row),
        `The family ${family.name.value} requires ${printExpression(condition)}, but here ${found.join(" and ")}.`,
        "Correct the values, or filter out the row.",
      );
    }
  }
}

function reachOf(columns: Columns, spread: Spread): number | undefined {
  const { family, response } = columns;
  const cuts = layersOf(family).flatMap((layer) => (layer.cuts ?? []).map((cut) => byRow(cut, layer, columns)));
  if (cuts.length === 0) return undefined;
  if (!isDiscrete(family.support)) return spread.sd || 1;
  let largest = 0;
  for (const cut of cuts)
    for (const row of response.values.keys()) largest = Math.max(largest, Math.ceil(cut(row)) || 0);
  return largest;
}

function tableFor({ family, response, data }: Columns, frame: Frame): Table {
  const named = [["y", response] as const, ...data];
  const columns = new Map(named.map(([name, { values }]): [string, Column] => [name, { kind: "number", values }]));
  // Its own encodings, because `y` may also name a column of the user's.
  const table = { ...frame.table, columns, encodings: new Encodings() };
  if (!family.hasZero || isDiscrete(family.support)) return table;
  return takeRows(
    table,
    rowsWhere(table.rowCount, (row) => response.values[row] !== 0),
  );
}

export function readObserved(plan: Plan, frame: Frame, notes: string[]): Observed {
  const { encodings, hasResponse, rows } = frame;
  const isOrdinal = plan.family.support === "ordinal";
  const sized = sizeFamily(
    plan.family,
    isOrdinal ? encodings.learn("categories", () => categoriesOf(plan, frame)) : undefined,
  );
  const column = (expression: Expression, role: string, allowed: Allowed) =>
    checkedColumn(expression, role, allowed, plan, frame);
  const response = hasResponse
    ? column(plan.response, "The response", allowedResponses(sized))
    : { label: labelOf(plan.response), values: new Float64Array(rows.count).fill(Number.NaN) };
  const argument = (name: string, support: Support) =>
    [name, column(plan.data.get(name) as Expression, `The argument ${name} =`, SUPPORTS[support])] as const;
  const data = new Map(sized.data.map(({ name, support }) => argument(name.value, support)));
  const columns = { family: sized, response, data };
  if (hasResponse) checkConditions(columns, plan, frame);

  const spread = spreadOf(response.values);
  const reach = reachOf(columns, spread);
  const family = reach === undefined ? sized : { ...sized, reach };
  const table = tableFor(columns, frame);
  if (!encodings.isReplay) {
    checkVaries(columns, table, spread, plan, notes);
    notes.push(...guardFamily(family));
  }
  return { family, response, spread, data, table };
}

function checkVaries({ family, response }: Columns, table: Table, spread: Spread, plan: Plan, notes: string[]): void {
  const isAll = table.rowCount === response.values.length || isConstant(spread);
  const values = isAll ? response.values : response.values.filter((y) => y !== 0);
  if (!isConstant(isAll ? spread : spreadOf(values))) return;
  const finding = `The response ${response.label} is ${values[0]} in every row used${isAll ? "" : " where it is not 0"}`;
  if (!isDiscrete(family.support)) {
    refuse(plan.response.span, `${finding}, so there is nothing to explain.`, "Check the column and the filter.");
  }
  notes.push(`${finding}, so the estimates will depend heavily on their priors.`);
}
