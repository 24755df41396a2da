// Carries out one job of a validation, from the raw table to the scores. It needs nothing from any other job.
import { distributionOf } from "../../compiler/families/distribution.ts";
import { normalisationFault } from "../../compiler/families/normalised.ts";
import { buildModel } from "../../compiler/model/build.ts";
import type { Model } from "../../compiler/model/model.ts";
import { replayModel } from "../../compiler/model/replay.ts";
import { withCommas } from "../../core/digits.ts";
import { InputError } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { takeRows } from "../../data/columns.ts";
import { responseColumn } from "../../data/lineage.ts";
import { type Hidden, prepareTable, type Replayed, replayTable } from "../../data/prepare.ts";
import type { ValidationSpec } from "../../grammar/sections/validation.ts";
import type { ModelSpec, Spec } from "../../grammar/spec.ts";
import type { Estimate, FailedFit, Fit } from "../fit.ts";
import { splitDrivers, subsetDrivers } from "../gp/drivers.ts";
import { blocksOf } from "../prediction/draw-source.ts";
import { feedsBack, readsResponse } from "../prediction/feedback.ts";
import { forecast, responsesOf } from "../prediction/forecast.ts";
import { forecastRows } from "../prediction/forecast-rows.ts";
import { attempt, countUnder, missingReason, type Outcome } from "../prediction/row-forecast.ts";
import { unseenLevels, unseenReason } from "../prediction/unseen.ts";
import { ROLE } from "./folds.ts";
import { type Job, planSubsets, type Subset, seedOf } from "./plan.ts";
import { scoreFold } from "./score-fold.ts";
import { onUnitBins } from "./unit-bins.ts";
import type { Fold, SubsetFit } from "./validation.ts";

/** With the table, all that the jobs of one model depend on. It is plain data. */
export interface Assignment {
  readonly spec: Spec;
  readonly validation: ValidationSpec;
  readonly entry: ModelSpec;
  readonly seed: number;
  /** Given for a continuous family that is scored as a forecast of counts. */
  readonly largestCount?: number;
}

export type FitWith = (model: Model, seed: number) => Promise<Fit | FailedFit>;

/** Many held-out rows average out the Monte Carlo error of each, so they get fewer draws. */
const DRAWS = { most: 1000, fewest: 200, inAll: 5e6 };
/** The forecasts of single rows are kept for a scheme's first folds, up to about this many. */
const MOST_ROWS_KEPT = 100_000;

const sentenceOf = ({ problem }: InputError): string => `${problem.message} ${problem.fix}`;

const levelNamesOf = (model: Model): string[] =>
  blocksOf(model).flatMap(({ effects }) => effects.flatMap(({ levelNames }) => levelNames));

/** Without the effects of single levels and the weights of curves. */
export function mainEstimates({ model, summaries }: Fit): Map<string, Estimate> {
  const weights = model.predictors.flatMap(({ bases }) =>
    bases.flatMap(({ columns }) => columns.map(({ name }) => name)),
  );
  const minor = new Set([...levelNamesOf(model), ...weights]);
  const main = [...summaries].filter(([name]) => !minor.has(name));
  return new Map(main.map(([name, { estimate, se, lower, upper }]) => [name, { estimate, se, lower, upper }]));
}

export function failureOf({ verdict }: Fit): string | undefined {
  const failed = verdict.checks.find(({ severity }) => severity === "failure");
  return failed && `The fit failed its checks. ${failed.finding}`;
}

const unscoredSentences = (unscored: ReadonlyMap<string, number>): string[] =>
  [...unscored].map(([reason, count]) => `${withCommas(count)} of its rows cannot be scored, because ${reason}.`);

export class Refitter {
  private readonly assignment: Assignment;
  private readonly whole: Table;
  private readonly fitWith: FitWith;
  private readonly subsets: readonly Subset[];
  /** By record, whether the model uses it when it is fitted to all rows. */
  private readonly isUsed: Uint8Array;
  private readonly readsResponse: boolean;
  private readonly isStepwise: boolean;

  /** `whole` is the table as read. */
  constructor(assignment: Assignment, whole: Table, fitWith: FitWith) {
    const { spec, validation, entry, seed } = assignment;
    const { table } = prepareTable(spec, whole);
    this.assignment = assignment;
    this.whole = whole;
    this.fitWith = fitWith;
    this.isUsed = new Uint8Array(whole.rowCount);
    for (const record of buildModel(entry, table, spec.families).rows.records) this.isUsed[record] = 1;
    this.subsets = planSubsets(validation, table, seed);
    this.readsResponse = readsResponse(spec, entry, table);
    this.isStepwise = feedsBack(spec, entry, table);
  }

  run(job: Job): Promise<Fold | SubsetFit> {
    const { validation, seed } = this.assignment;
    const [subset, ownSeed] = [this.subsets[job.subset], seedOf(job, this.subsets, validation, seed)];
    return job.held ? this.fold(subset, job.held, ownSeed) : this.subsetFit(subset, ownSeed);
  }

  /** Every statistic, level and centre is learned from these records alone. */
  private modelOn(only: Int32Array, hidden?: Hidden): Model | InputError {
    const { spec, entry } = this.assignment;
    return attempt(() => buildModel(entry, prepareTable(spec, this.whole, { only, hidden }).table, spec.families));
  }

  /** The fit, or why there is none. */
  private async fit(model: Model, seed: number): Promise<Fit | string> {
    try {
      const fit = await this.fitWith(model, seed);
      return fit.kind === "failed" ? `${fit.finding} ${fit.advice}` : fit;
    } catch (error) {
      if (error instanceof InputError) return sentenceOf(error);
      throw error;
    }
  }

