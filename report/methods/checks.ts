// The checks and comparisons that were made, as sentences for a methods section.
import type { Checks, TestName } from "../../analysis/checks/checks.ts";
import type { Study } from "../../analysis/fit.ts";
import { REPLICATE_COUNT } from "../../analysis/replicates.ts";
import { counted, listed, sentences } from "../format.ts";

const TESTED: Record<TestName, string> = {
  uniformity: "uniformity (Kolmogorov–Smirnov)",
  normality: "normality of their scores (Shapiro–Wilk)",
  dispersion: "dispersion",
  outliers: "outliers",
  predictions: "a pattern against the predictions",
  zeros: "the share of zeros",
  time: "serial correlation within units",
  space: "correlation between units within periods",
};

/** Empty if no fit was checked. */
export function checksMethods({ fits, elpd }: Pick<Study, "fits" | "elpd">): string {
  const checked = fits.flatMap(({ model, checks, replicates }) => (checks ? [{ model, checks, replicates }] : []));
  if (checked.length === 0) return "";
  /** The sentence about those models that pass the test, if any do. */
  function about(test: (checks: Checks) => unknown, sentence: (models: string) => string): string | false {
    const names = checked.filter(({ checks }) => test(checks)).map(({ model }) => model.name);
    return names.length > 0 && sentence(`${names.length > 1 ? "models" : "model"} ${listed(names)}`);
  }
  const tested = [...new Set(checked.flatMap(({ checks }) => checks.tests.map(({ name }) => TESTED[name])))];
  const scores = elpd?.rankings.flatMap((ranking) => ranking.scores) ?? [];
  const has = (adjustment: string): boolean => scores.some((score) => score.adjustment === adjustment);
  return sentences(
    tested.length > 0 &&
      `Assumptions were checked with randomised quantile residuals (Dunn and Smyth 1996), tested where the model allows for ${listed(tested)}.`,
    about(
      ({ residuals }) => residuals.kind === "loo",
      (models) => `For ${models} these were leave-one-out probability integral transforms.`,
    ),
    about(
      ({ residuals }) => residuals.kind === "draw",
      (models) => `For ${models} they were taken at one posterior draw.`,
    ),
    about(
      ({ statistics }) => statistics.length > 0,
      (models) =>
        `Statistics of the response were compared with those of ${REPLICATE_COUNT} data sets simulated from each fit of ${models}.`,
    ),
    about(
      ({ isRounded, statistics }) => isRounded && statistics.length > 0,
      (models) => `The simulations of ${models} were rounded to whole numbers.`,
    ),
    checked.some(({ model, replicates }) => replicates && replicates.rows.length < model.rows.count) &&
      "These checks used a random sample of the rows.",
    scores.length > 0 &&
      "Sampled models were compared by their expected log predictive density under leave-one-out cross-validation, estimated by Pareto-smoothed importance sampling (Vehtari et al. 2024), with standard errors from the paired differences.",
    has("unit bins") && "A continuous model of a count was scored by its probability on unit bins.",
    has("jacobian") && "Scores of a transformed response include the Jacobian.",
    ...checked.map(
      ({ model, checks: { refitted } }) =>
        refitted !== undefined &&
        refitted.rows.length > 0 &&
        `Model ${model.name} was refitted without each of ${counted(refitted.rows.length, "row")} whose Pareto k was high.`,
    ),
    about(
      ({ sensitivity }) => sensitivity,
      (models) => `The sensitivity of ${models} to the priors was measured by power-scaling (Kallioinen et al. 2023).`,
    ),
    about(
      ({ priorStatistics }) => priorStatistics,
      (models) => `The priors of ${models} were also checked by simulating the response from them alone.`,
    ),
  );
}
