// The terminal's lines on a Gaussian process under `ml`, and on the leading drivers.
import { type Drivers, describeSearch, formatImportance, type GpFit, gpEstimates, LEADERS } from "../index.ts";
import { parameterLines } from "./table.ts";

const MOST_ROWS_PER_GROUP = 12;

export function gpLines(fit: GpFit): string[] {
  const { model, summaries, search, logMarginalLikelihood } = fit;
  const rows = gpEstimates(fit)
    .flatMap((group) => group.rows.slice(0, MOST_ROWS_PER_GROUP))
    .map(({ name, estimate, se = "", interval = "" }) => [name, estimate, se, interval]);
  return [
    ...parameterLines(["Estimate", "SE", "95% interval"], rows, summaries.size),
    `  Log marginal likelihood: ${logMarginalLikelihood?.toFixed(2)}`,
    ...(search ? [`  ${describeSearch(search, model.rows.count)}`] : []),
  ];
}

export function driverLines({ rankings }: Drivers): string[] {
  const tested = rankings.filter(({ heldOut, drivers }) => heldOut && drivers[0].importance);
  const lines = tested.map(({ model, subset, drivers }) => {
    const leaders = drivers
      .slice(0, LEADERS)
      .flatMap(({ input, importance }) => (importance ? `${input} ${formatImportance(importance)}` : []));
    return `  ${model}, ${subset}: ${leaders.join(", ")}`;
  });
  return lines.length > 0 ? ["", "Leading drivers, by the rise in held-out RMSE when each is shuffled", ...lines] : [];
}
