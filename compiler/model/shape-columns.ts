// The columns of `poly()`, `bins()` and `hinge()`, as functions of the input that a replay finds unchanged.
import { bisectRight, quantile } from "d3-array";
import { dot } from "../../core/linear-algebra.ts";
import { refuse } from "../../core/problem.ts";
import type { Frame } from "./frame.ts";
import { spreadOf } from "./spread.ts";
import { type Form, labelOf, type Shape, type Variable } from "./variable.ts";

export interface ShapeColumn {
  readonly label: string;
  /** How it reads inside a product. */
  readonly reading: string;
  readonly at: (x: Float64Array) => Float64Array;
}

interface Setting {
  readonly variable: Variable;
  readonly x: Float64Array;
  readonly learn: <T>(compute: () => T) => T;
}

/** The bins' reference comes first. */
export function shapeColumns(variable: Variable, shape: Shape, x: Float64Array, frame: Frame): ShapeColumn[] {
  const { form, key } = shape;
  const setting: Setting = { variable, x, learn: (compute) => frame.encodings.learn(`shape of ${key}`, compute) };
  if (form.kind === "poly") return polynomials(form, setting);
  if (form.kind === "bins") return indicators(form, setting);
  const input = labelOf(variable.expression);
  return form.knots.map((knot) => ({
    label: `hinge(${input}, ${knot})`,
    reading: `max(${input}${knot === 0 ? "" : ` ${knot > 0 ? "-" : "+"} ${Math.abs(knot)}`}, 0)`,
    at: (values) => values.map((value) => Math.max(value - knot, 0)),
  }));
}

function polynomials({ degree, isRaw }: Extract<Form, { kind: "poly" }>, setting: Setting): ShapeColumn[] {
  const { label, expression } = setting.variable;
  const steps = isRaw ? undefined : setting.learn(() => recurrence(degree, setting));
  const input = expression.kind === "binary" ? `(${labelOf(expression)})` : labelOf(expression);
  return Array.from({ length: degree }, (_, below) => ({
    label: `${label}${below + 1}`,
    reading: steps ? `poly${below + 1}(${labelOf(expression)})` : below === 0 ? input : `${input}^${below + 1}`,
    at: (x) => (steps ? orthonormal(x, steps, below + 1) : x.map((value) => value ** (below + 1))),
  }));
}

/** pₖ₊₁ = ((x − centreₖ)·pₖ − lengthₖ₋₁·pₖ₋₁) / lengthₖ, where p₀ is `first`. */
interface Recurrence {
  readonly first: number;
  readonly centres: readonly number[];
  readonly lengths: readonly number[];
}

function orthonormal(x: Float64Array, { first, centres, lengths }: Recurrence, degree: number): Float64Array {
  return x.map((value) => {
    let before = 0;
    let current = first;
    for (let k = 0; k < degree; k++) {
      const next = ((value - centres[k]) * current - (k > 0 ? lengths[k - 1] * before : 0)) / lengths[k];
      before = current;
      current = next;
    }
    return current;
  });
}

/** Of the polynomials that are orthogonal and of length 1 over the fitted rows, which are R's. */
function recurrence(degree: number, { variable, x }: Setting): Recurrence {
  const distinct = new Set<number>();
  for (let row = 0; row < x.length && distinct.size <= degree; row++) distinct.add(x[row]);
  if (distinct.size <= degree) {
    refuse(
      variable.expression.span,
      `A polynomial of degree ${degree} needs ${degree + 1} distinct values, and ${labelOf(variable.expression)} has ${distinct.size} in the rows used.`,
      "Lower the degree, or use factor().",
    );
  }
  const { mean } = spreadOf(x);
  const steps = { first: 1 / Math.sqrt(x.length), centres: [] as number[], lengths: [] as number[] };
  for (let k = 0; k < degree; k++) {
    const current = orthonormal(x, steps, k);
    const offCentre = current.map((value, row) => value * (x[row] - mean));
    steps.centres.push(mean + dot(current, offCentre));
    steps.lengths.push(1);
    const next = orthonormal(x, steps, k + 1);
    steps.lengths[k] = Math.sqrt(dot(next, next));
  }
  return steps;
}

const binLabel = (cuts: readonly number[], bin: number): string =>
  `${bin === 0 ? "(-Inf" : `[${cuts[bin - 1]}`}, ${bin === cuts.length ? "Inf" : cuts[bin]})`;

function indicators({ cuts: asked, reference }: Extract<Form, { kind: "bins" }>, setting: Setting): ShapeColumn[] {
  const { variable, x } = setting;
  const input = labelOf(variable.expression);
  const cuts = setting.learn(() => {
    const chosen = typeof asked === "number" ? quantileCuts(x, asked) : asked;
    const isEmpty = new Array<boolean>(chosen.length + 1).fill(true);
    for (let row = 0; row < x.length; row++) isEmpty[bisectRight(chosen, x[row])] = false;
    if (!isEmpty.includes(true)) return chosen;
    return refuse(
      variable.expression.span,
      `No row used has ${input} in the bin ${binLabel(chosen, isEmpty.indexOf(true))}.`,
      typeof asked === "number"
        ? "Too many rows share a value. Ask for fewer bins, or give the cut points."
        : "Remove a cut point. The first and the last bin have no end, so the ends of the range need none.",
    );
  });
  const column = (bin: number): ShapeColumn => {
    const [from, to] = [cuts[bin - 1] ?? -Infinity, cuts[bin] ?? Infinity];
    const range = to === Infinity ? `${input} ≥ ${from}` : `${bin === 0 ? "" : `${from} ≤ `}${input} < ${to}`;
    return {
      label: `${input}${binLabel(cuts, bin)}`,
      reading: `[${range}]`,
      at: (values) => values.map((value) => (value >= from && value < to ? 1 : 0)),
    };
  };
  const first = reference === undefined ? 0 : bisectRight(cuts, reference);
  const others = Array.from({ length: cuts.length }, (_, at) => (at < first ? at : at + 1));
  return [first, ...others].map(column);
}

/** Each is the shortest number that parts the rows as the quantile does, so that it can name the bins. */
function quantileCuts(x: Float64Array, count: number): number[] {
  const sorted = x.toSorted();
  const rowsBelow = (cut: number): number => sorted.findIndex((value) => value >= cut);
  return Array.from({ length: count - 1 }, (_, at) => {
    const exact = quantile(sorted, (at + 1) / count) as number;
    const wanted = rowsBelow(exact);
    for (let digits = 3; digits < 17; digits++) {
      const rounded = Number(exact.toPrecision(digits));
      if (rounded <= sorted[wanted] && !(rounded <= sorted[wanted - 1])) return rounded;
    }
    return exact;
  });
}
