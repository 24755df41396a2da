// The columns that an exact model reads, for fitted and new rows alike.
import type { Model } from "../model/model.ts";

export interface GpColumn {
  readonly label: string;
  readonly values: Float64Array;
}

export interface GpRows {
  readonly count: number;
  /** Each process's standardised inputs. Then, for each block, a number for each row's label, and its slopes' columns. */
  readonly inputs: readonly GpColumn[];
  /** The centred columns of the mean. */
  readonly design: readonly GpColumn[];
  readonly offset?: Float64Array;
}

/** 52 bits of two FNV-style hashes, so that a level matches by its label in any table. */
function numberFor(label: string): number {
  let [low, high] = [0x811c9dc5, 0x9747b28c];
  for (let at = 0; at < label.length; at++) {
    low = Math.imul(low ^ label.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ label.charCodeAt(at), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

export function rowsOf({ predictors: [{ gps, blocks, intercept, slopes, offset }], rows: { count } }: Model): GpRows {
  const columnOf = ({ label, values }: GpColumn): GpColumn => ({ label, values });
  const groups = blocks.flatMap(({ grouping: { name, levels, index }, effects }) => {
    const numbers = levels.map(numberFor);
    const labels = { label: `(${name})`, values: Float64Array.from(index, (level) => numbers[level]) };
    return [labels, ...effects.filter(({ term }) => term).map(columnOf)];
  });
  return {
    count,
    inputs: [...gps.flatMap(({ inputs }) => inputs.map(columnOf)), ...groups],
    design: [
      ...(intercept ? [{ label: "(Intercept)", values: new Float64Array(count).fill(1) }] : []),
      ...slopes.map(({ label, values, centre }) => ({ label, values: values.map((value) => value - centre) })),
    ],
    offset: offset?.values,
  };
}

/** A row may be taken more than once. */
export function takeGpRows({ inputs, design, offset }: GpRows, positions: Int32Array): GpRows {
  const take = (values: Float64Array): Float64Array => Float64Array.from(positions, (row) => values[row]);
  const takeAll = (columns: readonly GpColumn[]) =>
    columns.map(({ label, values }) => ({ label, values: take(values) }));
  return { count: positions.length, inputs: takeAll(inputs), design: takeAll(design), offset: offset && take(offset) };
}
