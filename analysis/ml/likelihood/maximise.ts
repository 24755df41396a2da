// Maximum likelihood for any family, by Newton's method. A step that no longer gains but still moves is separation.
import { addScaled } from "../../../core/linear-algebra.ts";
import type { Setback } from "../../fit.ts";
import type { Design } from "../design.ts";
import { weigher } from "../row-loops.ts";
import type { Solution } from "../solution.ts";
import { Newton, type Step } from "./newton-step.ts";
import { Search } from "./search.ts";

const MOST_ITERATIONS = 300;
/** The search ends when a step promises less than this gain, and moves no row's predictor by more than this. */
const LEAST_GAIN = 1e-8;
const LEAST_MOVE = 1e-6;
/** A step that gains less than this, yet moves some row by more than this, may be on its way to infinity. */
const DRIFT_GAIN = 1e-5;
const DRIFT_MOVE = 0.01;
const ROUNDING_GAIN = 1e-20;
/** Absorbing is rough while the weights still change much. */
const [ROUGHEST_SHARE, FINAL_SHARE, FINEST_SHARE] = [0.03, 1e-6, 1e-7];
/** Through a nonlinear link, a longer step could land on a plateau. The bound doubles whenever it was needless. */
const FIRST_REACH = 3;
/** The curvature holds a number for each row and pair of channels, twice over. */
const MOST_CURVATURE_CELLS = 200_000_000;

/** Sets the moves of the rows that do not inform the channel to 0, and returns the largest of the others. */
function largestMove(move: Float64Array, informs: Uint8Array): number {
  let largest = 0;
  for (let row = 0; row < move.length; row++) {
    if (informs[row] === 0) move[row] = 0;
    else if (Math.abs(move[row]) > largest) largest = Math.abs(move[row]);
  }
  return largest;
}

export function maximise(design: Design): Solution | Setback {
  const { channels, terms, weights, count } = design;
  if (count * channels.length ** 2 > MOST_CURVATURE_CELLS) {
    return {
      finding: `With ${channels.length} parameters in the family and this many rows, the curvature would not fit in memory.`,
      advice: "Merge categories of the response, or use fewer rows.",
    };
  }
  const search = new Search(design);
  const newton = new Newton(terms, weights, count, channels.length);
  search.begin();
  let informative = channels.map((_, at) => search.informative(at));
  let [share, reach] = [ROUGHEST_SHARE, FIRST_REACH];

  for (let iteration = 1; ; iteration++) {
    if (!search.limits.isUsed.includes(1)) return completeSeparation(search);
    const dispersion = search.dispersion();
    const accuracy = { share, noise: ROUNDING_GAIN * dispersion };
    const step = Number.isFinite(search.height) && newton.step(search.coordinates, search.evaluation, accuracy);
    if (!step) return iteration === 1 ? NO_START : NO_STEP;
    const stop = (shortfall?: string): Solution => solutionOf(search, step, informative, iteration, shortfall);

    const sizes = channels.map(({ scale }, at) => largestMove(newton.moves[at], informative[at]) / scale.unit);
    const [size, gain] = [Math.max(...sizes), Math.abs(step.decrement) / dispersion];
    if (gain < LEAST_GAIN && !step.isExact) return stop(FLAT);
    if (gain < LEAST_GAIN && size < LEAST_MOVE && (share <= FINAL_SHARE || terms.length === 0)) {
      finish(search, step, newton.moves);
      return stop();
    }
    if (iteration === MOST_ITERATIONS) return stop(`the estimates were still moving after ${iteration} steps`);
    share = Math.max(FINEST_SHARE, Math.min(ROUGHEST_SHARE, size ** 2, gain));

    if (gain < DRIFT_GAIN && sizes.some((own, at) => own > DRIFT_MOVE && search.reachLimit(at, newton.moves[at]))) {
      informative = channels.map((_, at) => search.informative(at));
      continue;
    }
    const bounded = sizes.filter((_, at) => channels[at].transform.link !== "identity");
    const longest = Math.min(1, reach / Math.max(0, ...bounded));
    const taken = search.climb(step, newton.moves, longest);
    if (taken === 0) return stop("no step raised the likelihood, although its slope was not 0");
    if (taken === longest && longest < 1) reach *= 2;
  }
}

