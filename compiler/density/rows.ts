// Lays a model's rows out for the kernels: sorted by the widest block, with equal rows merged into one with a weight.
import type { Graph } from "../graph/graph.ts";
import type { Axis, Index, Node } from "../graph/node.ts";
import type { DesignColumn, Grouping, Model } from "../model/model.ts";

/** Weights cost a product per row, so rows are merged only when that removes a tenth of them. */
const MOST_ROWS_LEFT_BY_MERGING = 0.9;

/** The groupings in the order in which rows are sorted by them. The first one's gathers become broadcasts. */
export function groupingsByWidth(model: Model): Grouping[] {
  const widths = new Map<Grouping, number>();
  for (const { grouping, effects } of model.predictors.flatMap(({ blocks }) => blocks)) {
    widths.set(grouping, (widths.get(grouping) ?? 0) + effects.length);
  }
  return [...widths]
    .sort((a, b) => b[1] - a[1] || a[0].levels.length - b[0].levels.length)
    .map(([grouping]) => grouping);
}

/** Orders rows by the first key in which they differ. */
export function byKeys(keys: readonly ArrayLike<number>[]): (a: number, b: number) => number {
  return (a, b) => {
    for (const key of keys) if (key[a] !== key[b]) return key[a] < key[b] ? -1 : 1;
    return 0;
  };
}

function designColumnsOf({ response, data, predictors }: Model): DesignColumn[] {
  const inPredictors = predictors.flatMap(({ slopes, offset, blocks, bases }) => [
    ...slopes,
    ...bases.flatMap(({ columns }) => columns),
    ...(offset ? [offset] : []),
    ...blocks.flatMap<DesignColumn>(({ effects }) => effects),
  ]);
  return [response, ...data.values(), ...inPredictors];
}

export class RowLayout {
  readonly axis: Axis;
  /** The sum of the weights of the table's rows that each row stands for. */
  readonly weight: Node;
  private readonly g: Graph;
  private readonly order: readonly number[];
  private readonly indices = new Map<Grouping, Index>();
  private readonly columns: { values: Float64Array; centre: number; node: Node }[] = [];

  constructor(g: Graph, model: Model) {
    const groupings = groupingsByWidth(model);
    const compare = byKeys([
      ...groupings.map(({ index }) => index),
      ...designColumnsOf(model).map(({ values }) => values),
    ]);
    const sorted = Array.from({ length: model.rows.count }, (_, row) => row).sort(compare);
    const distinct: number[] = [];
    const totals: number[] = [];
    const weightOf = (row: number): number => model.weights?.values[row] ?? 1;
    sorted.forEach((row, at) => {
      if (at > 0 && compare(sorted[at - 1], row) === 0) totals[totals.length - 1] += weightOf(row);
      else totals[distinct.push(row) - 1] = weightOf(row);
    });
    const isMerged = distinct.length <= MOST_ROWS_LEFT_BY_MERGING * sorted.length;
    const weights = isMerged ? totals : model.weights && sorted.map(weightOf);

    this.g = g;
    this.order = isMerged ? distinct : sorted;
    this.axis = { name: "row", size: this.order.length };
    this.weight = weights ? g.data("weight", this.axis, new Float64Array(weights)) : g.constant(1);
    for (const grouping of groupings) {
      const values = new Int32Array(this.order.map((row) => grouping.index[row]));
      this.indices.set(grouping, {
        from: this.axis,
        to: { name: grouping.name, size: grouping.levels.length },
        values,
      });
    }
  }

  index(grouping: Grouping): Index {
    return this.indices.get(grouping) as Index;
  }

  /** Equal columns give the same node, and a column of ones gives the constant. */
  column({ label, values }: DesignColumn, centre = 0): Node {
    if (centre === 0 && values.every((value) => value === 1)) return this.g.constant(1);
    const known = this.columns.find((old) => old.centre === centre && areEqual(old.values, values));
    if (known) return known.node;
    const arranged = new Float64Array(this.axis.size);
    for (let at = 0; at < arranged.length; at++) arranged[at] = values[this.order[at]] - centre;
    const node = this.g.data(centre === 0 ? label : `${label}, centred`, this.axis, arranged);
    this.columns.push({ values, centre, node });
    return node;
  }
}

export const areEqual = (a: Float64Array, b: Float64Array): boolean =>
  a === b || a.every((value, at) => value === b[at]);
