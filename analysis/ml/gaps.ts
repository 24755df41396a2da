// What a fit could not estimate, and why: collinear columns, separation, and parameters at a bound.
import { addScaled } from "../../core/linear-algebra.ts";
import { type NamedTerm, zeroLevels } from "./absorb/terms.ts";
import { type Dependence, negligible, Within } from "./basis.ts";
import type { Column, Design } from "./design.ts";
import type { Solution } from "./solution.ts";

export interface Collinear {
  readonly column: Column;
  /** The labels of the columns and absorbed terms that explain it. There are none for a column of zeros. */
  readonly causes: readonly string[];
  /** The grouping within whose levels it never changes, if that is the whole cause. */
  readonly constantIn?: string;
}

export interface Gaps {
  readonly collinear: readonly Collinear[];
  /** Sets of columns that vary only in rows at a limit, or can together push rows to one. */
  readonly separating: readonly { readonly channel: number; readonly columns: readonly Column[] }[];
  /** The positions of the coefficients that therefore have no finite estimate. */
  readonly infinite: ReadonlySet<number>;
  /** By position, the parameters without a predictor that went to their lower (−1) or upper (1) bound. */
  readonly atBound: ReadonlyMap<number, number>;
}

/** The fewest absorbed terms that explain what the other columns leave of a collinear one. */
function absorbing({ terms, count }: Design, { informative }: Solution, dependence: Dependence): NamedTerm[] {
  const { channel, column, on, move } = dependence;
  const own = terms.filter((term) => term.channel === channel);
  if (own.length === 0) return [];
  const rest = new Float64Array(count);
  for (const part of [column, ...on]) addScaled(rest, move[part.parameter] / part.move[part.parameter], part.values);
  const weights = informative[channel] ? Float64Array.from(informative[channel]) : 1;
  const explains = (some: readonly NamedTerm[]): boolean => {
    const within = new Within(some, channel, weights);
    return within.remove(rest.slice(), zeroLevels(some)) <= negligible(within.sizes(column.values));
  };
  if (explains([])) return [];
  const alone = own.find((term) => explains([term]));
  if (alone) return [alone];
  return own.reduce((kept, term) => {
    const others = kept.filter((other) => other !== term);
    return explains(others) ? others : kept;
  }, own);
}

export function gapsOf(design: Design, solution: Solution): Gaps {
  const { channels } = design;
  const collinear = solution.collinear.map((dependence): Collinear => {
    const { column, on } = dependence;
    const terms = absorbing(design, solution, dependence);
    const isPlain = on.length === 0 && terms.length === 1 && !terms[0].trend;
    const causes = [...on, ...terms].map(({ label }) => label);
    return { column, causes, constantIn: isPlain ? terms[0].block.grouping.name : undefined };
  });

  const atBound = new Map<number, number>();
  const separating: Gaps["separating"][number][] = [];
  for (const { channel, column, on } of solution.unbounded) {
    const direction = solution.limits?.directions[channel].find((own) => own !== 0);
    if (channels[channel].isScalar && direction) atBound.set(column.parameter, direction);
    else separating.push({ channel, columns: [...on, column] });
  }
  const moved = ({ move }: Column): number[] => [...move.keys()].filter((at) => move[at] !== 0);
  return {
    collinear,
    separating,
    infinite: new Set(separating.flatMap(({ columns }) => columns.flatMap(moved))),
    atBound,
  };
}
