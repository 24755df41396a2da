// Terms to columns, coded and ordered as by R's model.matrix with treatment contrasts.

import { withCommas } from "../../core/digits.ts";
import { refuse } from "../../core/problem.ts";
import { groupRows } from "../../data/groups.ts";
import { columnOf, type Frame, numbersOf } from "./frame.ts";
import { MOST_CELLS } from "./limits.ts";
import type { DesignColumn } from "./model.ts";
import { type Term, type Terms, termLabel } from "./terms.ts";
import { labelOf, type Variable } from "./variable.ts";

export interface Limit {
  readonly columns: number;
  /** Completes "the limit for". */
  readonly of: string;
  readonly fix: string;
}

/** One factor of a design column: a numeric variable, or the indicator of one level. */
interface Part {
  readonly label: string;
  readonly reading: string;
  readonly multiply: (product: Float64Array) => void;
}

interface Coding {
  readonly isFactor: boolean;
  readonly parts: readonly Part[];
}

/** The columns of the terms, without the intercept's. */
export function designColumns(design: Terms, frame: Frame, limit: Limit): DesignColumn[] {
  const { terms, hasIntercept, span } = design;
  const variables = new Map(terms.flat().map((variable) => [variable.key, variable]));
  const codings = new Map([...variables].map(([key, variable]) => [key, codingOf(variable, frame)]));

  // Without an intercept, the first factor of the first term that has one takes its place.
  let lacksBaseline = !hasIntercept;
  const coded = terms.map((term, position) =>
    term.map((variable) => {
      const { isFactor, parts } = codings.get(variable.key) as Coding;
      if (!isFactor) return parts;
      const keepsEveryLevel = lacksBaseline || !hasMargin(term, variable, terms.slice(0, position));
      lacksBaseline = false;
      return keepsEveryLevel ? parts : parts.slice(1);
    }),
  );

  const widths = coded.map((factors) => factors.reduce((width, parts) => width * parts.length, 1));
  const count = widths.reduce((sum, width) => sum + width, hasIntercept ? 1 : 0);
  if (count > limit.columns) {
    const widest = Math.max(...widths);
    const cause = widest > 1 ? `, ${withCommas(widest)} of them from ${termLabel(terms[widths.indexOf(widest)])}` : "";
    const message = `These terms make ${withCommas(count)} columns${cause}. The limit for ${limit.of} is ${withCommas(limit.columns)}.`;
    refuse(span, message, limit.fix);
  }
  if (count * frame.rows.count > MOST_CELLS) {
    refuse(
      span,
      `${withCommas(count)} columns of ${withCommas(frame.rows.count)} rows exceed the limit of ${withCommas(MOST_CELLS)} values.`,
      "Write a factor with many levels as (1 | g), which needs no columns.",
    );
  }

  return coded.flatMap((factors, position) =>
    combinations(factors).map((parts): DesignColumn => {
      const values = new Float64Array(frame.rows.count).fill(1);
      for (const { multiply } of parts) multiply(values);
      const term = { label: termLabel(terms[position]), parts: parts.map(({ reading }) => reading) };
      return { label: parts.map(({ label }) => label).join(":"), values, term };
    }),
  );
}

/** R's marginality rule: a factor drops its first level when an earlier term covers the rest of its term. */
function hasMargin(term: Term, factor: Variable, earlier: readonly Term[]): boolean {
  const rest = term.filter((variable) => variable !== factor);
  return rest.length === 0 || earlier.some((other) => rest.every((variable) => other.includes(variable)));
}

/** The first variable's parts change fastest. */
const combinations = (factors: readonly (readonly Part[])[]): Part[][] =>
  factors.reduce<Part[][]>((heads, parts) => parts.flatMap((part) => heads.map((head) => [...head, part])), [[]]);

function codingOf(variable: Variable, frame: Frame): Coding {
  const { expression, label } = variable;
  const column = columnOf(frame, variable);
  if (column.kind === "number" && !variable.isFactor) {
    const values = numbersOf(frame, expression, "The term");
    const multiply = (product: Float64Array): void => {
      for (let row = 0; row < product.length; row++) product[row] *= values[row];
    };
    return { isFactor: false, parts: [{ label, reading: readingOf(variable), multiply }] };
  }

  const { index, levels } = groupRows([column]);
  if (levels.length === 1) {
    refuse(
      expression.span,
      `The factor ${label} has only the level "${levels[0]}" in the rows used, so there is nothing to compare.`,
      "Remove the term, or check the filter and the missing values.",
    );
  }
  const parts = levels.map((level, code): Part => {
    const multiply = (product: Float64Array): void => {
      for (let row = 0; row < product.length; row++) if (index[row] !== code) product[row] = 0;
    };
    return { label: `${label}${level}`, reading: `[${readingOf(variable)} = ${level}]`, multiply };
  });
  return { isFactor: true, parts };
}

/** Among the parts of a term, brackets mark a factor's level. */
export const isLevel = (part: string): boolean => part.startsWith("[");

/** How a variable reads inside a product. */
function readingOf({ expression }: Variable): string {
  const isLoose = expression.kind === "unary" || (expression.kind === "binary" && expression.operator !== "^");
  return isLoose ? `(${labelOf(expression)})` : labelOf(expression);
}
