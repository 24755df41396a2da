// From a model's entry in the spec and a table to the model: terms first, then rows, columns and priors.
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import type { Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { FamilySpec, ModelSpec } from "../../grammar/spec.ts";
import { checkUserFamilies } from "../families/catalogue.ts";
import { groupsOf, variablesOf } from "./bars.ts";
import { withColumnSets } from "./column-sets.ts";
import type { Context } from "./context.ts";

import { planModel } from "./family-call.ts";
import { familyScalars } from "./family-scalars.ts";
import { checkFlatTails } from "./flat-tails.ts";
import { buildFrame, type Reading } from "./frame.ts";
import { groupingOf } from "./groupings.ts";
import { isFree } from "./identification.ts";
import type { Model, Parameter, Predictor } from "./model.ts";
import { readObserved } from "./observed.ts";
import { buildPredictor, refusePooling } from "./predictor.ts";
import { PriorBook } from "./priors.ts";
import { unshielded } from "./variable.ts";
import { readWeights } from "./weights.ts";

export interface RowOptions {
  /** Without it the response is NaN, and neither it nor the weights and clusters are read. */
  readonly needsResponse: boolean;
  /** Reads the weights without the response too. */
  readonly needsWeights?: boolean;
  /** Whether a row at a factor's level that the fit never saw is dropped and listed. Otherwise it is refused. */
  readonly dropsUnknown?: boolean;
}

/** What a model's predictors read, with shorthands and sets of columns written out. */
export function expressionsOf(entry: ModelSpec, table: Table, userFamilies: readonly FamilySpec[]): Expression[] {
  const { predictors } = planModel(
    withColumnSets(entry, { ...table, encodings: table.encodings.fork() }),
    userFamilies,
  );
  return predictors.flatMap(variablesOf).map(({ expression }) => expression);
}

/** `prepared` is already filtered and has the derived columns. */
export function buildModel(
  entry: ModelSpec,
  prepared: Table,
  userFamilies: readonly FamilySpec[],
  { needsResponse, needsWeights = needsResponse, dropsUnknown }: RowOptions = { needsResponse: true },
): Model {
  checkUserFamilies(userFamilies);
  const encodings = prepared.encodings.fork();
  const table = { ...prepared, encodings };
  const plan = planModel(withColumnSets(entry, table), userFamilies);
  const { method, formula } = entry;
  const { span } = formula;
  if (method === "ml") plan.predictors.forEach(refusePooling);
  const variables = plan.predictors.flatMap(variablesOf);
  const response = printExpression(plan.response);
  const circular = variables.find(({ expression }) => printExpression(expression) === response)?.expression;
  if (circular) refuse(circular.span, `The response ${response} cannot predict itself.`, "Remove it from the terms.");

  const weight = needsWeights && entry.weights ? unshielded(entry.weights) : undefined;
  const errors = encodings.isReplay ? undefined : entry.errors;
  const clusters = errors?.by?.flatMap(groupsOf) ?? [];
  const readings: Reading[] = [
    ...[...(needsResponse ? [plan.response] : []), ...plan.data.values()].map((expression) => ({ expression })),
    ...variables,
    ...(weight ? [{ expression: weight, isWeight: true }] : []),
    ...clusters.flat(),
  ];
  const notes: string[] = [];
  const needsPlaces = errors?.type === "conley";
  const frame = buildFrame(readings, table, { span, notes, needsResponse, dropsUnknown, needsPlaces });
  const observed = readObserved(plan, frame, notes);
  const { family } = observed;
  const weights = weight && readWeights(weight, frame, method, notes);
  const priors = new PriorBook(entry.priors, table, method);
  const context: Context = {
    family,
    method,
    frame,
    encodings,
    observed,
    priors,
    groupings: new Map(),
    parts: new Map(),
    notes,
  };

  const surroundings = { isSolePredictor: plan.predictors.length === 1, hasWeights: entry.weights !== undefined };
  const predictors = plan.predictors.map((predictor) => buildPredictor(predictor, surroundings, context));
  const scalars = familyScalars(predictors, context);
  priors.refuseUnmatched();
  if (!hasUnknowns(predictors, scalars)) {
    refuse(span, "This model has nothing to estimate.", "Add a term, or replace a constant() prior.");
  }

  const model: Model = {
    name: entry.name.value,
    formula: span.source.text.slice(span.start, span.end),
    family,
    method,
    rows: frame.rows,
    response: observed.response,
    data: observed.data,
    ...(weights && { weights }),
    ...(clusters.length > 0 && { clusters: clusters.map((group) => groupingOf(group, context)) }),
    ...(frame.table.panel && { panel: frame.table.panel }),
    predictors,
    scalars,
    encodings: new Map([...prepared.encodings.stored(), ...encodings.stored()]),
    notes: [...new Set(notes)],
  };
  if (method === "hmc" && !encodings.isReplay) {
    for (const scalar of scalars) checkFlatTails(scalar, model, priors.spanOf(scalar.name) ?? span);
  }
  return model;
}

function hasUnknowns(predictors: readonly Predictor[], scalars: readonly Parameter[]): boolean {
  const coefficients = predictors.flatMap(({ intercept, slopes }) => [
    ...(intercept ? [intercept] : []),
    ...slopes.map(({ coefficient }) => coefficient),
  ]);
  return (
    predictors.some(({ blocks, gps, bases }) => blocks.length + gps.length + bases.length > 0) ||
    [...coefficients, ...scalars].some(isFree)
  );
}
