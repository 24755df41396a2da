// What the levels of an index determine: columns that are constant within them, and coarser indices.
import type { Index } from "./node.ts";

/** The value at each level, if `values` never changes within one. */
export function valuesByLevel(values: ArrayLike<number>, index: Index): Float64Array | undefined {
  const byLevel = new Float64Array(index.to.size).fill(Number.NaN);
  for (let position = 0; position < values.length; position++) {
    const level = index.values[position];
    if (Number.isNaN(byLevel[level])) byLevel[level] = values[position];
    else if (byLevel[level] !== values[position]) return undefined;
  }
  // A level with no positions must not spread NaN into sums over the levels.
  return byLevel.map((value) => value || 0);
}

// Nodes are shared by the identity of their index, so each pair must always give the same object.
const nestings = new WeakMap<Index, Map<Index, Index | undefined>>();

/** The parent level of each child level, if `child` is nested in `parent`. An index is nested in itself. */
export function nesting(child: Index, parent: Index): Index | undefined {
  const known = nestings.get(child) ?? new Map<Index, Index | undefined>();
  nestings.set(child, known);
  if (!known.has(parent)) {
    const parents = valuesByLevel(parent.values, child);
    known.set(parent, parents && { from: child.to, to: parent.to, values: Int32Array.from(parents) });
  }
  return known.get(parent);
}

/** Numbers the distinct tuples of the columns in order of appearance, unless there are more than `most`. */
export function distinctTuples(
  columns: readonly ArrayLike<number>[],
  length: number,
  most: number,
): { codes: Int32Array; firsts: number[] } | undefined {
  const codes = new Int32Array(length);
  let firsts = [0];
  for (const column of columns) {
    const refined = firsts.map(() => new Map<number, number>());
    firsts = [];
    for (let position = 0; position < length; position++) {
      const byValue = refined[codes[position]];
      let code = byValue.get(column[position]);
      if (code === undefined) {
        code = firsts.push(position) - 1;
        if (code >= most) return undefined;
        byValue.set(column[position], code);
      }
      codes[position] = code;
    }
  }
  return { codes, firsts };
}
