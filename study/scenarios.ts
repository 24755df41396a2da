// Opens the tables of a spec's scenarios, checks them, and later projects each fit.
import { deserialize, serialize } from "node:v8";
import type { Fit } from "../analysis/fit.ts";
import { checkScenario } from "../analysis/scenarios/check.ts";
import { describeScenario } from "../analysis/scenarios/notes.ts";
import { project } from "../analysis/scenarios/project.ts";
import { NO_ADAPTATION, type Projection, type Scenario, type Scenarios } from "../analysis/scenarios/scenario.ts";
import { type Member, membersOf, type ScenarioPlan, type Task } from "../analysis/scenarios/worlds.ts";
import { openTable } from "../data/read-table.ts";
import type { Session } from "./session.ts";

export async function planScenarios(
  { spec, file, whole, table, readFile }: Pick<Session, "file" | "spec" | "whole" | "table" | "readFile">,
  models: readonly Pick<Task, "entry" | "model">[],
): Promise<ScenarioPlan[]> {
  const plans: ScenarioPlan[] = [];
  for (const scenario of spec.scenarios) {
    const chosen = models.filter(({ model }) => scenario.models.includes(model.name));
    if (chosen.length === 0) continue;
    const files = [file.bytes];
    const members: Member[] = [];
    for (const { name, path: typed } of scenario.tables) {
      const { path, bytes } = readFile(typed, "table");
      files.push(bytes);
      members.push(...membersOf(scenario, await openTable(path, bytes), name));
    }
    const tasks = chosen.map(({ entry, model }) => ({ spec, scenario, entry, model, whole, table, members }));
    checkScenario(tasks);
    plans.push({ tasks, files });
  }
  return plans;
}

const MILLISECONDS_BETWEEN_REPORTS = 100;

/** The work is on this thread, where no timer can fire. */
function reporterFor(model: string, phase: string, onProgress: Session["onProgress"]) {
  let due = 0;
  return (done: number, total: number): void => {
    if (performance.now() < due) return;
    due = performance.now() + MILLISECONDS_BETWEEN_REPORTS;
    onProgress?.({ model, phase, done, total });
  };
}

type Attempt = <T>(part: string, work: () => Promise<T>) => Promise<T | undefined>;

export async function runScenarios(session: Session, fits: readonly Fit[], attempt: Attempt): Promise<Scenarios> {
  const results: [string, Scenario][] = [];
  for (const { tasks, files } of session.scenarioPlans) {
    const [{ spec, scenario, members }] = tasks;
    const projected: [string, Projection][] = [];
    const declined: [string, string][] = [];
    for (const task of tasks) {
      const { name } = task.model;
      const fit = fits.find(({ model }) => model.name === name);
      if (!fit) continue;
      const { model: _, ...estimated } = fit;
      const inputs = [
        scenario,
        task.entry,
        spec.panel,
        spec.filter,
        spec.derive,
        spec.families,
        files,
        { ...estimated, seconds: 0 },
      ];
      const onProgress = reporterFor(name, `scenario ${scenario.name.value}`, session.onProgress);
      // As bytes, because the cache would refuse some labels as the keys of an object.
      const work = async () => serialize(project(task, estimated, session.seed, onProgress));
      const bytes = await attempt(`The scenario ${scenario.name.value} of ${name}`, () =>
        session.remember("scenario", inputs, work),
      );
      const outcome: Projection | string | undefined = bytes && deserialize(bytes);
      if (typeof outcome === "string") declined.push([name, outcome]);
      else if (outcome) projected.push([name, outcome]);
    }
    results.push([
      scenario.name.value,
      {
        description: describeScenario(scenario, members),
        assumption: NO_ADAPTATION,
        models: Object.fromEntries(projected),
        not_projected: Object.fromEntries(declined),
      },
    ]);
  }
  return Object.fromEntries(results);
}
