// Random graphs over rows and four groupings, with their values worked out apart from any graph code.
import fc from "fast-check";
import { createGraph, type Graph } from "../../../compiler/graph/graph.ts";
import { type Axis, type Index, type Node, type Program, SCALAR, type Vector } from "../../../compiler/graph/node.ts";
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import type { Kernels } from "../../../compiler/kernel/kernel.ts";
import { Random } from "../../../core/random.ts";
import { expectWithin, type Vectors } from "../back-ends.ts";
import { type Bounded, bounded, boundedTotal, exactly, TO_DOUBLE } from "./bounded.ts";
import { EXPRESSIONS } from "./expressions.ts";

const ACROSS_AXES = ["gather", "scatter", "sum", "predictor", "weightedScatter", "squares", "countTerms"] as const;

export interface Recipe {
  readonly rows: number;
  readonly seed: number;
  readonly steps: readonly { readonly kind: string; readonly picks: readonly number[] }[];
}

/** Each call gives the same recipes, and a failure prints the smallest that fails. */
export const runs = (numRuns: number) => ({ numRuns, seed: 1 });

export const recipes: fc.Arbitrary<Recipe> = fc.record({
  rows: fc.oneof(fc.constantFrom(1, 2, 3, 511, 512, 513, 1025), fc.integer({ min: 4, max: 150 })),
  seed: fc.nat(),
  steps: fc.array(
    fc.record({
      kind: fc.oneof(fc.constantFrom(...Object.keys(EXPRESSIONS)), fc.constantFrom(...ACROSS_AXES)),
      picks: fc.array(fc.noBias(fc.nat(999)), { minLength: 4, maxLength: 4 }),
    }),
    { minLength: 1, maxLength: 24, size: "max" },
  ),
});

/** The simplifier may turn a node into a scalar, so the axis is kept beside it. */
interface Value {
  readonly node: Node;
  readonly axis: Axis;
  readonly numbers: readonly Bounded[];
}

export interface RandomGraph {
  readonly g: Graph;
  readonly inputs: readonly [position: Vector, reference: Vector];
  readonly vectors: Vectors;
  /** Named `values`: the value of every step. */
  readonly program: Program;
  readonly expected: readonly Bounded[];
}

const at = ({ axis, numbers }: Value, position: number): Bounded => numbers[axis === SCALAR ? 0 : position];
const along = <T>(axis: Axis, entry: (position: number) => T): T[] =>
  Array.from({ length: axis.size }, (_, position) => entry(position));
/** A step is dropped if it overflows, or sits on the edge of a jump, where any answer would be right. */
const isTame = ({ value, slack }: Bounded): boolean => Math.abs(value) < 1e5 && slack < 1e-3 * (1 + Math.abs(value));

/** Sorted runs of very unequal length, finer ones within them, one that counts upward, and one in no order. */
function indicesOver(rows: Axis, random: Random): Index[] {
  const indexOf = (name: string, levels: number[]): Index => ({
    from: rows,
    to: { name, size: Math.max(...levels) + 1 },
    values: Int32Array.from(levels),
  });
  const skewed = along(rows, () => Math.floor(5 * random.uniform() ** 4)).sort();
  const dense = (keys: number[]): number[] => {
    const distinct = [...new Set(keys)];
    return keys.map((key) => distinct.indexOf(key));
  };
  return [
    indexOf("coarse", dense(skewed)),
    indexOf("fine", dense(skewed.map((level, row) => level + 5 * Math.floor(row / 7)))),
    indexOf(
      "cyclic",
      along(rows, (row) => row % 13),
    ),
    indexOf("shuffled", dense(along(rows, () => Math.floor(9 * random.uniform())))),
  ];
}

