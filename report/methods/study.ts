// The paragraphs of a methods section: the data, each model, and then what was done with the fits.
import type { Fit, Study } from "../../analysis/fit.ts";
import { counted, formatCount, sentences } from "../format.ts";
import { checksMethods } from "./checks.ts";
import { driverMethods, gpMethods } from "./gp.ts";
import { mlMethods } from "./ml.ts";
import { modelMethods } from "./model.ts";
import { samplingMethods } from "./sampling.ts";
import { scenarioMethods } from "./scenarios.ts";
import { validationMethods } from "./validation.ts";

function dataMethods({ data, version, seed }: Study): string {
  const { filter, derived } = data;
  return sentences(
    `The table ${data.file} has ${counted(data.rowsInFile, "row")}.`,
    filter && `The analysis used the ${formatCount(data.rowsAfterFilter)} with ${filter}.`,
    data.panel && `The panel has ${data.panel}.`,
    derived.length > 0 && `These variables were derived: ${derived.join("; ")}.`,
    `All results come from tildefit ${version}, with the seed ${seed}.`,
  );
}

function fitMethods(fit: Fit): string {
  const { model, verdict } = fit;
  return sentences(
    modelMethods(model),
    fit.kind === "ml" && mlMethods(fit),
    fit.kind === "gp" && gpMethods(fit),
    fit.kind !== "ml" &&
      fit.draws &&
      fit.sampling &&
      samplingMethods(model, fit.draws, fit.sampling, fit.summaries.values()),
    verdict.severity === "failure" && "THIS FIT FAILED ITS CHECKS, and its estimates should not be reported.",
  );
}

export function methodsOf(study: Study): string[] {
  const { fits, validation, drivers, scenarios } = study;
  if (fits.length === 0) return [];
  return [
    dataMethods(study),
    ...fits.map(fitMethods),
    checksMethods(study),
    validation && validationMethods(validation),
    drivers && driverMethods(drivers),
    scenarios && scenarioMethods(scenarios),
  ].filter((paragraph): paragraph is string => Boolean(paragraph));
}
