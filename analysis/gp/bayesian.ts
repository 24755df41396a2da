// Bayesian optimisation of the marginal likelihood, by expected improvement on a Matérn 5/2 surrogate (Snoek et al. 2012).
import type { Covariance, Hyperparameter } from "../../compiler/gp/covariance.ts";
import type { GpRows } from "../../compiler/gp/rows.ts";
import { numbers } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { HALF_LOG_TWO_PI } from "../../core/special.ts";
import { meanOf, varianceOf } from "../moments.ts";
import { Conditioned } from "./conditioned.ts";
import type { GpProblem } from "./fit.ts";
import { Predictor } from "./predictor.ts";
import { pointAt, type SearchSpace, variancesAt } from "./space.ts";

const [FIRST_TRIALS, TRIALS] = [30, 150];
const CANDIDATES = 256;
const LEADERS = 5;
/** The box searched: the logarithm of each variance over its typical value. */
const [LOWEST, HIGHEST] = [-7, 4];
/** The surrogate's squared distances are the mean squared gap in the unit box, times the likeliest of these. */
const SURROGATE_RELEVANCES = [0.3, 1, 3, 10, 30];
const SURROGATE_NOISE = 1e-4;
const NO_COEFFICIENTS = new Float64Array(0);

interface Trial {
  /** In the unit box. */
  readonly place: Float64Array;
  readonly height: number;
}

function surrogateCovariance(dimension: number): Covariance {
  const parameter = (role: Hyperparameter["role"]): Hyperparameter => ({
    name: role,
    role,
    prior: { kind: "flat", isDefault: true },
    lower: 0,
    upper: Infinity,
  });
  const inputs = Array.from({ length: dimension }, (_, at) => at);
  return {
    parameters: [parameter("relevance"), parameter("noise")],
    factors: [{ kernel: "matern52", inputs, relevances: inputs.map(() => 0) }],
    products: [{ factors: [0] }],
    coefficients: [],
    hasIntercept: false,
  };
}

const asRows = (places: readonly Float64Array[]): GpRows => ({
  count: places.length,
  inputs: Array.from(places[0], (_, at) => ({ label: "", values: Float64Array.from(places, (place) => place[at]) })),
  design: [],
});

/** `trials` come best first. The candidates are anywhere in the box, or near a leader. */
function mostPromising(trials: readonly Trial[], random: Random): Float64Array {
  const dimension = trials[0].place.length;
  // The logarithm keeps a few hopeless trials from flattening the differences among the good ones.
  const warped = Float64Array.from(trials, ({ height }) => -Math.log(10 + trials[0].height - height));
  const [centre, sd] = [meanOf(warped, 0, warped.length), Math.sqrt(varianceOf(warped)) || 1];
  const response = warped.map((value) => (value - centre) / sd);
  const rows = asRows(trials.map(({ place }) => place));
  const surrogate = new Conditioned({ covariance: surrogateCovariance(dimension), rows, response });
  const settings = SURROGATE_RELEVANCES.map((relevance) => Float64Array.of(relevance / dimension, SURROGATE_NOISE));
  const fits = settings.map((variances) => surrogate.condition(variances, NO_COEFFICIENTS));
  surrogate.condition(settings[fits.indexOf(Math.max(...fits))], NO_COEFFICIENTS);
  surrogate.weigh();

  const candidates = Array.from({ length: CANDIDATES }, (_, at) => {
    const reach = 0.3 * random.uniform();
    return trials[at % Math.min(LEADERS, trials.length)].place.map((value) =>
      at % 4 === 0 ? random.uniform() : Math.min(1, Math.max(0, value + reach * random.normal())),
    );
  });
  const { mean, variance } = new Predictor(surrogate).moments(asRows(candidates));
  const improvements = mean.map((value, at) => {
    const spread = Math.sqrt(variance[at]) + 1e-12;
    const z = (value - response[0]) / spread;
    return spread * (z * numbers.normalCdf(z) + Math.exp(-0.5 * z * z - HALF_LOG_TWO_PI));
  });
  return candidates[improvements.indexOf(Math.max(...improvements))];
}

/** The `count` best points that it tried. */
export function bayesianPoints(problem: GpProblem, space: SearchSpace, count: number, random: Random) {
  const process = new Conditioned(problem, { keepsStatistics: true });
  const pointOf = (place: Float64Array) => pointAt(space, (_, at) => LOWEST + place[at] * (HIGHEST - LOWEST));
  const trials: Trial[] = [];
  const evaluations = Math.max(TRIALS, count);
  for (let done = 0; done < evaluations; done++) {
    const place =
      trials.length < FIRST_TRIALS || done >= TRIALS
        ? Float64Array.from(space.axes, () => random.uniform())
        : mostPromising(trials, random);
    const height = process.condition(variancesAt(space, pointOf(place)), space.coefficients);
    if (Number.isFinite(height)) trials.push({ place, height });
    trials.sort((a, b) => b.height - a.height);
  }
  return { points: trials.slice(0, count).map(({ place }) => pointOf(place)), evaluations };
}
