// Summaries of groups of rows: those that a fit learns once, and those of a period, which follow the rows at hand.
import { periodLabel } from "../../core/panel.ts";
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import { describeRow } from "../columns.ts";
import { crossGroups, type GroupIndex, indexRows, tuplesOf } from "../groups.ts";
import { inheritFaults } from "./faults.ts";
import { keyOf } from "./keys.ts";
import type { Numbers, Scope } from "./scope.ts";
import { STANDING } from "./setting.ts";

export interface Summariser {
  /** The values to summarise, and which rows may count at all. */
  read(evaluate: Scope["evaluate"]): { x: Numbers; eligible?: Float64Array };
  /** From a group's present values. `row` is one of its rows, for a message. */
  summarise(values: number[], row: number): readonly number[] | Fault;
  /** Whether rows that the filter leaves out count as much as those that it keeps. */
  readonly ignoresFilter?: boolean;
}

export interface Summaries {
  readonly index: Int32Array;
  readonly keys: readonly UncheckedColumn[];
  readonly results: readonly (readonly number[] | Fault)[];
  /** While fitting, the values of the groups that have fitted rows. */
  readonly members?: ReadonlyMap<number, readonly number[]>;
}

const NEVER = 255;

/** The standing that counts, for each standing that a row may have. */
const RANKS = {
  asTheyAre: Uint8Array.of(STANDING.fitted, STANDING.heldOut, STANDING.filtered, STANDING.outside),
  beforeFilter: Uint8Array.of(STANDING.fitted, STANDING.heldOut, STANDING.fitted, STANDING.fitted),
  acrossFolds: Uint8Array.of(STANDING.fitted, STANDING.fitted, STANDING.filtered, STANDING.outside),
};

function firstRows({ index, count }: GroupIndex): Int32Array {
  const rows = new Int32Array(count);
  for (let row = index.length - 1; row >= 0; row--) if (index[row] >= 0) rows[index[row]] = row;
  return rows;
}

function summariseGroups(
  groups: GroupIndex,
  { standing, givenRows = Infinity }: Scope,
  evaluate: Scope["evaluate"],
  summariser: Summariser,
  ranks: Uint8Array,
) {
  const { index, count } = groups;
  const { x, eligible } = summariser.read(evaluate);
  const rankAt = (row: number): number => {
    // The fit remembers only some columns, and a row without its value must not displace those that have one.
    if ((eligible && !eligible[row]) || (row >= givenRows && Number.isNaN(x.values[row]))) return NEVER;
    return standing ? ranks[standing[row]] : STANDING.fitted;
  };
  const best = new Uint8Array(count).fill(NEVER);
  for (let row = 0; row < index.length; row++) {
    if (index[row] >= 0) best[index[row]] = Math.min(best[index[row]], rankAt(row));
  }
  const members = Array.from({ length: count }, (): number[] => []);
  const faults = new Map<number, Fault>();
  const examples = firstRows(groups);
  for (let row = index.length - 1; row >= 0; row--) {
    const group = index[row];
    if (group >= 0 && best[group] !== NEVER && rankAt(row) === best[group]) examples[group] = row;
  }
  for (let row = 0; row < index.length; row++) {
    const group = index[row];
    if (group < 0 || best[group] === NEVER || rankAt(row) !== best[group]) continue;
    const fault = x.faults?.[row];
    if (fault && !faults.has(group)) faults.set(group, fault);
    if (!Number.isNaN(x.values[row])) members[group].push(x.values[row]);
  }
  const results = members.map((values, group) => faults.get(group) ?? summariser.summarise(values, examples[group]));
  const fitted = new Map([...members.entries()].filter(([group]) => best[group] === STANDING.fitted));
  return { results, best, fitted };
}

const indexByKeys = (keys: readonly UncheckedColumn[], { table }: Scope): GroupIndex =>
  keys.length > 0 ? indexRows(keys) : { index: new Int32Array(table.rowCount), count: 1 };

const labelsOf = (groups: GroupIndex, keys: readonly UncheckedColumn[]): string[] =>
  tuplesOf(groups, keys).map((tuple) => JSON.stringify(tuple));

const encodingKey = (call: Call, { prefix = "" }: Scope): string => prefix + printExpression(call);

function newGroupFault(call: Call, scope: Scope, row: number): Fault {
  return () => ({
    message: `${printExpression(call)} was not learned for the group of ${describeRow(scope.table, row)}, and working it out would use the outcomes that are to be predicted.`,
    fix: "Predict only the fitted groups, or give the groups a pooled term such as (1 | g) in its place.",
    place: call.span,
  });
}

/** Learned while fitting and then replayed. A group that the fit never had is summarised from the unshocked rows at hand. */
export function learnedSummaries(
  call: Call,
  scope: Scope,
  keys: readonly UncheckedColumn[],
  summariser: Summariser,
): Summaries {
  const groups = indexByKeys(keys, scope);
  const { encodings } = scope;
  const key = encodingKey(call, scope);
  const ranks = summariser.ignoresFilter ? RANKS.beforeFilter : RANKS.asTheyAre;
  const summarise = () => summariseGroups(groups, scope, scope.unshocked ?? scope.evaluate, summariser, ranks);

  if (!encodings?.isReplay) {
    const { results, best, fitted } = summarise();
    encodings?.learn(key, () => {
      const labels = labelsOf(groups, keys);
      const stored = (result: Summaries["results"][number]) => (typeof result === "function" ? [] : result);
      return new Map([...fitted.keys()].map((group) => [labels[group], stored(results[group])]));
    });
    if (best.includes(STANDING.heldOut)) scope.remember?.(call);
    return { index: groups.index, keys, results, members: fitted };
  }

  const stored = encodings.recall<ReadonlyMap<string, readonly number[]>>(key);
  const known = labelsOf(groups, keys).map((label) => stored?.get(label));
  let fresh: Summaries["results"] = [];
  if (known.includes(undefined)) {
    fresh = scope.readsResponse?.(call)
      ? Array.from(firstRows(groups), (row) => newGroupFault(call, scope, row))
      : summarise().results;
  }
  return { index: groups.index, keys, results: known.map((result, group) => result ?? fresh[group]) };
}

