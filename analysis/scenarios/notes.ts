// What a reader must be told about a scenario, and about one model's projection under it.
import { withCommas } from "../../core/digits.ts";
import { callsAny } from "../../data/expressions/scope.ts";
import { lineageOf } from "../../data/lineage.ts";
import { printExpression, printName } from "../../grammar/print.ts";
import type { ScenarioSpec } from "../../grammar/sections/scenarios.ts";
import type { Estimated } from "../fit.ts";
import { sourcesOf } from "./inputs.ts";
import { isExtrapolated, type Projection } from "./scenario.ts";
import type { Totals } from "./totals.ts";
import type { Member, Task } from "./worlds.ts";

const MOST_LISTED = 8;

function someOf(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${withCommas(more)} more` : "");
}

export function describeScenario({ set, filter, baseline, tables }: ScenarioSpec, members: readonly Member[]): string {
  const source =
    members.length > 1
      ? `the rows of ${members.length} climate models (${someOf(members.map(({ name }) => name))})`
      : members.length > 0
        ? `the rows of ${tables[0].path.value.split(/[\\/]/).at(-1)}`
        : "the fitted rows";
  const where = filter ? ` where ${printExpression(filter)}` : baseline ? " outside the baseline" : "";
  const shocks = set.map(({ name, expression }) => `${printName(name.value)} set to ${printExpression(expression)}`);
  const shock = shocks.length > 0 ? `, with ${shocks.join(" and ")}` : "";
  const owner = members.length > 1 ? "each climate model's own rows" : "the rows";
  const other = baseline
    ? `${owner} where ${printExpression(baseline)}, scaled to as many rows`
    : shock
      ? "the same rows without the shock"
      : "the fitted rows, scaled to as many rows";
  return `The scenario is ${source}${where}${shock}. Its baseline is ${other}.`;
}

interface Facts {
  readonly fit: Estimated;
  /** One for each climate model. */
  readonly runs: readonly { readonly baseline: Totals; readonly scenario: Totals }[];
  readonly sizes: ReadonlyMap<number, number>;
  readonly leftOut: readonly string[];
  readonly isStepped: boolean;
  readonly holdsChance: boolean;
  readonly hasFewerDraws: boolean;
}

const short = (value: number): string => String(Number(value.toPrecision(3))).replace(/^-/, "−");

function unpredicted(runs: Facts["runs"]): string[] {
  return (["scenario", "baseline"] as const).flatMap((world) => {
    const counts = new Map<string, number>();
    for (const totals of new Set(runs.map((run) => run[world]))) {
      for (const [reason, count] of totals.reasons) counts.set(reason, (counts.get(reason) ?? 0) + count);
    }
    return [...counts].map(
      ([reason, count]) =>
        `The ${world} leaves out ${withCommas(count)} ${count === 1 ? "row" : "rows"}, because ${reason}.`,
    );
  });
}

function extrapolation(inputs: Projection["inputs"]): string | undefined {
  const span = (range: readonly number[]): string => range.map(short).join(" to ");
  const columns = Object.entries(inputs)
    .filter(([, input]) => isExtrapolated(input))
    .map(
      ([name, { share_outside, scenario_range, fitted_range }]) =>
        `${name} in ${short(100 * share_outside)}% of the rows (${span(scenario_range)}, against ${span(fitted_range)})`,
    );
  if (columns.length === 0) return undefined;
  return `The scenario leaves the fitted range of ${someOf(columns)}. There the projection rests on the form of the model, and not on data.`;
}

/** The total of the baseline is well known, so draws this many times above it are an artefact of the normal approximation. */
const WIDEST_BASELINE = 5;
const CHANGES_SCALE = /^(?:log|log1p|log2|log10|sqrt|asinh|logit|scale)$/;

export function notesOn(task: Task, projection: Omit<Projection, "notes">, facts: Facts): string[] {
  const { spec, scenario, entry, members } = task;
  const { total, units, inputs, response, by, draws } = projection;
  const { fit, runs, sizes, leftOut, isStepped, holdsChance, hasFewerDraws } = facts;
  const { estimate } = total.expected.change;
  const sources = sourcesOf(task);
  const { definitions } = lineageOf(entry.formula.response, spec.derive);
  const isRescaled = [entry.formula.response, ...definitions.map(({ expression }) => expression)].some((expression) =>
    callsAny(expression, (name) => CHANGES_SCALE.test(name)),
  );
  const notes = [
    fit.verdict.severity === "failure" && "The fit failed its checks, so do not rely on this projection.",
    ...scenario.set.map(({ name }) => !sources.has(name.value) && `This model does not depend on ${name.value}.`),
    extrapolation(inputs),
    !Number.isFinite(estimate) &&
      "The expected value is not finite in some draws, as under a heavy tail or far outside the fitted range.",
    [total, ...Object.values(units)].some(({ expected }) => expected.change.mean !== undefined) &&
      "A few extreme draws carry a mean outside its interval, and the median is given in its place. They also rule the split of the variance, so rely on the intervals.",
    fit.kind === "ml" &&
      total.expected.percent &&
      total.expected.baseline.upper > WIDEST_BASELINE * total.expected.baseline.estimate &&
      "Some effects are too poorly determined for maximum likelihood's intervals, so do not rely on these. Pool the effects under HMC, or use fewer.",
    isRescaled && `These are totals of ${response}, on its own scale, and not of the quantity behind it.`,
    members.length > 0 &&
      !scenario.baseline &&
      scenario.set.length === 0 &&
      "Against the fitted rows, the change includes any bias of the table's climate. A baseline from the table's own past takes that out.",
    ...unpredicted(runs),
    leftOut.length > 0 &&
      `Left out for lack of predicted rows in the scenario or its baseline: ${by} ${someOf(leftOut)}.`,
    [...sizes].some(([group, rows]) => runs.some(({ scenario }) => scenario.groups[group]?.rows !== rows)) &&
      "The climate models differ in their number of rows, so each is scaled to their average.",
    holdsChance &&
      `Expected values here depend on ${isStepped ? "the simulated earlier responses" : "the effects drawn for new periods or units"}, so their intervals hold some of the noise. The split of the variance counts it as noise.`,
    hasFewerDraws && `So many groups leave room for only ${withCommas(draws)} draws.`,
  ];
  return notes.filter((note) => typeof note === "string");
}
