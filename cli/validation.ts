// A validation as lines for the terminal.
import {
  byScheme,
  counted,
  formatScore,
  type Metric,
  type ScoreTable,
  scoreTables,
  shortfallsOf,
  type Validation,
} from "../index.ts";
import { parameterLines } from "./table.ts";

const COLUMNS: readonly (readonly [heading: string, metric: Metric])[] = [
  ["Log score", "log_score"],
  ["CRPS", "crps"],
  ["95% coverage", "coverage_95"],
  ["r2", "r2"],
  ["RMSE", "rmse"],
];

export function summariseValidation({ runs, subsetFits }: Validation): string[] {
  const hasSubsets = subsetFits.length > 0;
  const failed = subsetFits.filter(({ failure }) => failure);
  return [
    ...(hasSubsets ? ["", `Subsets: ${counted(subsetFits.length, "fit")}, with their estimates in results.json`] : []),
    ...failed.map(({ model, subset, failure }) => `  ${model} (${subset}) FAILED. ${failure}`),
    ...byScheme(runs).flatMap(([title, own]) => [
      "",
      `Validation: ${title}`,
      ...scoreTables(own).flatMap((table) => linesOf(table, hasSubsets)),
      ...own.flatMap((run) => shortfallsOf(run, hasSubsets)).map((text) => `  Note: ${text}`),
    ]),
  ];
}

function linesOf({ runs: [{ response, scheme }], subsets }: ScoreTable, hasSubsets: boolean): string[] {
  const rows = subsets.flatMap((subset) =>
    subset.rows.map(({ name, scores }) => [
      hasSubsets ? `${subset.name}: ${name}` : name,
      ...COLUMNS.map(([, metric]) =>
        formatScore(metric, scores[metric], scheme === "splits")
          .join(" ")
          .trim(),
      ),
    ]),
  );
  return [
    `  Forecasts of ${response}`,
    ...parameterLines(
      COLUMNS.map(([heading]) => heading),
      rows,
      rows.length,
    ),
  ];
}
