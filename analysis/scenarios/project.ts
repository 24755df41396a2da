// Projects one fit under one scenario.
import { sum } from "d3-array";
import { listed } from "../../compiler/model/identification.ts";
import { replayModel } from "../../compiler/model/replay.ts";
import { withCommas } from "../../core/digits.ts";
import type { Panel } from "../../core/panel.ts";
import { InputError, refuse } from "../../core/problem.ts";
import { takeRows } from "../../data/columns.ts";
import { compareByCodePoint } from "../../data/labels.ts";
import { LIMITS } from "../../grammar/limits.ts";
import type { Estimated } from "../fit.ts";
import { blocksOf } from "../prediction/draw-source.ts";
import { feedsBack } from "../prediction/feedback.ts";
import { forecast } from "../prediction/forecast.ts";
import { attempt } from "../prediction/row-forecast.ts";
import { priorOnlyRows, priorOnlySlopes } from "../prior-only.ts";
import { centred, changeOf, type Runs } from "./change.ts";
import { inputsOf } from "./inputs.ts";
import { notesOn } from "./notes.ts";
import type { Projection } from "./scenario.ts";
import { addUp, scaledSum, type Totals } from "./totals.ts";
import { type Pair, type Task, type World, type Worlds, worldsOf } from "./worlds.ts";

/** Groups × climate models × draws. A few arrays of this many numbers are held at once. */
const MOST_TOTALS = 2 ** 23;
/** Of the rows. Up to this share may lie, say, in an empty cell of an interaction. */
const MOST_FROM_PRIORS = 0.01;

export function drawsFor({ scenario }: Task, { groups, pairs }: Worlds): number {
  const room = Math.floor(MOST_TOTALS / (groups.length * pairs.length));
  if (room < LIMITS.scenarioDraws.minimum) {
    refuse(
      scenario.by?.span ?? scenario.name.span,
      `This scenario would give ${withCommas(groups.length * pairs.length)} totals by group and climate model, and the limit is ${withCommas(Math.floor(MOST_TOTALS / LIMITS.scenarioDraws.minimum))}.`,
      "Add up larger groups, as in by: country, or filter the rows.",
    );
  }
  return Math.min(scenario.draws, room);
}

/** The model on a world's rows, for one that does not read its own earlier responses. */
export const modelIn = ({ spec, entry }: Task, { replayed, rows }: World) =>
  replayModel(entry, takeRows(replayed.table, rows), spec.families, { needsResponse: false });

function hasNewLevels(task: Task, fit: Estimated, world: World): boolean {
  if (fit.kind !== "bayes" || task.members.length === 0) return false;
  return blocksOf(modelIn(task, world)).some(
    ({ isFixed, effects }) => !isFixed && effects[0].levelNames.some((name) => !fit.summaries.has(name)),
  );
}

/** The largest share of a world's rows whose predictions would repeat the priors, and not the data. */
function priorOnlyShare(task: Task, worlds: readonly World[]): number {
  if (priorOnlySlopes(task.model).length === 0) return 0;
  const shares = worlds.map((world) => {
    // Where a lagged response is yet to be simulated, no row may be complete.
    const replay = attempt(() => modelIn(task, world));
    return replay instanceof InputError ? 0 : priorOnlyRows(task.model, replay).length / replay.rows.count;
  });
  return Math.max(...shares);
}

/** A simulation also passes through the periods between the fit's last and the first that is added up. */
function rowsToStep({ model }: Task, { replayed, present, rows }: World): Int32Array {
  const { time } = replayed.table.panel as Panel;
  const fittedEnd = (model.panel as Panel).time.reduce((last, period) => Math.max(last, period));
  const first = rows.reduce((first, row) => Math.min(first, time[row]), fittedEnd + 1);
  const last = rows.reduce((last, row) => Math.max(last, time[row]), -Infinity);
  return present.filter((row) => time[row] >= first && time[row] <= last);
}

interface Run {
  readonly baseline: Totals;
  readonly scenario: Totals;
}

/** The groups that every world has, each with its number of rows in the scenario. */
function commonSizes(members: readonly (readonly Run[])[], count: number): Map<number, number> {
  const sizes = new Map<number, number>();
  const all = members.flat().flatMap(({ baseline, scenario }) => [baseline, scenario]);
  for (let group = 0; group < count; group++) {
    if (!all.every(({ groups }) => groups[group])) continue;
    const rows = sum(members, ([{ scenario }]) => scenario.groups[group]?.rows);
    sizes.set(group, rows / members.length);
  }
  return sizes;
}

