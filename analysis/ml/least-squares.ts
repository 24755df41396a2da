// Least squares: recognised from the form of a family's density, and solved in one step.
import { interpret } from "../../compiler/graph/interpret.ts";
import { ancestry } from "../../compiler/graph/node.ts";
import { addScaled } from "../../core/linear-algebra.ts";
import type { Setback } from "../fit.ts";
import { absorbedRank } from "./absorb/rank.ts";
import { zeroLevels } from "./absorb/terms.ts";
import { Basis, regress } from "./basis.ts";
import type { Design } from "./design.ts";
import { emptyEvaluation, Likelihood } from "./likelihood/likelihood.ts";
import { rowGraph } from "./likelihood/row-graph.ts";
import { product, sumOf } from "./row-loops.ts";
import type { Solution } from "./solution.ts";

/** The log density is rest(y) − ½ log v − (target(y) − η)² / 2v, where log v = `logVariance` + θ / `slope`. */
export interface SquaresForm {
  readonly logVariance: number;
  readonly slope: number;
  /** Given if the target is the response itself, and the rest is the same in every row. */
  readonly rest?: number;
}

/** Inside the support of any continuous family. */
const PROBES = [0.13, 0.29, 0.47, 0.61, 0.83, 0.97];
const BRANCHES: ReadonlySet<string> = new Set(["select", "abs", "min", "max", "floor"]);

const agree = (a: number, b: number): boolean => Math.abs(a - b) < 1e-11;

/** A density without branches is analytic, so a form that it has at scattered points it has everywhere. */
export function squaresForm(design: Design): SquaresForm | undefined {
  const { channels, model } = design;
  if (channels.length !== 2 || !channels[1].isScalar) return undefined;
  const { inputs, program } = rowGraph(design, PROBES.length);
  if (ancestry([program.outputs[0].node]).some(({ op }) => BRANCHES.has(op))) return undefined;

  const rotated = (by: number): number[] => PROBES.map((_, row) => PROBES[(row + by) % PROBES.length]);
  const given = [PROBES.map(() => 1), PROBES, ...[...model.data.keys()].map((_, at) => rotated(at + 1))];
  const thetas = [0, 1, -0.7, 0.4];
  const probed = thetas.map((theta, at) => {
    const etas = rotated(at + 2).map((value) => (3 - 2 * at) * value);
    const values = Float64Array.from([...given, etas, PROBES.map(() => theta)].flat());
    const result = interpret(program, { [inputs.name]: values });
    return etas.map((eta, row) => {
      const [density, score, , curvature] = [0, 1, 2, 3].map((output) => result[output * PROBES.length + row]);
      const logVariance = -Math.log(curvature);
      return {
        logVariance,
        target: eta + score / curvature,
        rest: density + (score ** 2 / curvature + logVariance) / 2,
      };
    });
  });
  const [first] = probed;
  const { logVariance, rest } = first[0];
  const rise = probed[1][0].logVariance - logVariance;
  const holds = probed.every((rows, at) =>
    rows.every(
      (own, row) =>
        agree(own.logVariance, logVariance + rise * thetas[at]) &&
        agree(own.target, first[row].target) &&
        agree(own.rest, first[row].rest),
    ),
  );
  if (!holds || agree(rise, 0)) return undefined;
  const isPlain = first.every((own, row) => agree(own.target, PROBES[row]) && agree(own.rest, rest));
  return { logVariance, slope: 1 / rise, rest: isPlain ? rest : undefined };
}

/** What is regressed, such as log y for a lognormal response, and the sum of the rest of the log density. */
function targetOf(design: Design, form: SquaresForm): { target: Float64Array; rest: number } {
  const { count, model } = design;
  if (form.rest !== undefined) return { target: model.response.values.slice(), rest: count * form.rest };
  const likelihood = Likelihood.of({ ...design, weights: 1 });
  const { scores } = likelihood.evaluate([0, 0], emptyEvaluation(count, 2));
  const target = product(Math.exp(form.logVariance), scores[0]);
  return { target, rest: sumOf(likelihood.density([target, 0])) + (count * form.logVariance) / 2 };
}

/** Residuals below this share of the response's sum of squares are rounding error. */
const PERFECT_SHARE = 1e-24;

export function leastSquares(design: Design, form: SquaresForm): Solution | Setback {
  const { count, weights, terms, names } = design;
  const [{ columns, offset }, scalar] = design.channels;
  const basis = new Basis(design, 0, weights);
  const absorbed = absorbedRank(terms);
  const rank = absorbed + basis.coordinates.length;
  const df = count - rank;
  if (df <= 0) {
    return {
      finding: `The model has as many coefficients and absorbed effects as rows (${count}), so it fits any data exactly.`,
      advice: "Remove terms, or use coarser groups in fe().",
    };
  }

  const { target, rest } = targetOf(design, form);
  if (offset) addScaled(target, -1, offset);
  const sizes = basis.within.sizes(target);
  const position = { estimates: design.origin.slice(), levels: zeroLevels(terms) };
  const { within } = regress(basis, target, position);
  const squares = basis.within.squares(target);
  const dispersion = squares / df;
  position.estimates[names.indexOf(scalar.name)] = form.slope * (Math.log(dispersion) - form.logVariance);

  const hasLevel = terms.length > 0 || columns.some(({ isIntercept }) => isIntercept);
  const unexplained = squares / (hasLevel ? sizes.centred : sizes.raw);
  const shares = {
    r2: 1 - unexplained,
    r2_adjusted: 1 - (unexplained * (count - (hasLevel ? 1 : 0))) / df,
    ...(terms.length > 0 && {
      r2_within: 1 - squares / within,
      r2_within_adjusted: 1 - ((squares / within) * (count - absorbed)) / df,
    }),
  };
  // A row of weight w has the variance v / w.
  const logWeights = typeof weights === "number" ? 0 : sumOf(weights.map(Math.log));
  return {
    ...position,
    coordinates: basis.coordinates,
    factor: basis.factor,
    scores: [product(weights, target, target)],
    curvature: [[weights]],
    dispersion,
    logLikelihood: rest + (logWeights - count * (Math.log(squares / count) + 1)) / 2,
    rank,
    fullRank: rank,
    absorbedRanks: [absorbed],
    collinear: basis.dependences,
    unbounded: [],
    informative: [],
    leans: [],
    iterations: 1,
    leastSquares: { variance: { slope: form.slope, df }, shares, isPerfect: squares <= PERFECT_SHARE * sizes.raw },
  };
}
