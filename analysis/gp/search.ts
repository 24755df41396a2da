// Type-II maximum likelihood: a seeded global search for starting points, each refined by its gradient.
import { takeGpRows } from "../../compiler/gp/rows.ts";
import { scale } from "../../core/linear-algebra.ts";
import type { SearchDefinition } from "../../grammar/sections/gp.ts";
import { keyedRandom, shuffle } from "../prediction/keyed-random.ts";
import { bayesianPoints } from "./bayesian.ts";
import type { ClimbJob, Optimum } from "./climber.ts";
import type { GpProblem, SearchRecord } from "./fit.ts";
import { ordinaryFit, pointAt, randomPoint, type SearchSpace } from "./space.ts";

/** Climbs from all the starts, on as many threads as it likes. */
export type ClimbAll = (job: Omit<ClimbJob, "claimed">) => Promise<Optimum[]>;

const USUAL_STARTS = 8;
/** In nats. Starts are only compared, so only the best climbs the last steps, which are dear in a long table. */
const TOLERANCES = { compared: 1e-2, kept: 1e-4, keptIfLong: 2e-3 };
/** A longer table is searched on a sample of its rows. */
const [MOST_ROWS_SEARCHED, SAMPLE_ROWS] = [1200, 800];

/** The sample may lack a factor's level, so the ordinary terms are taken out beforehand, by least squares on all rows. */
function sampleOf(problem: GpProblem, seed: number): GpProblem {
  const { residuals } = ordinaryFit(problem);
  const chosen = shuffle(Int32Array.from(residuals.keys()), keyedRandom(seed, "gp sample")).slice(0, SAMPLE_ROWS);
  return {
    covariance: { ...problem.covariance, coefficients: [], hasIntercept: false },
    rows: takeGpRows({ ...problem.rows, design: [], offset: undefined }, chosen),
    response: Float64Array.from(chosen, (row) => residuals[row]),
  };
}

function spreadPoints(space: SearchSpace, count: number, seed: number) {
  const points = Array.from({ length: count }, (_, at) =>
    at === 0 ? pointAt(space, () => 0) : randomPoint(space, keyedRandom(seed, "gp start", at)),
  );
  return { points, evaluations: 0 };
}

/** Nothing, if the covariance is singular at every start. */
export async function search(
  problem: GpProblem,
  space: SearchSpace,
  { method = "multistart", starts = USUAL_STARTS, seed }: SearchDefinition & { seed: number },
  climbAll: ClimbAll,
): Promise<{ best: Optimum; record?: SearchRecord } | undefined> {
  if (space.axes.length === 0) {
    const [best] = await climbAll({ problem, space, starts: [{ position: new Float64Array(0) }], tolerance: 0 });
    return best && { best };
  }
  const isSampled = problem.rows.count > MOST_ROWS_SEARCHED;
  const searched = isSampled
    ? { problem: sampleOf(problem, seed), space: { ...space, coefficients: new Float64Array(0) } }
    : { problem, space };
  const { points, evaluations } =
    method === "bayesian"
      ? bayesianPoints(searched.problem, searched.space, starts, keyedRandom(seed, "gp trials"))
      : spreadPoints(space, starts, seed);
  const isOnlyClimb = points.length === 1 && !isSampled;
  const optima = await climbAll({
    ...searched,
    starts: points.map((position) => ({ position })),
    tolerance: TOLERANCES.compared,
    lastTolerance: isOnlyClimb ? TOLERANCES.kept : undefined,
  });
  if (optima.length === 0) return undefined;
  optima.sort((a, b) => b.height - a.height || a.start - b.start);

  // The curvature that the sample showed grows with the rows.
  const spread = optima[0].spread.map((row) => scale(row.slice(), searched.problem.rows.count / problem.rows.count));
  const tolerance = isSampled ? TOLERANCES.keptIfLong : TOLERANCES.kept;
  const finished = isOnlyClimb
    ? []
    : await climbAll({ problem, space, starts: [{ position: optima[0].position, spread }], tolerance });
  const [best] = isOnlyClimb ? optima : finished;
  if (!best) return undefined;
  const record = {
    method,
    optima: optima.map(({ height }, at) => (at === 0 && !isSampled ? best.height : height)),
    rows: searched.problem.rows.count,
    evaluations: [...optima, ...finished].reduce((sum, optimum) => sum + optimum.evaluations, evaluations),
  };
  return { best, record };
}
