// A fit's checks and the comparison of models, as the plain data of results.json.
import { type Checks, type Regressors, rejects } from "../analysis/checks/checks.ts";
import type { ElpdComparison } from "../analysis/comparison/elpd.ts";
import type { Fit } from "../analysis/fit.ts";
import type { GroupEffects } from "../analysis/group-effects.ts";
import type { PredictiveStatistic } from "../analysis/predictive-statistics.ts";
import { correlationMeaning, testMeaning } from "../report/check-meanings.ts";
import { elpdMeaning } from "../report/elpd-text.ts";

const byName = <T extends { readonly name: string }, R>(
  items: readonly T[],
  record: (item: T) => R,
): Record<string, R> => Object.fromEntries(items.map((item) => [item.name, record(item)]));

const statisticsRecord = (statistics: readonly PredictiveStatistic[]) =>
  byName(statistics, ({ expression, observed, simulated, shareAbove, values }) => ({
    expression,
    observed,
    ...simulated,
    share_above: shareAbove,
    simulations: values.length,
  }));

function regressorsRecord(regressors: Regressors) {
  const { columns, pairs, grouping } = regressors;
  return {
    meaning: correlationMeaning(regressors),
    columns: columns.map(({ label, inflation, shareLeft }) => ({ label, vif: inflation, share_left: shareLeft })),
    by: grouping?.name,
    pairs: pairs.map(({ labels, raw, within, byLevel }) => ({
      labels,
      correlation: raw,
      after_fixed_effects: within,
      by_level: grouping && Object.fromEntries(grouping.levels.map((level, at) => [level, byLevel[at]])),
    })),
  };
}

/** Only sums: a deviation that stands alone is among the parameters already. */
const levelRecords = ({ predictor, grouping, effects }: GroupEffects) =>
  effects
    .filter(({ population }) => population !== undefined)
    .map(({ label, levels }) => ({
      parameter: predictor.parameter,
      group: grouping.name,
      effect: label,
      levels: Object.fromEntries(levels.map((interval, at) => [grouping.levels[at], interval])),
    }));

function recordOf(fit: Fit, checks: Checks) {
  const { seed, residuals, tests, dependence, statistics, regressors, sensitivity, priorStatistics, refitted } = checks;
  const { numbers } = fit.model.rows;
  return {
    seed,
    residuals: { kind: residuals.kind, rows: residuals.rows.length },
    tests: byName(tests, (test) => {
      const { statistic, expected, p } = test;
      return { statistic, expected, p, rejects: rejects(test), meaning: testMeaning(test, fit, checks) };
    }),
    correlation_by_lag: dependence?.byLag,
    correlation_by_km: dependence?.byDistance,
    influential:
      fit.kind === "ml"
        ? fit.influential.map(({ row, name, shift }) => ({ row: numbers[row], parameter: name, shift }))
        : undefined,
    regressors: regressors && regressorsRecord(regressors),
    predictive: statisticsRecord(statistics),
    rounded: checks.isRounded,
    not_normalised: checks.normalisationFault,
    prior_sensitivity: sensitivity && byName(sensitivity, ({ name, ...entry }) => entry),
    prior_predictive: priorStatistics && statisticsRecord(priorStatistics),
    loo_refit: refitted && {
      rows: refitted.rows.map((row) => numbers[row]),
      beyond_limit: refitted.remaining.beyondLimit,
      failed: refitted.remaining.failed,
      alone_in_level: refitted.remaining.aloneInLevel,
    },
  };
}

export interface CheckRecords {
  readonly checks?: ReturnType<typeof recordOf>;
  /** Each level's population value plus deviation. */
  readonly level_effects?: ReturnType<typeof levelRecords>;
}

export const checkRecords = (fit: Fit): CheckRecords =>
  fit.checks ? { checks: recordOf(fit, fit.checks), level_effects: fit.checks.groups?.flatMap(levelRecords) } : {};

export const comparisonRecord = ({ rankings, refusals }: ElpdComparison) => ({
  rankings: rankings.map((ranking) => ({
    outcome: ranking.outcome,
    rows: ranking.rows,
    meaning: elpdMeaning(ranking),
    models: ranking.scores.map((score) => ({
      model: score.model,
      elpd: score.elpd,
      se: score.elpdSe,
      elpd_diff: score.difference,
      se_diff: score.differenceSe,
      adjustment: score.adjustment,
      refitted_rows: score.refittedRows,
      high_pareto_k: score.unreliableRows,
    })),
  })),
  refusals,
});
