// What the predictors of one model share while they are built.
import type { Encodings } from "../../core/encodings.ts";
import type { FamilySpec, Method } from "../../grammar/spec.ts";
import type { Part } from "./design.ts";
import type { Frame } from "./frame.ts";
import type { DesignColumn, Grouping } from "./model.ts";
import type { Observed } from "./observed.ts";
import type { PriorBook } from "./priors.ts";

export interface Context {
  readonly family: FamilySpec;
  readonly method: Method;
  readonly frame: Frame;
  /** All that depends on the fitted rows goes through these. A replay checks nothing about the spread of its rows. */
  readonly encodings: Encodings;
  readonly observed: Observed;
  readonly priors: PriorBook;
  /** The groupings met so far, by `groupKey`. */
  readonly groupings: Map<string, Grouping>;
  /** What each column is the product of, by its `term`. */
  readonly parts: Map<DesignColumn["term"], readonly Part[]>;
  readonly notes: string[];
}