/** Which keys tell the period between them, as `month_year` does, or `year` with `month`. Undefined if they do not. */
function findPeriodKeys(
  by: readonly Expression[],
  keys: readonly UncheckedColumn[],
  scope: Scope,
): boolean[] | undefined {
  const { panel } = scope.table;
  if (!panel || by.length === 0) return undefined;
  const periods = indexRows([{ kind: "number", values: Float64Array.from(panel.time) }]);
  const isOfPeriod = keys.map((key, at) => {
    if (printExpression(by[at]) === panel.timeName) return true;
    const levels = indexRows([key]);
    return levels.count > 1 && crossGroups(periods, levels).count === periods.count;
  });
  const together = keys.filter((_, at) => isOfPeriod[at]);
  return together.length > 0 && indexRows(together).count === periods.count ? isOfPeriod : undefined;
}

/** How many rows each group has of the units that the fit had. */
function countFittedUnits({ index, count }: GroupIndex, { standing }: Scope, worst: number): Int32Array {
  const sizes = new Int32Array(count);
  for (let row = 0; row < index.length; row++)
    if (index[row] >= 0 && !(standing && standing[row] > worst)) sizes[index[row]]++;
  return sizes;
}

function periodSummaries(
  call: Call,
  scope: Scope,
  keys: readonly UncheckedColumn[],
  summariser: Summariser,
  growsWithRows: boolean,
): Summaries {
  const { encodings, copy, table, standing } = scope;
  const { time, scale } = table.panel as NonNullable<typeof table.panel>;
  const within = copy ? [time, copy] : [time];
  const groups = indexRows([
    ...within.map((key) => ({ kind: "number" as const, values: Float64Array.from(key) })),
    ...keys,
  ]);
  const { results, fitted } = summariseGroups(groups, scope, scope.evaluate, summariser, RANKS.acrossFolds);
  const labels = labelsOf(groups, keys);
  const sizes = countFittedUnits(groups, scope, STANDING.heldOut);
  const key = `fewest rows of ${encodingKey(call, scope)}`;

  if (!encodings?.isReplay) {
    scope.remember?.(call);
    encodings?.learn(key, () => {
      const fewest = new Map<string, number>();
      for (const group of fitted.keys())
        fewest.set(labels[group], Math.min(fewest.get(labels[group]) ?? Infinity, sizes[group]));
      return fewest;
    });
    return { index: groups.index, keys, results, members: fitted };
  }

  const fewest = encodings.recall<ReadonlyMap<string, number>>(key);
  const filtered = countFittedUnits(groups, scope, STANDING.filtered);
  const examples = firstRows(groups);
  let hasWarned = false;
  const checked = results.map((result, group) => {
    const [row, needed] = [examples[group], fewest?.get(labels[group]) ?? 0];
    const isAsFitted = sizes[group] === 0 && filtered[group] > 0;
    if (!standing || isAsFitted || sizes[group] >= needed || row >= (scope.givenRows ?? Infinity)) return result;
    const message = `${printExpression(call)} covered at least ${needed} units in each fitted period, but ${table.origin.file} has ${sizes[group]} of them in ${periodLabel(scale, time[row])}.`;
    const fix = "Give a row for every fitted unit in each new period.";
    if (growsWithRows) return () => ({ message, fix, place: call.span });
    if (!hasWarned) scope.warn(`${message} It is taken over the rows that are there. ${fix}`);
    hasWarned = true;
    return result;
  });
  return { index: groups.index, keys, results: checked };
}

/** `growsWithRows` marks a sum or a count, which over fewer units is another quantity. */
export function summariesBy(
  call: Call,
  scope: Scope,
  by: readonly Expression[],
  summariser: Summariser,
  growsWithRows: boolean,
): Summaries {
  const { encodings } = scope;
  const read: UncheckedColumn[] = [];
  const keyAt = (at: number) => (read[at] ??= keyOf(by[at], scope));
  const allKeys = () => by.map((_, at) => keyAt(at));
  const key = `period keys of ${encodingKey(call, scope)}`;
  const find = () => findPeriodKeys(by, allKeys(), scope) ?? [];
  const isOfPeriod = (encodings?.isReplay ? encodings.recall<boolean[]>(key) : encodings?.learn(key, find)) ?? find();
  if (isOfPeriod.length === 0) return learnedSummaries(call, scope, allKeys(), summariser);
  const others = by.flatMap((_, at) => (isOfPeriod[at] ? [] : [keyAt(at)]));
  return periodSummaries(call, scope, others, summariser, growsWithRows);
}

/** Gives each row the value that `valueAt` makes of its group's summary, or else the group's fault. */
export function spreadOverRows(
  { index, keys, results }: Summaries,
  valueAt: (summary: readonly number[], row: number) => number,
  inputs: readonly UncheckedColumn[] = [],
): Numbers {
  const values = new Float64Array(index.length).fill(Number.NaN);
  let faults: (Fault | undefined)[] | undefined;
  for (let row = 0; row < index.length; row++) {
    if (index[row] < 0) continue;
    const result = results[index[row]];
    if (typeof result === "function") {
      faults ??= new Array(index.length);
      faults[row] = result;
    } else if (result.length > 0) values[row] = valueAt(result, row);
  }
  return inheritFaults<Numbers>({ kind: "number", values, faults }, [...keys, ...inputs]);
}
