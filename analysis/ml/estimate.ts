// Fits one model by least squares or maximum likelihood: solve, then standard errors, then what limits the result.
import type { Model } from "../../compiler/model/model.ts";
import type { ErrorsSpec } from "../../grammar/sections/errors.ts";
import type { FailedFit, Setback } from "../fit.ts";
import { verdictOf } from "../verdict.ts";
import { levelsInUse } from "./absorb/terms.ts";
import { NotAbsorbed } from "./basis.ts";
import { type Design, designOf } from "./design.ts";
import { samplingDistribution } from "./distribution.ts";
import { errorsOf } from "./errors/choose.ts";
import { checksOf } from "./findings.ts";
import type { MlFit, MlStats } from "./fit.ts";
import { gapsOf } from "./gaps.ts";
import { settleInfiniteLevels } from "./infinite-levels.ts";
import { influentialRows } from "./influence.ts";
import { leastSquares, squaresForm } from "./least-squares.ts";
import { maximise } from "./likelihood/maximise.ts";
import { zeroRows } from "./row-loops.ts";
import { rowsUsed, type Solution } from "./solution.ts";
import { summarise } from "./summaries.ts";

const NOT_ABSORBED: Setback = {
  finding: "The optimiser did not converge: the effects of fe() could not be solved for.",
  advice: "Look for weights or trends of wildly different sizes, or remove one of the fe() terms.",
};

function solve(design: Design): Solution | Setback {
  const form = squaresForm(design);
  try {
    return form ? leastSquares(design, form) : maximise(design);
  } catch (error) {
    if (error instanceof NotAbsorbed) return NOT_ABSORBED;
    throw error;
  }
}

function statsOf(design: Design, solution: Solution): MlStats {
  const { rank, fullRank, logLikelihood, leastSquares: squares, iterations } = solution;
  const n = rowsUsed(design, solution);
  const counted = fullRank + design.channels.filter(({ isScalar }) => isScalar).length;
  const aic = 2 * (counted - logLikelihood);
  return { n, rank, df_residual: n - rank, log_lik: logLikelihood, aic, ...squares?.shares, iterations };
}

/** Without `asked`, errors are iid, or clustered by unit in a panel. */
export function estimate(model: Model, asked?: ErrorsSpec, { findsInfluence = true } = {}): MlFit | FailedFit {
  const started = performance.now();
  const design = designOf(model);
  const solution = solve(design);
  if ("finding" in solution) return { kind: "failed", model, ...solution };

  const isUsed = solution.limits?.isUsed;
  const errors = errorsOf(design, solution, asked);
  const gaps = gapsOf(design, solution);
  const { summaries, remarks, scalars } = summarise(design, solution, errors, gaps);
  const infinite = settleInfiniteLevels(design, solution);
  const results = {
    summaries,
    remarks,
    stats: statsOf(design, solution),
    separated: { rows: isUsed ? zeroRows(isUsed) : new Int32Array(0), levels: infinite.terms },
  };
  return {
    kind: "ml",
    model,
    isLeastSquares: solution.leastSquares !== undefined,
    ...results,
    errors: errors.choices,
    absorbed: design.terms.map((term) => ({
      term: term.label,
      levels: isUsed ? levelsInUse(term, isUsed) : term.size,
    })),
    influential: findsInfluence ? influentialRows(design, solution, summaries) : [],
    distribution: samplingDistribution(design, solution, errors, scalars, infinite.at),
    verdict: verdictOf(checksOf({ ...results, design, solution, errors, gaps })),
    seconds: (performance.now() - started) / 1000,
  };
}
