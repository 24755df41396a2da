// Finds the mistakes in a scenario before anything is fitted.
import { InputError, refuse } from "../../core/problem.ts";
import { lineageOf, responseColumn } from "../../data/lineage.ts";
import { RepeatedRow } from "../../data/panel/place-rows.ts";
import { feedsBack } from "../prediction/feedback.ts";
import { inputsOf, sourcesOf } from "./inputs.ts";
import { drawsFor, modelIn } from "./project.ts";
import { type Task, worldsOf } from "./worlds.ts";

function refuseShockOfResponse({ spec, scenario, entry }: Task): void {
  const response = responseColumn(spec, entry.formula) as string;
  for (const { name, expression } of scenario.set) {
    const own = { kind: "name", name: name.value, span: name.span } as const;
    if (![own, expression].some((one) => lineageOf(one, spec.derive).fileColumns.includes(response))) continue;
    refuse(
      name.span,
      `This shock involves ${response}, which the model ${entry.name.value} predicts.`,
      "Shock what drives it, or choose other models with the scenario's key models.",
    );
  }
}

function checkTask(task: Task): void {
  const { spec, scenario, entry, table } = task;
  refuseShockOfResponse(task);
  try {
    const worlds = worldsOf(task);
    drawsFor(task, worlds);
    inputsOf(task, worlds, () => {});
    if (!feedsBack(spec, entry, table)) for (const { scenario } of worlds.pairs) modelIn(task, scenario);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { place, message, fix } = error.problem;
    const isStacked = error instanceof RepeatedRow && !scenario.climateModel;
    refuse(
      place,
      `${message} This is for the model ${entry.name.value} in the scenario ${scenario.name.value}.`,
      isStacked ? "If the table holds several climate models, name their column, as in climate_model: gcm." : fix,
    );
  }
}

/** `tasks` are those of one scenario. */
export function checkScenario(tasks: readonly Task[]): void {
  tasks.forEach(checkTask);
  const [{ scenario }] = tasks;
  // A run of one model cannot tell what the others depend on.
  if (tasks.length < new Set(scenario.models).size) return;
  const sources = tasks.map(sourcesOf);
  const idle = scenario.set.find(({ name }) => !sources.some((names) => names.has(name.value)));
  if (idle) {
    refuse(
      idle.name.span,
      `No model of this scenario depends on ${idle.name.value}.`,
      "Shock a column that a formula reads, or one that such a column is derived from.",
    );
  }
}
