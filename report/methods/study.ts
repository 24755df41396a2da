// The paragraphs of a methods section: the data, each model, and then what was done with the fits.
import type { Study } from "../../analysis/fit.ts";

export function methodsOf(study: Study): string[] {
  return [`All models were fitted with tildefit ${study.version}.`];
}
