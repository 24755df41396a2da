// The checks and the comparison in brief, for the terminal.
import { rejects } from "../analysis/checks/checks.ts";
import type { ElpdComparison } from "../analysis/comparison/elpd.ts";
import type { Fit } from "../analysis/fit.ts";
import { listedBriefly } from "./check-meanings.ts";
import { elpdMeaning } from "./elpd-text.ts";
import { counted, formatEstimate, formatToPlace } from "./format.ts";

export function checkLines({ checks }: Fit): string[] {
  if (!checks) return [];
  const { tests, refitted, sensitivity = [], normalisationFault } = checks;
  const rejected = tests.filter(rejects).map(({ name }) => name);
  const sensitive = sensitivity.filter(({ diagnosis }) => diagnosis).map(({ name }) => name);
  const lines = [
    refitted &&
      `elpd_loo_refit: ${formatEstimate(refitted.elpd, refitted.elpdSe)}, with ${counted(refitted.rows.length, "row")} refitted`,
    normalisationFault,
    tests.length > 0 &&
      (rejected.length === 0
        ? `Assumptions: none of ${tests.length} residual tests rejects the model.`
        : `Assumptions: ${rejected.length} of ${tests.length} residual tests ${rejected.length === 1 ? "rejects" : "reject"} the model (${rejected.join(", ")}).`),
    sensitive.length > 0 && `Sensitive to the priors: ${listedBriefly(sensitive)}.`,
  ];
  return lines.flatMap((line) => (line ? [`  ${line}`] : []));
}

export function comparisonLines({ rankings, refusals }: ElpdComparison): string[] {
  return [
    ...rankings.flatMap((ranking) => [
      "",
      `ELPD: ${elpdMeaning(ranking)}`,
      ...ranking.scores.slice(1).map(({ model, difference, differenceSe, adjustment }) => {
        const note = adjustment ? ` (${adjustment === "jacobian" ? "with the Jacobian" : "on unit bins"})` : "";
        return `  ${model}: ${formatToPlace(difference, -1)}, SE ${formatToPlace(differenceSe, -1)}${note}`;
      }),
    ]),
    ...refusals.flatMap(({ finding, advice }) => ["", `ELPD: ${finding}`, `  ${advice}`]),
  ];
}
