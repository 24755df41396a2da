// From a model's entry in the spec and a table to the model: terms first, then rows, columns and priors.
import { refuse } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import { printExpression } from "../../grammar/print.ts";
import type { FamilySpec, ModelSpec } from "../../grammar/spec.ts";
import { checkUserFamilies } from "../families/catalogue.ts";
import { LINKS } from "../families/links.ts";
import { linkNamed } from "../families/validate.ts";
import { variablesOf } from "./bars.ts";
import type { Context } from "./context.ts";
import { scalarPrior } from "./default-priors.ts";
import { planModel } from "./family-call.ts";
import { checkFlatTails } from "./flat-tails.ts";
import { buildFrame } from "./frame.ts";
import { isFree } from "./identification.ts";
import type { Model, Parameter, Predictor } from "./model.ts";
import { readObserved } from "./observed.ts";
import { buildPredictor } from "./predictor.ts";
import { PriorBook } from "./priors.ts";

/** `table` is already filtered and has the derived columns. */
export function buildModel(modelSpec: ModelSpec, table: Table, userFamilies: readonly FamilySpec[]): Model {
  checkUserFamilies(userFamilies);
  const plan = planModel(modelSpec, userFamilies);
  const { family } = plan;
  const { span } = modelSpec.formula;
  const variables = plan.predictors.flatMap(variablesOf);
  const response = printExpression(plan.response);
  const circular = variables.find(({ expression }) => printExpression(expression) === response)?.expression;
  if (circular) refuse(circular.span, `The response ${response} cannot predict itself.`, "Remove it from the terms.");

  const notes: string[] = [];
  const given = [plan.response, ...plan.data.values()].map((expression) => ({ expression }));
  const frame = buildFrame([...given, ...variables], table, span, notes);
  const observed = readObserved(plan, frame, notes);
  const priors = new PriorBook(modelSpec.priors, table);
  const context: Context = { family, frame, observed, priors, groupings: new Map(), notes };

  const predictors = plan.predictors.map((predictor) => buildPredictor(predictor, context));
  const scalars = family.parameters
    .filter(({ name }) => !predictors.some(({ parameter }) => parameter === name.value))
    .map((declared) => {
      const { name, link, prior } = declared;
      const slot = { name: name.value, classes: [], range: LINKS[linkNamed(link)], span: prior?.span ?? name.span };
      return priors.parameter(slot, () => scalarPrior(declared, observed));
    });
  priors.refuseUnmatched();
  if (!hasUnknowns(predictors, scalars)) {
    refuse(span, "This model has nothing to estimate.", "Add a term, or replace a constant() prior.");
  }

  const model: Model = {
    name: modelSpec.name.value,
    formula: span.source.text.slice(span.start, span.end),
    family,
    rows: frame.rows,
    response: observed.response,
    data: observed.data,
    predictors,
    scalars,
    notes: [...new Set(notes)],
  };
  for (const scalar of scalars) checkFlatTails(scalar, model, priors.spanOf(scalar.name) ?? span);
  return model;
}

function hasUnknowns(predictors: readonly Predictor[], scalars: readonly Parameter[]): boolean {
  const coefficients = predictors.flatMap(({ intercept, slopes }) => [
    ...(intercept ? [intercept] : []),
    ...slopes.map(({ coefficient }) => coefficient),
  ]);
  return predictors.some(({ blocks }) => blocks.length > 0) || [...coefficients, ...scalars].some(isFree);
}