export function randomGraph({ rows: size, seed, steps }: Recipe): RandomGraph {
  const g = createGraph();
  const random = new Random(seed);
  const rows = { name: "row", size };
  const indices = indicesOver(rows, random);
  const inputs = [g.vector("position", "parameter"), g.vector("reference", "reference")] as const;
  const entries: Record<string, number[]> = { position: [], reference: [] };
  const draw = (): number => Math.fround(random.normal());

  const data = (axis: Axis, values: number[]): Value => ({
    node: g.data("column", axis, Float64Array.from(values)),
    axis,
    numbers: values.map(exactly),
  });
  function input(vector: Vector, axis: Axis): Value {
    const values = along(axis, draw);
    entries[vector.name].push(...values);
    return { node: g.input(vector, "input", axis), axis, numbers: values.map(exactly) };
  }
  function elementWise(kind: string, ...args: Value[]): Value {
    const axis = args.find((arg) => arg.axis !== SCALAR)?.axis ?? SCALAR;
    const [x, y = x, z = x] = args;
    const numbers = along(axis, (row) => EXPRESSIONS[kind](bounded, at(x, row), at(y, row), at(z, row)));
    return { node: g.real(EXPRESSIONS[kind](g, x.node, y.node, z.node)), axis, numbers };
  }
  const gather = (levels: Value, index: Index): Value => ({
    node: g.gather(levels.node, index),
    axis: rows,
    numbers: along(rows, (row) => at(levels, index.values[row])),
  });
  function scatter(value: Value, index: Index): Value {
    const members = along(index.to, (): Bounded[] => []);
    for (const [row, level] of index.values.entries()) members[level].push(at(value, row));
    return { node: g.scatter(value.node, index), axis: index.to, numbers: members.map(boundedTotal) };
  }
  const sum = (value: Value, axis: Axis): Value => ({
    node: g.sum(value.node, axis),
    axis: SCALAR,
    numbers: [boundedTotal(along(axis, (position) => at(value, position)))],
  });

  const one: Value = { node: g.constant(1), axis: SCALAR, numbers: [exactly(1)] };
  const counts = data(
    rows,
    along(rows, () => Math.floor(4 * random.uniform())),
  );
  const byLevel = along(indices[0].to, draw);
  const levelColumn = data(
    rows,
    along(rows, (row) => byLevel[indices[0].values[row]]),
  );
  const columns = [one, counts, levelColumn, data(rows, along(rows, draw))];
  const pool = [
    ...columns,
    ...[SCALAR, rows].map((axis) => input(inputs[1], axis)),
    ...[SCALAR, SCALAR, SCALAR, rows, ...indices.map(({ to }) => to)].map((axis) => input(inputs[0], axis)),
  ];
  const leaves = pool.length;

  function take(kind: string, [p, q, r, s]: readonly number[]): Value {
    const pick = (choice: number, ...axes: Axis[]): Value => {
      const fitting = pool.filter(({ axis }) => axes.length === 0 || axes.includes(axis));
      // Half of the picks take a recent value, which makes graphs deep.
      return fitting[fitting.length - 1 - ((choice >> 1) % Math.min(fitting.length, choice % 2 ? 3 : Infinity))];
    };
    const index = indices[s % indices.length];
    const column = (choice: number): Value => columns[choice % columns.length];
    function predictor(): Value {
      const other = indices[(s >> 2) % indices.length];
      const pairs = [
        [column(p), pick(q, SCALAR)],
        [column(q), pick(r, SCALAR)],
        [column(r), gather(pick(p, index.to), index)],
        [column(p >> 2), gather(pick(q, other.to), other)],
      ].slice(0, 2 + (r % 3));
      const numbers = along(rows, (row) => boundedTotal(pairs.map(([a, b]) => bounded.mul(at(a, row), at(b, row)))));
      return { node: g.dot(pairs.map(([a, b]) => [a.node, b.node])), axis: rows, numbers };
    }
    const first = pick(p);
    switch (kind) {
      case "gather":
        return gather(pick(p, index.to), index);
      case "scatter":
        return scatter(pick(p, rows, SCALAR), index);
      case "sum":
        return sum(first, first.axis === SCALAR ? rows : first.axis);
      case "predictor":
        return predictor();
      case "weightedScatter":
        return scatter(elementWise("mul", column(q >> 2), predictor()), indices[(s >> 4) % indices.length]);
      case "squares": {
        const residual = elementWise("sub", columns[3], predictor());
        return sum(elementWise("mul", column(q >> 2), elementWise("mul", residual, residual)), rows);
      }
      case "countTerms": {
        const short = elementWise("logRising", r % 2 ? pick(q, SCALAR) : gather(pick(q, index.to), index), counts);
        return sum(elementWise("sub", elementWise("mul", column(r >> 1), short), pick(p, rows)), rows);
      }
      default: {
        // A scalar goes with any axis, so that comparisons of scalars come to choose among rows.
        const second = first.axis === SCALAR ? pick(q) : pick(q, first.axis, SCALAR);
        const axis = first.axis === SCALAR ? second.axis : first.axis;
        return elementWise(kind, first, second, axis === SCALAR ? pick(r) : pick(r, axis, SCALAR));
      }
    }
  }

  for (const { kind, picks } of steps) {
    const value = take(kind, picks);
    if (value.numbers.every(isTame)) pool.push(value);
  }
  const outputs = pool.slice(leaves - 1);
  return {
    g,
    inputs,
    vectors: { position: Float64Array.from(entries.position), reference: Float64Array.from(entries.reference) },
    program: { name: "values", outputs: outputs.map(({ axis, node }) => ({ axis, node })) },
    expected: outputs.flatMap(({ numbers }) => numbers),
  };
}

export function expectValues(actual: ArrayLike<number>, { expected }: RandomGraph, precision: "single" | "double") {
  const scale = precision === "single" ? 1 : TO_DOUBLE;
  expectWithin(
    actual,
    expected.map(({ value }) => value),
    (_, position) => scale * expected[position].slack,
  );
}

export const kernelsOf = ({ g, program, inputs }: RandomGraph): Kernels =>
  fuse(expandToPrimitives(g, [program]), inputs);
