// The terminal's table of a fit by maximum likelihood, with the facts that go under it.
import {
  describeAbsorbed,
  errorFacts,
  estimatedGroups,
  fitMeasures,
  formatMlEstimate,
  type MlEstimate,
  type MlFit,
  statisticName,
} from "../index.ts";
import { MOST_ROWS_PER_GROUP, parameterLines } from "./table.ts";

const SHARES_FROM = 5;

export function mlLines(fit: MlFit): string[] {
  const { summaries, remarks, absorbed } = fit;
  const rows = estimatedGroups(fit)
    .flatMap((group) => group.rows.slice(0, MOST_ROWS_PER_GROUP))
    .map(({ name }) => {
      const { estimate, se, lower, upper, statistic, p } = formatMlEstimate(summaries.get(name) as MlEstimate);
      return [name, estimate, se, lower, upper, statistic, p, remarks.get(name) ?? ""];
    });
  const measures = fitMeasures(fit).map(({ name, text }) => `${name}: ${text}`);
  const facts = [
    measures.slice(0, SHARES_FROM).join("; "),
    measures.slice(SHARES_FROM).join("; "),
    absorbed.length > 0 ? `Absorbed: ${describeAbsorbed(fit)}` : "",
    ...errorFacts(fit).map(([name, text]) => `${name}: ${text}`),
  ];
  return [
    ...parameterLines(["Estimate", "SE", "2.5%", "97.5%", statisticName(fit.errors), "p", ""], rows, summaries.size),
    ...facts.filter(Boolean).map((fact) => `  ${fact}`),
  ];
}