/** The projection, or else a sentence that says why there is none. */
export function project(
  task: Task,
  fit: Estimated,
  seed: number,
  onProgress: (done: number, total: number) => void,
): Projection | string {
  const { spec, scenario, entry, model, table } = task;
  const worlds = worldsOf(task);
  const { pairs, groups, by, isMatched } = worlds;
  const warnings = new Set(worlds.notes);
  const onNote = (note: string) => void warnings.add(note);
  const inputs = inputsOf(task, worlds, onNote);
  const draws = drawsFor(task, worlds);
  const isStepped = feedsBack(spec, entry, table);
  const holdsChance =
    isStepped ||
    pairs.some(
      (pair) => hasNewLevels(task, fit, pair.scenario) || (scenario.baseline && hasNewLevels(task, fit, pair.baseline)),
    );

  const runs = holdsChance ? [0, 1] : [0];
  const distinct = [...new Set(pairs.flatMap(({ scenario, baseline }) => [scenario, baseline]))];
  const priorShare = priorOnlyShare(task, distinct);
  if (priorShare > 0) {
    const cause = `parts terms that were collinear in the fitted rows, where only the priors set ${listed(priorOnlySlopes(model))}`;
    if (priorShare > MOST_FROM_PRIORS)
      return `It ${cause}. So the change would come from the priors, and not from data.`;
    onNote(`In a few rows the scenario ${cause}. Their change comes from the priors.`);
  }
  const rowsInAll = runs.length * sum(distinct, ({ rows }) => rows.length);
  let rowsDone = 0;
  const onRow = () => onProgress(Math.min(++rowsDone, rowsInAll), rowsInAll);

  function totalsOf(world: World, run: number, role: string, isCounted?: Uint8Array): Totals {
    const options = {
      draws,
      // A posterior's draws do not depend on the seed, which there moves only the effects of new levels.
      seed: fit.kind === "bayes" ? seed + run : seed,
      noiseKey: holdsChance ? `run ${run}` : role,
      rows: isStepped ? rowsToStep(task, world) : world.rows,
      simulatesAll: true,
      onNote,
    };
    return addUp(world, forecast({ spec, entry, fit }, world.replayed, options), onRow, isCounted);
  }

  const baselines = new Map<World, Totals[]>();
  function runOf(pair: Pair, run: number): Run {
    const known = baselines.get(pair.baseline) ?? [];
    baselines.set(pair.baseline, known);
    known[run] ??= totalsOf(pair.baseline, run, "baseline");
    const [baseline, scenario] = [known[run], totalsOf(pair.scenario, run, "scenario")];
    if (!isMatched || baseline.isPredicted.every((flag, at) => flag === scenario.isPredicted[at]))
      return { baseline, scenario };
    // A shock can make a value missing, or known. Only the rows that have one both ways are compared.
    const inBoth = baseline.isPredicted.map((flag, at) => flag & scenario.isPredicted[at]);
    return {
      baseline: { ...totalsOf(pair.baseline, run, "baseline", inBoth), reasons: baseline.reasons },
      scenario: { ...totalsOf(pair.scenario, run, "scenario", inBoth), reasons: scenario.reasons },
    };
  }

  const members = pairs.map((pair) => runs.map((run) => runOf(pair, run)));
  const firstRuns = members.map(([run]) => run);
  const sizes = commonSizes(members, groups.length);
  if (sizes.size === 0) {
    const empty = firstRuns
      .flatMap(({ scenario, baseline }) => [scenario, baseline])
      .find(({ groups }) => groups.length === 0);
    const [reason] = empty?.reasons.keys() ?? [];
    return reason
      ? `No row can be predicted, because ${reason}.`
      : `No value of ${by} has predicted rows in the scenario and in its baseline, under every climate model.`;
  }

  const needsCentring = fit.kind === "ml" && !isStepped && model.predictors[0].link !== "identity";
  function changeIn(chosen: ReadonlyMap<number, number>, among = members) {
    const summed = among.map(
      (runs): Runs =>
        runs.map((run) => ({ baseline: scaledSum(run.baseline, chosen), scenario: scaledSum(run.scenario, chosen) })),
    );
    return changeOf(needsCentring ? summed.map(centred) : summed);
  }
  const units = by === undefined ? [] : [...sizes].sort(([a], [b]) => compareByCodePoint(groups[a], groups[b]));
  const result = {
    response: model.response.label,
    draws: firstRuns[0].scenario.groups.find(Boolean)?.expected.length ?? draws,
    total: changeIn(sizes),
    by,
    units: Object.fromEntries(units.map((size) => [groups[size[0]], changeIn(new Map([size]))])),
    climate_models: Object.fromEntries(
      pairs.length > 1 ? pairs.map(({ name }, at) => [name, changeIn(sizes, [members[at]])]) : [],
    ),
    inputs,
  };
  const leftOut = groups.filter((_, group) => !sizes.has(group));
  const facts = { fit, runs: firstRuns, sizes, leftOut, isStepped, holdsChance, hasFewerDraws: draws < scenario.draws };
  return { ...result, notes: [...notesOn(task, result, facts), ...warnings] };
}
