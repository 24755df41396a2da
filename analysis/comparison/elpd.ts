// Differences in expected log predictive density, among those sampled models whose scores can be compared.
import { distributionOf } from "../../compiler/families/distribution.ts";
import { isDiscrete } from "../../compiler/families/support.ts";
import { readResponse } from "../../compiler/model/response.ts";
import { withCommas } from "../../core/digits.ts";
import type { Table } from "../../core/table.ts";
import type { ModelSpec, Spec } from "../../grammar/spec.ts";
import { tableRowsOf } from "../checks/user-statistics.ts";
import type { BayesFit, Fit, Loo } from "../fit.ts";
import { sumOf, varianceOf } from "../moments.ts";
import { atomsOf, onUnitBins, withJacobian } from "./common-score.ts";
import { responseScale, type Transformation, transformationOf } from "./response-scale.ts";

export interface ElpdScore {
  readonly model: string;
  readonly elpd: number;
  readonly elpdSe: number;
  /** From the best model, with the error of the paired differences. */
  readonly difference: number;
  readonly differenceSe: number;
  /** What was done to the model's own elpd_loo. */
  readonly adjustment?: "unit bins" | "jacobian";
  readonly refittedRows: number;
  /** Those with a high Pareto k that were not refitted. */
  readonly unreliableRows: number;
}

export interface ElpdRanking {
  readonly outcome: string;
  readonly rows: number;
  /** The best first. */
  readonly scores: readonly ElpdScore[];
}

export interface ElpdComparison {
  readonly rankings: readonly ElpdRanking[];
  /** Why a model is not compared with others, and what to do about it. */
  readonly refusals: readonly { readonly model: string; readonly finding: string; readonly advice: string }[];
}

type Obstacle = readonly [because: string, advice: string];

interface Entrant {
  readonly fit: BayesFit;
  readonly loo: Loo;
  readonly outcome: string;
  readonly transformation: Transformation;
  readonly isTransformed: boolean;
  readonly atoms: Uint8Array;
}

