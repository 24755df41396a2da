// Terms to columns, coded and ordered as by R's model.matrix with treatment contrasts.

import { withCommas } from "../../core/digits.ts";
import { refuse, suggest } from "../../core/problem.ts";
import { once } from "../../data/columns.ts";
import { groupRows } from "../../data/groups.ts";
import type { Context } from "./context.ts";
import { cellOf, columnOf, type Frame, levelsKey, numbersOf } from "./frame.ts";
import { MOST_CELLS } from "./limits.ts";
import type { DesignColumn } from "./model.ts";
import { shapeColumns } from "./shape-columns.ts";
import { type Term, type Terms, termLabel } from "./terms.ts";
import { labelOf, type Variable } from "./variable.ts";

export interface Limit {
  readonly columns: number;
  /** Completes "the limit for". */
  readonly of: string;
  readonly fix: string;
}

/** One factor of a design column: a numeric variable, or the indicator of one level. */
export type Part = {
  readonly label: string;
  readonly reading: string;
  readonly variable: Variable;
  /** Among its variable's parts. */
  readonly position: number;
  /** For a nonlinear term: the part as a function of the input. */
  readonly at?: (x: Float64Array) => Float64Array;
} & (
  | { readonly values: Float64Array }
  | { readonly index: Int32Array; readonly level: number; readonly levels: readonly string[] }
);

interface Coding {
  readonly isFactor: boolean;
  readonly parts: readonly Part[];
}

/** The columns of the terms, without the intercept's. */
export function designColumns(design: Terms, context: Context, limit: Limit): DesignColumn[] {
  const { frame } = context;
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
    combinations(factors).map((parts) => columnFrom(parts, termLabel(terms[position]), context)),
  );
}

export function columnFrom(parts: readonly Part[], ofTerm: string, context: Context): DesignColumn {
  const shapes = parts.flatMap(({ variable: { shape } }) =>
    shape ? { form: shape.form, input: labelOf(shape.input) } : [],
  );
  const term = { label: ofTerm, parts: parts.map(({ reading }) => reading), ...(shapes.length > 0 && { shapes }) };
  context.parts.set(term, parts);
  return { label: parts.map(({ label }) => label).join(":"), values: productOf(parts, context.frame.rows.count), term };
}

export function productOf(parts: readonly Part[], count: number): Float64Array {
  if (parts.length === 1 && "values" in parts[0]) return parts[0].values;
  const product = new Float64Array(count).fill(1);
  for (const part of parts) {
    if ("values" in part) {
      const { values } = part;
      for (let row = 0; row < count; row++) product[row] *= values[row];
    } else for (let row = 0; row < count; row++) if (part.index[row] !== part.level) product[row] = 0;
  }
  return product;
}

/** R's marginality rule: a factor drops its first level when an earlier term covers the rest of its term. */
function hasMargin(term: Term, factor: Variable, earlier: readonly Term[]): boolean {
  const rest = term.filter((variable) => variable !== factor);
  return rest.length === 0 || earlier.some((other) => rest.every((variable) => other.includes(variable)));
}

/** The first variable's parts change fastest. */
const combinations = (factors: readonly (readonly Part[])[]): Part[][] =>
  factors.reduce<Part[][]>((heads, parts) => parts.flatMap((part) => heads.map((head) => [...head, part])), [[]]);

export function codingOf(variable: Variable, frame: Frame): Coding {
  const { expression, label, shape } = variable;
  const { encodings } = frame;
  if (shape) {
    const x = numbersOf(frame, expression, "The input");
    const parts = shapeColumns(variable, shape, x, frame).map((column, position): Part => {
      // Nothing large is made before the number of columns is known to be within the limit.
      const values = once(() => column.at(x));
      return {
        ...column,
        variable,
        position,
        get values() {
          return values();
        },
      };
    });
    return { isFactor: shape.form.kind === "bins", parts };
  }
  const isFactor = encodings.isReplay
    ? encodings.has(levelsKey(variable))
    : variable.isFactor || columnOf(frame, variable).kind === "text";
  const reading = readingOf(variable);
  if (!isFactor) {
    return {
      isFactor,
      parts: [{ label, reading, variable, position: 0, values: numbersOf(frame, expression, "The term") }],
    };
  }

  const { index, levels: present } = groupRows([columnOf(frame, variable)]);
  const levels = encodings.learn(levelsKey(variable), () => present);
  if (levels.length === 1) {
    refuse(
      expression.span,
      `The factor ${label} has only the level "${levels[0]}" in the rows used, so there is nothing to compare.`,
      "Remove the term, or check the filter and the missing values.",
    );
  }
  const codes = new Map(present.map((level, code) => [level, code]));
  const known = new Set(levels);
  const unknown = present.findIndex((level) => !known.has(level));
  if (unknown >= 0) {
    refuse(
      cellOf(frame, expression, index.indexOf(unknown)),
      `The fit has no coefficient for the level "${present[unknown]}" of ${label}.`,
      `${suggest(present[unknown], levels, "fitted levels")} Only a pooled term such as (1 | g) can predict a new level.`,
    );
  }
  const parts = levels.map(
    (level, position): Part => ({
      label: `${label}${level}`,
      reading: `[${reading} = ${level}]`,
      variable,
      position,
      index,
      levels: present,
      level: codes.get(level) ?? -1,
    }),
  );
  return { isFactor, parts };
}

/** Among the parts of a term, brackets mark a factor's level. */
export const isLevel = (part: string): boolean => part.startsWith("[");

/** Such a column of `poly()` has no unit that a reader could know. */
export const isOrthonormal = ({ term }: DesignColumn): boolean =>
  term?.shapes?.some(({ form }) => form.kind === "poly" && !form.isRaw) ?? false;

/** How a variable reads inside a product. */
export function readingOf({ expression }: Variable): string {
  const isLoose = expression.kind === "unary" || (expression.kind === "binary" && expression.operator !== "^");
  return isLoose ? `(${labelOf(expression)})` : labelOf(expression);
}
