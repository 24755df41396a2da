// What the predictors of one model share while they are built.
import type { FamilySpec } from "../../grammar/spec.ts";
import type { Frame } from "./frame.ts";
import type { Grouping } from "./model.ts";
import type { Observed } from "./observed.ts";
import type { PriorBook } from "./priors.ts";

export interface Context {
  readonly family: FamilySpec;
  readonly frame: Frame;
  readonly observed: Observed;
  readonly priors: PriorBook;
  /** The groupings met so far, by `groupKey`. */
  readonly groupings: Map<string, Grouping>;
  readonly notes: string[];
}
