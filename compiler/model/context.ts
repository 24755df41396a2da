// What the predictors of one model share while they are built.
import type { Frame } from "./frame.ts";
import type { Grouping } from "./model.ts";
import type { Observed } from "./observed.ts";
import type { PriorBook } from "./priors.ts";

export interface Context {
  readonly frame: Frame;
  readonly observed: Observed;
  readonly priors: PriorBook;
  /** The groupings met so far, by `groupKey`. */
  readonly groupings: Map<string, Grouping>;
  readonly notes: string[];
}