  private async subsetFit({ name, records }: Subset, seed: number): Promise<SubsetFit> {
    const rows = records.filter((record) => this.isUsed[record]).length;
    const facts = { model: this.assignment.entry.name.value, subset: name, rows };
    const model = this.modelOn(records);
    const fit = model instanceof InputError ? sentenceOf(model) : await this.fit(model, seed);
    if (typeof fit === "string") return { ...facts, estimates: new Map(), failure: fit };
    const drivers = fit.kind === "gp" ? subsetDrivers(fit) : undefined;
    return { ...facts, estimates: mainEstimates(fit), failure: failureOf(fit), drivers };
  }

  private async fold(subset: Subset, { scheme, fold }: NonNullable<Job["held"]>, seed: number): Promise<Fold> {
    const { spec, entry, validation, largestCount } = this.assignment;
    const roles = subset.folds[scheme].roles(fold);
    const recordsWhere = (test: (role: number) => boolean) => subset.records.filter((_, row) => test(roles[row]));
    const held = recordsWhere((role) => role === ROLE.heldOut);
    const facts = {
      label: subset.folds[scheme].labels[fold],
      heldOut: held.filter((record) => this.isUsed[record]).length,
    };
    const without = (status: Fold["status"], ...reasons: string[]): Fold => ({
      ...facts,
      status,
      reasons,
      tallies: {},
    });
    if (facts.heldOut === 0) return without("unpredictable", "Each of its rows lacks a value that the model needs.");

    const column = responseColumn(spec, entry.formula);
    const hidden = {
      columns: column === undefined ? [] : [column],
      records: recordsWhere((role) => role !== ROLE.training),
    };
    const training = this.modelOn(
      recordsWhere((role) => role === ROLE.training),
      hidden,
    );
    if (training instanceof InputError) return without("failed", sentenceOf(training));
    const replay = (options = {}): Replayed =>
      replayTable(spec, takeRows(this.whole, held), training.encodings, options);
    const observed = replay();
    const heldOut = attempt(() =>
      replayModel(entry, observed.table, spec.families, { needsResponse: true, dropsUnknown: true }),
    );
    if (heldOut instanceof InputError) return without("unpredictable", sentenceOf(heldOut));
    const unscored = this.droppedFrom(heldOut, held);
    if (isAllUnseen(training, heldOut, unscored)) return without("unpredictable", ...unscoredSentences(unscored));

    const fit = await this.fit(training, seed);
    if (typeof fit === "string") return without("failed", fit);
    const plain = distributionOf(training);
    const own = normalisationFault(training) ? { ...plain, logDensity: () => Number.NaN } : plain;
    const distribution = largestCount === undefined ? own : onUnitBins(own, largestCount);
    const draws = Math.max(DRAWS.fewest, Math.min(DRAWS.most, Math.floor(DRAWS.inAll / held.length)));
    const options = { draws, seed, isMarginal: true, distributionFor: () => distribution };
    // A forecast may use no outcome after its origin. A block or a unit has to start from its first ones.
    const restartFrom =
      this.isStepwise && validation.schemes[scheme].kind !== "forward" ? byRecord(observed, entry) : undefined;
    const outcomes: Iterable<Outcome> = this.readsResponse
      ? forecast({ spec, entry, fit }, replay({ hidden }), { ...options, dropsUnknown: true, restartFrom })
      : forecastRows(fit, heldOut, options);
    const scored = attempt(() =>
      scoreFold(training, heldOut, outcomes, { distribution, hasLinear: !this.readsResponse, unscored }),
    );
    if (scored instanceof InputError) return without("unpredictable", sentenceOf(scored));

    const { tallies, rows, cautions } = scored;
    const failure = failureOf(fit);
    return {
      ...facts,
      status: failure ? "failed" : tallies.model ? "scored" : "unpredictable",
      reasons: [...(failure ? [failure] : []), ...unscoredSentences(unscored), ...cautions],
      tallies,
      rows: (fold + 1) * held.length <= MOST_ROWS_KEPT ? rows : undefined,
      drivers: fit.kind === "gp" && !this.readsResponse ? splitDrivers(fit, heldOut, seed) : undefined,
    };
  }

  /** Counts the rows that only the split has made unusable, as by a factor's level that the training rows lack. */
  private droppedFrom({ rows }: Model, held: Int32Array): Map<string, number> {
    const counts = new Map<string, number>();
    if (rows.dropped.length === 0) return counts;
    const used = new Set(
      held.filter((record) => this.isUsed[record]).map((record) => this.whole.origin.numberOf(record)),
    );
    for (const { number, missing } of rows.dropped) if (used.has(number)) countUnder(counts, missingReason(missing));
    return counts;
  }
}

/** Spares a fit that could predict nothing, and then counts the rows under their reasons. */
function isAllUnseen(training: Model, heldOut: Model, unscored: Map<string, number>): boolean {
  const fitted = new Set(levelNamesOf(training));
  const unseenAt = unseenLevels(heldOut, (name) => fitted.has(name));
  const unseen = unseenAt ? Array.from(heldOut.rows.records, (_, row) => unseenAt(row)) : [undefined];
  if (!unseen.every((one) => one !== undefined)) return false;
  for (const one of unseen) countUnder(unscored, unseenReason(one));
  return true;
}

function byRecord(observed: Replayed, entry: ModelSpec): Map<number, number> {
  const responses = responsesOf(observed, entry);
  return new Map(Array.from(observed.table.records, (record, row) => [record, responses?.[row] ?? Number.NaN]));
}
