// A study's scenarios as lines for the terminal.
import { projectionSentences, type Scenarios } from "../index.ts";

export function summariseScenarios(scenarios: Scenarios = {}): string[] {
  return Object.entries(scenarios).flatMap(([name, { description, assumption, models, not_projected }]) => [
    "",
    `Scenario ${name}`,
    `  ${description}`,
    ...Object.entries(models).flatMap(([model, projection]) => [
      `  Under ${model}`,
      ...[...projectionSentences(projection), ...projection.notes.map((note) => `Note: ${note}`)].map(
        (line) => `    ${line}`,
      ),
    ]),
    ...Object.entries(not_projected).map(([model, reason]) => `  Under ${model}: not projected. ${reason}`),
    `  ${assumption}`,
  ]);
}
