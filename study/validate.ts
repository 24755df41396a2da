// Refits each model to the spec's subsets and folds, and gathers the scores.
import type { Fit } from "../analysis/fit.ts";
import { feedsBack } from "../analysis/prediction/feedback.ts";
import { foldJobs, isValidated, type Job, planSubsets, type Subset } from "../analysis/validation/plan.ts";
import { type Assignment, failureOf, mainEstimates } from "../analysis/validation/refitter.ts";
import { largestCount } from "../analysis/validation/unit-bins.ts";
import type { Fold, SubsetFit, Validation, ValidationRun } from "../analysis/validation/validation.ts";
import { distributionOf } from "../compiler/families/distribution.ts";
import { normalisationFault } from "../compiler/families/normalised.ts";
import { printExpression } from "../grammar/print.ts";
import type { ValidationSpec } from "../grammar/sections/validation.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { runRefits } from "./refits.ts";
import type { Attempt, Session } from "./session.ts";

export async function validate(
  session: Session,
  validation: ValidationSpec,
  fits: readonly Fit[],
  attempt: Attempt,
): Promise<Validation> {
  const { spec, table, seed } = session;
  const subsets = planSubsets(validation, table, seed);
  const entryOf = ({ model }: Fit) => spec.models.find(({ name }) => name.value === model.name) as ModelSpec;
  const chosen = fits.filter((fit) => isValidated(validation, entryOf(fit)));
  const runs: ValidationRun[] = [];
  const subsetFits: SubsetFit[] = [];
  for (const fit of chosen) {
    const counts = largestCount(
      fit.model,
      chosen.map(({ model }) => model),
    );
    const assignment = { spec, validation, entry: entryOf(fit), seed, largestCount: counts };
    await attempt(`The validation of ${fit.model.name}`, async () => {
      if (validation.subsets.length > 0) subsetFits.push(...(await fitSubsets(session, assignment, fit, subsets)));
      for (const scheme of validation.schemes.keys())
        runs.push(...(await runScheme(session, assignment, fit, subsets, scheme)));
    });
  }
  const schemeOf = (run: ValidationRun): number => validation.schemes.findIndex(({ kind }) => kind === run.scheme);
  const subsetOf = (run: ValidationRun): number => subsets.findIndex(({ name }) => name === run.subset);
  return { runs: runs.sort((a, b) => schemeOf(a) - schemeOf(b) || subsetOf(a) - subsetOf(b)), subsetFits };
}

/** Kept between runs, under all that a refit reads. The other models count only through their responses. */
function remembered(session: Session, assignment: Assignment, fit: Fit, jobs: readonly Job[], scheme?: number) {
  const { spec, validation, entry, largestCount } = assignment;
  const { filter, panel, derive, families, models } = spec;
  const responses = [...new Set(models.map(({ formula }) => printExpression(formula.response)))].sort();
  const held = scheme === undefined ? undefined : validation.schemes[scheme];
  const inputs = [
    session.file.bytes,
    filter,
    panel,
    derive,
    families,
    responses,
    entry,
    validation.subsets,
    held,
    largestCount,
  ];
  const phase = held ? `validating (${held.kind})` : "fitting subsets";
  const backend = fit.kind === "bayes" ? fit.backend : "cpu";
  return session.remember("refits", [...inputs, backend], () => runRefits(session, assignment, fit, jobs, phase));
}

async function fitSubsets(
  session: Session,
  assignment: Assignment,
  fit: Fit,
  subsets: readonly Subset[],
): Promise<SubsetFit[]> {
  const jobs = subsets.flatMap(({ isWhole }, subset) => (isWhole ? [] : [{ subset }]));
  const refits = (await remembered(session, assignment, fit, jobs)) as SubsetFit[];
  const whole = {
    model: fit.model.name,
    rows: fit.model.rows.count,
    estimates: mainEstimates(fit),
    failure: failureOf(fit),
  };
  return subsets.map(({ name }) => refits.find(({ subset }) => subset === name) ?? { ...whole, subset: name });
}

async function runScheme(
  session: Session,
  assignment: Assignment,
  fit: Fit,
  subsets: readonly Subset[],
  scheme: number,
): Promise<ValidationRun[]> {
  const { model } = fit;
  const jobs = foldJobs(subsets, scheme);
  const folds = (await remembered(session, assignment, fit, jobs, scheme)) as Fold[];
  const { kind } = assignment.validation.schemes[scheme];
  const { isDiscrete, hidesValues } = distributionOf(model);
  const isBinned = assignment.largestCount !== undefined;
  const start =
    kind === "forward"
      ? "the last training period"
      : "the outcomes before them, or else from the first held-out ones, which are not scored";
  const fault = normalisationFault(model);
  const notes = [
    fault && `${fault} So it has no log score.`,
    isBinned && "Its forecasts are rounded to counts, so that its scores compare with those of the models for counts.",
    model.weights && "Its refits use the weights, but every held-out row counts equally in the scores.",
    hidesValues && "Its response may be censored, so only the log score is given.",
    feedsBack(session.spec, assignment.entry, session.table) &&
      `Its predictors lag the response, so held-out periods are simulated step by step, from ${start}.`,
  ];
  return subsets.map(({ name, records, isWhole, folds: plans }, subset) => ({
    model: model.name,
    response: model.response.label,
    isDiscrete: isDiscrete || isBinned,
    subset: name,
    isWhole,
    rows: records.length,
    scheme: kind,
    title: plans[scheme].title,
    folds: folds.filter((_, at) => jobs[at].subset === subset),
    notes: notes.filter((note) => typeof note === "string"),
  }));
}