const FLAT = "the likelihood is flat or has a saddle where the search ended, so some parameter is not identified";

const NO_START: Setback = {
  finding: "The search could not start, because the log likelihood or its slope is not finite at the starting values.",
  advice:
    "Look for a huge offset or response, a constant that rules the data out, or a density that is undefined for some rows.",
};

const NO_STEP: Setback = {
  finding: "The optimiser did not converge: it reached values at which the likelihood has no usable curvature.",
  advice:
    "The likelihood may have no maximum, as when a scale can shrink to 0 for a few rows. Simplify the model, or use HMC.",
};

/** The last step is too short to need an evaluation of its own. */
function finish(search: Search, step: Step, moves: readonly Float64Array[]): void {
  search.take(step, 1);
  for (const [at, change] of weigher(step.curvature)(moves).entries()) {
    if (change) addScaled(search.evaluation.scores[at], -1, change);
  }
}

function completeSeparation({ design: { model, terms, channels }, limits }: Search): Setback {
  const causes = channels.flatMap(({ columns }, at) => [
    ...columns.filter(({ isIntercept }) => !isIntercept && limits.directions[at].some(Boolean)),
    ...terms.filter(({ channel }) => channel === at),
  ]);
  const { label, values } = model.response;
  const finding = values.every((value) => value === values[0])
    ? `No estimates exist, because ${label} is ${values[0]} in every row.`
    : `No estimates exist, because ${causes.map((cause) => cause.label).join(" + ")} predicts ${label} perfectly in every row (complete separation).`;
  return {
    finding,
    advice: "Remove the term that gives the outcome away, or fit by HMC, where a prior keeps it finite.",
  };
}

function solutionOf(
  search: Search,
  { factor, curvature }: Step,
  informative: readonly Uint8Array[],
  iterations: number,
  shortfall?: string,
): Solution {
  const { design, bases, limits, everInformative } = search;
  const hasLimits = limits.directions.some((direction) => direction.includes(-1) || direction.includes(1));
  // More rows never make a column collinear, so a basis with all of its columns serves for all rows too.
  const fullBases = bases.map((basis, at) =>
    hasLimits && basis.dependences.length > 0 ? search.basisOn(at, everInformative[at]) : basis,
  );
  const ranksOf = (own: typeof bases, rows: readonly Uint8Array[]): number[] =>
    own.map((basis, at) => search.rankOf(at, basis, rows[at]));
  const ofPredictors = (ranks: readonly number[]): number =>
    ranks.reduce((sum, own, at) => sum + (design.channels[at].isScalar ? 0 : own), 0);
  const ranks = ranksOf(bases, informative);
  const collinear = fullBases.flatMap(({ dependences }) => dependences);
  const isCollinear = new Set(collinear.map(({ column }) => column.parameter));
  return {
    ...search.position,
    coordinates: search.coordinates,
    factor,
    scores: search.evaluation.scores,
    curvature,
    dispersion: 1,
    logLikelihood: search.height,
    rank: ofPredictors(ranks),
    fullRank: ofPredictors(hasLimits ? ranksOf(fullBases, everInformative) : ranks),
    absorbedRanks: ranks.map((rank, at) => rank - bases[at].coordinates.length),
    collinear,
    unbounded: bases.flatMap(({ dependences }) =>
      dependences.filter(({ column }) => !isCollinear.has(column.parameter)),
    ),
    informative,
    limits: hasLimits ? limits : undefined,
    leans: design.channels.map((_, at) => search.lean(at)),
    iterations,
    shortfall,
  };
}