const areEqual = (a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean =>
  a.length === b.length && Array.prototype.every.call(a, (value, at) => value === b[at]);

const areCounts = (values: Float64Array): boolean => values.every((value) => Number.isInteger(value) && value >= 0);

export function compareElpd(fits: readonly Fit[], spec: Spec, table: Table): ElpdComparison | undefined {
  const entrants = fits.flatMap((fit) => (fit.kind === "bayes" && fit.loo ? [{ fit, loo: fit.loo }] : []));
  if (entrants.length < 2) return undefined;
  const refusals: ElpdComparison["refusals"][number][] = [];
  const refuse = ({ model }: BayesFit, other: string, [because, advice]: Obstacle) =>
    refusals.push({
      model: model.name,
      finding: `${model.name} is not compared with ${other}, because ${because}.`,
      advice,
    });

  const sets: Entrant[][] = [];
  for (const { fit, loo } of entrants) {
    const own = ownObstacle(fit, loo);
    if (own) {
      refuse(fit, "any model", own);
      continue;
    }
    const entrant = enter(fit, loo, spec, table);
    const set = sets.find((members) => members.every((member) => !obstacleBetween(entrant, member)));
    if (set) set.push(entrant);
    else sets.push([entrant]);
  }
  const [largest, ...others] = sets.toSorted((a, b) => b.length - a.length);
  for (const entrant of others.flat()) {
    const member = largest.find((candidate) => obstacleBetween(entrant, candidate));
    if (member) refuse(entrant.fit, member.fit.model.name, obstacleBetween(entrant, member) as Obstacle);
  }
  return { rankings: sets.filter((set) => set.length > 1).map(rank), refusals };
}

function enter(fit: BayesFit, loo: Loo, spec: Spec, table: Table): Entrant {
  const { model } = fit;
  const { formula } = spec.models.find(({ name }) => name.value === model.name) as ModelSpec;
  const scale = responseScale(readResponse(formula.response, model.family).response, spec.derive);
  const isTransformed = scale.steps.length > 0;
  const transformation = isTransformed
    ? transformationOf(scale, table, tableRowsOf(model, table))
    : untransformed(model.response.values);
  return { fit, loo, outcome: scale.label, transformation, isTransformed, atoms: atomsOf(model) };
}

const untransformed = (outcomes: Float64Array): Transformation => ({
  outcomes,
  responseAt: (x) => x,
  slopeAt: () => 1,
});

function ownObstacle({ verdict, checks }: BayesFit, loo: Loo): Obstacle | undefined {
  if (verdict.severity === "failure") return ["its fit failed", "See its verdict."];
  if (checks?.normalisationFault) return ["its density is not normalised", checks.normalisationFault];
  return Number.isFinite(loo.elpd) ? undefined : ["its ELPD is not finite", "Look at the rows with a high Pareto k."];
}

function obstacleBetween(own: Entrant, other: Entrant): Obstacle | undefined {
  const [a, b] = [own.fit.model, other.fit.model];
  if (own.outcome !== other.outcome) {
    return [
      `they model different outcomes, ${a.response.label} and ${b.response.label}`,
      "Scores compare only for one outcome, or one-to-one functions of it such as its logarithm.",
    ];
  }
  if (!areEqual(a.rows.records, b.rows.records)) {
    return [
      `they use different rows (${withCommas(a.rows.count)} and ${withCommas(b.rows.count)})`,
      "Leave out the rows that either lacks, with a filter such as `not is_missing(x)`.",
    ];
  }
  if (!areEqual(a.weights?.values, b.weights?.values))
    return ["they weigh the rows differently", "Give both the same weights."];
  const isBinned = areCounts(own.transformation.outcomes) && ![a, b].some((model) => distributionOf(model).hidesValues);
  if (isBinned) return undefined;
  if (!areEqual(own.atoms, other.atoms)) {
    return [
      "one gives a probability to rows to which the other gives a density",
      "Give both the same hurdle and the same censoring.",
    ];
  }
  const lacksJacobian = ({ fit, loo, transformation }: Entrant): boolean =>
    !withJacobian(fit.model, loo.pointwise, transformation).every(Number.isFinite);
  if (a.response.label !== b.response.label && [own, other].some(lacksJacobian)) {
    return [
      `the step from ${a.response.label} to ${b.response.label} has no finite slope in some rows`,
      "Give both the same response.",
    ];
  }
  return undefined;
}

const errorOfSum = (terms: Float64Array): number => Math.sqrt(terms.length * varianceOf(terms));

function rank(set: readonly Entrant[]): ElpdRanking {
  const { response, rows } = set[0].fit.model;
  // Models of one response need no Jacobian, and keep the scale of their own elpd_loo.
  const shareResponse = set.every(({ fit }) => fit.model.response.label === response.label);
  const isBinned = areCounts(shareResponse ? response.values : set[0].transformation.outcomes);
  const scored = set.map(({ fit, loo, transformation, isTransformed }) => {
    const { model, checks } = fit;
    const own = checks?.refitted?.pointwise ?? loo.pointwise;
    const scale = shareResponse ? untransformed(response.values) : transformation;
    const needed = isBinned ? "unit bins" : isTransformed && !shareResponse ? "jacobian" : undefined;
    const adjustment: ElpdScore["adjustment"] = isDiscrete(model.family.support) ? undefined : needed;
    const terms = !adjustment ? own : isBinned ? onUnitBins(fit, own, scale) : withJacobian(model, own, scale);
    const refittedRows = checks?.refitted?.rows.length ?? 0;
    const unreliableRows = loo.paretoK.filter((k) => !(k <= loo.paretoLimit)).length - refittedRows;
    return { model: model.name, terms, elpd: sumOf(terms, terms.length), adjustment, refittedRows, unreliableRows };
  });
  scored.sort((a, b) => b.elpd - a.elpd);
  const [best] = scored;
  return {
    outcome: shareResponse ? response.label : set[0].outcome,
    rows: rows.count,
    scores: scored.map(({ terms, ...score }) => ({
      ...score,
      elpdSe: errorOfSum(terms),
      difference: score.elpd - best.elpd,
      differenceSe: errorOfSum(terms.map((term, row) => term - best.terms[row])),
    })),
  };
}
