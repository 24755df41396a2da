// A slope that is collinear with other terms roams as far as its prior lets it, whatever the SDs of its group effects.
import { findDependences } from "../model/collinearity.ts";
import { isConstantWithin } from "../model/level-constants.ts";
import type { Block, Predictor, Slope } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { areEqual } from "./rows.ts";

const varyingSlopes = ({ slopes, blocks }: Predictor): Slope[] =>
  slopes.filter((slope) =>
    blocks.some(({ isFixed, effects }) => !isFixed && effects.some(({ values }) => areEqual(values, slope.values))),
  );

const absorbs = ({ isFixed, grouping }: Block, { values }: Slope): boolean =>
  isFixed === true && isConstantWithin(values, grouping);

/** Such a block must be mapped first, or the slope's group effects would try to undo each of its moves. */
export const takesUpSlope = (block: Block, predictor: Predictor): boolean =>
  block.isFixed === true && varyingSlopes(predictor).some((slope) => absorbs(block, slope));

/** Scaling these by the SDs of group effects would make the funnel that it removes from other slopes. */
export function looseSlopes(predictor: Predictor): Set<Slope> {
  const { slopes, blocks } = predictor;
  const varying = varyingSlopes(predictor);
  if (varying.length === 0) return new Set();
  const columns = slopes.map(({ values }) => ({ values, spread: spreadOf(values) }));
  const collinear = findDependences(columns, true).flatMap(({ column, on }) => [column, ...on].map((at) => slopes[at]));
  return new Set([...collinear, ...varying.filter((slope) => blocks.some((block) => absorbs(block, slope)))]);
}
