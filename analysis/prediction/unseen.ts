// The rows whose level of an fe() a fit has no effect for. Nothing ties such an effect to the others, so they have no prediction.
import type { Model } from "../../compiler/model/model.ts";
import { blocksOf } from "./draw-source.ts";

export interface Unseen {
  /** As in "fe(region)". */
  readonly term: string;
  readonly grouping: string;
  readonly level: string;
}

/** A look-up by row, or nothing if every row can be predicted. `isFitted` tells the names that the fit has. */
export function unseenLevels(
  model: Model,
  isFitted: (name: string) => boolean,
): ((row: number) => Unseen | undefined) | undefined {
  const lacking = blocksOf(model)
    .filter(({ isFixed }) => isFixed)
    .map(({ grouping, effects }) => ({ grouping, isNew: effects[0].levelNames.map((name) => !isFitted(name)) }))
    .filter(({ isNew }) => isNew.includes(true));
  if (lacking.length === 0) return undefined;
  return (row) => {
    const grouping = lacking.find(({ grouping, isNew }) => isNew[grouping.index[row]])?.grouping;
    if (!grouping) return undefined;
    return { term: `fe(${grouping.name})`, grouping: grouping.name, level: grouping.levels[grouping.index[row]] };
  };
}

/** To follow "because". */
export const unseenReason = ({ term, grouping }: Unseen): string =>
  `${term} has no estimate for that level of ${grouping}; a pooled term such as (1 | ${grouping}) predicts new levels`;
