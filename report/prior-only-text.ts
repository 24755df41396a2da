// The sentence that goes wherever a slope that only the priors set might be read as an effect.
import { priorOnlySlopes } from "../analysis/prior-only.ts";
import type { Model } from "../compiler/model/model.ts";
import { listedBriefly } from "./check-meanings.ts";

const MOST_NAMED = 8;

export function priorOnlyText(model: Model): string | false {
  const names = priorOnlySlopes(model);
  const [it, is] = names.length === 1 ? ["it", "is"] : ["they", "are"];
  return (
    names.length > 0 &&
    `Because of collinearity, only the priors set ${listedBriefly(names, MOST_NAMED)}: ${it} ${is} no evidence of an effect.`
  );
}
