// Runs the checks that every report has: replicates, residuals and their tests, and the regressors.
import { distributionOf } from "../../compiler/families/distribution.ts";
import type { Model } from "../../compiler/model/model.ts";
import type { BayesFit, Loo, Replicates } from "../fit.ts";
import type { GpFit } from "../gp/fit.ts";
import type { MlFit } from "../ml/fit.ts";
import { keyedRandom } from "../prediction/keyed-random.ts";
import { parametersAtEstimates, rowParameters } from "../prediction/row-parameters.ts";
import type { RowParameters } from "../prediction/row-values.ts";
import { needsRounding, observedResponse, predictiveStatistics } from "../predictive-statistics.ts";
import { REPLICATE_COUNT, simulateReplicates } from "../replicates.ts";
import { checkedRows } from "./checked-rows.ts";
import type { Checks, Residuals, ResidualTest } from "./checks.ts";
import { DEPENDENCE_DRAWS, dependenceOf } from "./dependence.ts";
import { gpResiduals } from "./gp-residuals.ts";
import { looResiduals, WeighedDraws } from "./loo-residuals.ts";
import { mlResiduals } from "./ml-residuals.ts";
import { normalisationFaultAt } from "./normalisation.ts";
import { regressorsOf } from "./regressors.ts";
import { canBeTested, residualTests, simulatedP } from "./residual-tests.ts";
import { residualsAtDraw } from "./residuals.ts";
import type { UserStatistic } from "./user-statistics.ts";

const MOST_ROWS = 10_000;
/** For a family whose distribution function is worked out numerically. */
const MOST_ROWS_WHEN_COSTLY = 1000;
/** Beyond this share of rows with a high Pareto k, importance weights cannot give honest residuals. */
const MOST_UNRELIABLE_SHARE = 0.02;

export interface CheckSettings {
  readonly seed: number;
  /** The rows to check, from `rowsToCheck`. */
  readonly rows: Int32Array;
  readonly statistics: readonly UserStatistic[];
}

export interface Checked {
  readonly checks: Checks;
  readonly replicates?: Replicates;
}

/** Models on the same rows get the same sample. */
export function rowsToCheck(model: Model, seed: number, most?: number): Int32Array {
  const usual = distributionOf(model).isCostly ? MOST_ROWS_WHEN_COSTLY : MOST_ROWS;
  return checkedRows(model, most ?? usual, keyedRandom(seed, "checked rows"));
}

export function checkMlFit(fit: MlFit, settings: CheckSettings): Checked {
  const { model } = fit;
  const { seed, rows } = settings;
  const estimates = parametersAtEstimates(fit, model);
  const residuals = mlResiduals(fit, estimates, rows, keyedRandom(seed, "residuals"));
  const isBent = !fit.isLeastSquares && fit.absorbed.length > 0;
  const count = model.panel ? DEPENDENCE_DRAWS : Number(isBent);
  const draws = count > 0 ? rowParameters(fit, model, { draws: count, seed }) : undefined;
  const atDraw =
    isBent && draws ? residualsAtDraw(model, draws, residuals.rows, keyedRandom(seed, "residuals")) : undefined;
  const scoresAtDraw = atDraw && canBeTested(atDraw) ? atDraw.scores : undefined;
  return checkWith(model, settings, estimates, draws, { ...residuals, scoresAtDraw });
}

export function checkBayesFit(fit: BayesFit, settings: CheckSettings): Checked {
  const thinned = new WeighedDraws(fit, REPLICATE_COUNT);
  const residuals = looResiduals(fit, thinned, settings.rows, keyedRandom(settings.seed, "residuals"));
  return checkWith(fit.model, settings, thinned.parameters, thinned.parameters, residuals);
}

export function checkGpFit(fit: GpFit, settings: CheckSettings): Checked {
  const { seed, rows } = settings;
  const parameters = rowParameters(fit, fit.model, { draws: REPLICATE_COUNT, seed });
  const residuals = gpResiduals(fit, rows, keyedRandom(seed, "residuals"));
  return checkWith(fit.model, settings, parameters, parameters, residuals);
}

/** Where leave-one-out weights fail in many rows, the residuals are taken at one posterior draw instead. */
export function withHonestResiduals(checks: Checks, fit: BayesFit, { paretoK, paretoLimit }: Loo): Checks {
  if (paretoK.filter((k) => !(k <= paretoLimit)).length <= MOST_UNRELIABLE_SHARE * paretoK.length) return checks;
  const { seed } = checks;
  const parameters = rowParameters(fit, fit.model, { draws: 2, seed });
  const residuals = residualsAtDraw(fit.model, parameters, checks.residuals.rows, keyedRandom(seed, "residuals"));
  return { ...checks, residuals, tests: allTests(fit.model, { ...checks, residuals }) };
}

function checkWith(
  model: Model,
  { seed, rows, statistics: ofUser }: CheckSettings,
  parameters: RowParameters,
  draws: RowParameters | undefined,
  residuals: Residuals,
): Checked {
  const { family, panel } = model;
  const observed = observedResponse(model, { rows });
  // A censored row's simulated value is the true one, which the data do not hold.
  const replicates = distributionOf(model).hidesValues
    ? undefined
    : simulateReplicates(model, parameters, rows, keyedRandom(seed, "replicates"));
  const hasPairs = panel && draws && canBeTested(residuals);
  const found = {
    seed,
    residuals,
    dependence: hasPairs ? dependenceOf(model, panel, draws, residuals, keyedRandom(seed, "dependence")) : undefined,
    statistics: replicates ? predictiveStatistics(observed, replicates.simulated, family.support, ofUser) : [],
    isRounded: needsRounding(observed, family.support),
    regressors: regressorsOf(model),
    normalisationFault: normalisationFaultAt(model, parameters),
  };
  return { checks: { ...found, tests: allTests(model, found) }, replicates };
}

function allTests(
  { family }: Model,
  { seed, residuals, statistics, dependence }: Omit<Checks, "tests">,
): ResidualTest[] {
  // A binary response's share of zeros is its mean, which any model fits.
  const zeros = statistics
    .filter(({ name }) => name === "zeros" && family.support !== "binary")
    .map(
      ({ observed, simulated, values }): ResidualTest => ({
        name: "zeros",
        statistic: observed,
        expected: simulated.mean,
        p: simulatedP([observed], values),
      }),
    );
  return [...residualTests(residuals, keyedRandom(seed, "tested rows")), ...zeros, ...(dependence?.tests ?? [])];
}
