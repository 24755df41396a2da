// The response and the family's data arguments, checked against what the family can give a probability.
import { refuse } from "../../core/problem.ts";
import type { Column, NumberColumn, Table } from "../../core/table.ts";
import { evaluate } from "../../data/evaluate.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { Support } from "../../grammar/spec.ts";
import { SUPPORTS } from "../families/support.ts";
import type { Plan } from "./family-call.ts";
import { cellOf, type Frame, numbersOf } from "./frame.ts";
import type { DesignColumn } from "./model.ts";
import { isConstant, type Spread, spreadOf } from "./spread.ts";
import { labelOf } from "./variable.ts";

export interface Observed {
  readonly response: DesignColumn;
  readonly spread: Spread;
  readonly data: ReadonlyMap<string, DesignColumn>;
  /** The columns `y` and the data arguments, which the family's own expressions read. */
  readonly table: Table;
}

export function readObserved(plan: Plan, frame: Frame, notes: string[]): Observed {
  const { family } = plan;
  const checked = (expression: Expression, role: string, support: Support): DesignColumn => {
    const label = labelOf(expression);
    const values = numbersOf(frame, expression, role);
    const { holds, words } = SUPPORTS[support];
    const row = values.findIndex((value) => !holds(value));
    if (row >= 0) {
      const others = values.filter((value) => !holds(value)).length - 1;
      refuse(
        cellOf(frame, expression, row),
        `${role} ${label} is ${values[row]} here, but the family ${family.name.value} needs ${words}.` +
          (others > 0 ? ` ${others === 1 ? "1 more row has" : `${others} more rows have`} this fault.` : ""),
        "Correct the value, filter out the row, or choose a family that allows it.",
      );
    }
    return { label, values };
  };

  const response = frame.hasResponse
    ? checked(plan.response, "The response", family.support)
    : { label: labelOf(plan.response), values: new Float64Array(frame.rows.count).fill(Number.NaN) };
  const data = new Map(
    family.data.map(({ name: { value: name }, support }) => [
      name,
      checked(plan.data.get(name) as Expression, `The argument ${name} =`, support),
    ]),
  );
  const named = [["y", response] as const, ...data];
  const columns = new Map(named.map(([name, { values }]): [string, Column] => [name, { kind: "number", values }]));
  const table = { ...frame.table, columns };

  if (family.requires !== undefined && frame.hasResponse) {
    const row = (evaluate(family.requires, table) as NumberColumn).values.findIndex((holds) => !holds);
    if (row >= 0) {
      const found = named.map(([name, { label, values }]) => `${name} (${label}) is ${values[row]}`);
      refuse(
        cellOf(frame, plan.response, row),
        `The family ${family.name.value} requires ${printExpression(family.requires)}, but here ${found.join(" and ")}.`,
        "Correct the values, or filter out the row.",
      );
    }
  }

  const spread = spreadOf(response.values);
  if (!frame.encodings.isReplay && isConstant(spread)) {
    const finding = `The response ${response.label} is ${response.values[0]} in every row used`;
    if (!SUPPORTS[family.support].isDiscrete) {
      refuse(plan.response.span, `${finding}, so there is nothing to explain.`, "Check the column and the filter.");
    }
    notes.push(`${finding}, so the estimates will depend heavily on their priors.`);
  }
  return { response, spread, data, table };
}
