// How a scenario moves the columns that a model reads, and how far it takes them from what the model has seen.
import { expressionsOf } from "../../compiler/model/build.ts";
import type { Table } from "../../core/table.ts";
import { takeRows } from "../../data/columns.ts";
import { evaluateUnchecked } from "../../data/evaluate.ts";
import { asNumbers } from "../../data/expressions/scope.ts";
import { lineageOf, responseColumn } from "../../data/lineage.ts";
import { type NameNode, namesIn } from "../../grammar/walk.ts";
import { blocksOf } from "../prediction/draw-source.ts";
import type { Input } from "./scenario.ts";
import type { Task, World, Worlds } from "./worlds.ts";

function columnsRead({ spec, entry, table }: Task): NameNode[] {
  const names = expressionsOf(entry, table, spec.families).flatMap(namesIn);
  return [...new Map(names.map((node) => [node.name, node])).values()].filter(({ name }) => table.columns.has(name));
}

/** The names of all columns, of the file or of `derive`, on which the model's terms depend. */
export function sourcesOf(task: Task): Set<string> {
  const lineages = columnsRead(task).map((node) => lineageOf(node, task.spec.derive));
  return new Set(
    lineages.flatMap(({ definitions, fileColumns }) => [...definitions.map(({ name }) => name.value), ...fileColumns]),
  );
}

type Rows = Pick<World, "replayed" | "rows">;

function tally(columns: readonly Float64Array[], [low, high]: readonly [number, number] = [-Infinity, Infinity]) {
  let [count, sum, outside, least, greatest] = [0, 0, 0, Infinity, -Infinity];
  for (const values of columns) {
    for (const value of values) {
      if (Number.isNaN(value)) continue;
      count++;
      sum += value;
      if (value < low || value > high) outside++;
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
  }
  return { mean: sum / count, range: [least, greatest] as const, shareOutside: outside / count };
}

/** The numeric columns, apart from groups and from what depends on the response. A table that lacks one is refused. */
export function inputsOf(
  task: Task,
  { pairs, fitted }: Worlds,
  onWarning: (note: string) => void,
): Record<string, Input> {
  const { spec, entry, model } = task;
  const response = responseColumn(spec, entry.formula);
  const groups = new Set(blocksOf(model).flatMap(({ grouping }) => grouping.name.split(":")));
  const tableOf = ({ replayed, rows }: Rows) => takeRows(replayed.table, rows);
  const [fittedTable, baselines, scenarios] = [
    tableOf(fitted),
    pairs.map(({ baseline }) => tableOf(baseline)),
    pairs.map(({ scenario }) => tableOf(scenario)),
  ];
  const inputs = columnsRead(task).flatMap((node): [string, Input][] => {
    if (groups.has(node.name) || lineageOf(node, spec.derive).fileColumns.some((name) => name === response)) return [];
    const seen = evaluateUnchecked(node, fittedTable, { isKey: true });
    if (seen.kind === "text") return [];
    const valuesIn = (table: Table) => asNumbers(evaluateUnchecked(node, table, { onWarning }), node).values;
    const { range } = tally([seen.values]);
    const moved = tally(scenarios.map(valuesIn), range);
    const input = {
      baseline: tally(baselines.map(valuesIn)).mean,
      scenario: moved.mean,
      fitted_range: range,
      scenario_range: moved.range,
      share_outside: moved.shareOutside,
    };
    return [[node.name, input]];
  });
  return Object.fromEntries(inputs);
}
