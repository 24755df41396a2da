// Which rows each refit of a scheme trains on, and which it is scored on.
import { refuse } from "../../core/problem.ts";
import { allRows } from "../../data/columns.ts";
import type { Groups } from "../../data/groups.ts";
import type { Scheme } from "../../grammar/sections/validation.ts";
import { keyedRandom, shuffle } from "../prediction/keyed-random.ts";

/** A row's part in one fold. A row after a forecast's horizon has none. */
export const ROLE = { unused: 0, training: 1, heldOut: 2 } as const;

export interface Folds {
  readonly title: string;
  readonly labels: readonly string[];
  /** Made on demand, so that many folds of a long table take no more memory than one. */
  roles(fold: number): Uint8Array;
}

/** The units or the periods of the rows, in order. */
export interface Key extends Groups {
  readonly name: string;
}

/** Up to this many units, each is held out alone. */
const MOST_SINGLE_UNITS = 30;
const USUAL_UNIT_FOLDS = 10;

/** The name of the subset that has every row. */
export const ALL_ROWS = "all";

const numbered = (noun: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${noun} ${at + 1}`);

const rolesBy = (index: Int32Array, roleOf: (level: number) => number): Uint8Array =>
  new Uint8Array(index.length).map((_, row) => (index[row] < 0 ? ROLE.unused : roleOf(index[row])));

const heldOutIf = (isHeldOut: boolean): number => (isHeldOut ? ROLE.heldOut : ROLE.training);

const spanOf = (levels: readonly string[], from: number, to: number): string =>
  to - from === 1 ? levels[from] : `${levels[from]} to ${levels[to - 1]}`;

/** `subset` names the rows in messages, and gives them a random stream of their own. */
export function makeFolds(scheme: Scheme, rowCount: number, key: () => Key, subset: string, seed: number): Folds {
  const need = (wanted: number, found: number, things: string, fix: string): void => {
    if (found >= wanted) return;
    refuse(
      scheme.span,
      `This scheme needs at least ${wanted} ${things}, and ${subset === ALL_ROWS ? "the table" : `the subset "${subset}"`} has ${found}.`,
      fix,
    );
  };
  const shuffled = (count: number, repeat = 0): Int32Array =>
    shuffle(allRows(count), keyedRandom(seed, scheme.kind, subset, repeat));
  const FEWER = "Ask for fewer folds.";

  if (scheme.kind === "kfold") {
    const { folds } = scheme;
    need(folds, rowCount, "rows", FEWER);
    const ranks = shuffled(rowCount);
    return {
      title: `${folds}-fold cross-validation`,
      labels: numbered("fold", folds),
      roles: (fold) => rolesBy(ranks, (rank) => heldOutIf(rank % folds === fold)),
    };
  }
  if (scheme.kind === "splits") {
    const { repeats, test } = scheme;
    // Rounded up, as in scikit-learn. The margin keeps 0.1 × 30 from becoming 4.
    const heldOut = Math.max(1, Math.ceil(test * rowCount - 1e-9));
    need(2, rowCount - heldOut, "training rows", "Hold out a smaller share, or use more rows.");
    const percent = (share: number): number => Number((100 * share).toPrecision(4));
    return {
      title: `${repeats} random ${percent(1 - test)}/${percent(test)} split${repeats === 1 ? "" : "s"}`,
      labels: numbered("split", repeats),
      roles: (fold) => rolesBy(shuffled(rowCount, fold), (rank) => heldOutIf(rank < heldOut)),
    };
  }

  const { name, index, levels } = key();
  const count = levels.length;
  if (scheme.kind === "units") {
    const folds = scheme.folds ?? (count <= MOST_SINGLE_UNITS ? Math.max(2, count) : USUAL_UNIT_FOLDS);
    need(folds, count, `levels of ${name}`, count < 2 ? "Hold out by another column." : FEWER);
    const ranks = folds === count ? allRows(count) : shuffled(count);
    return {
      title: `Held-out levels of ${name}`,
      labels: folds === count ? levels : numbered("fold", folds),
      roles: (fold) => rolesBy(index, (level) => heldOutIf(ranks[level] % folds === fold)),
    };
  }

  const { folds } = scheme;
  if (scheme.kind === "periods") {
    need(folds, count, `periods of ${name}`, FEWER);
    const start = (fold: number): number => Math.floor((fold * count) / folds);
    return {
      title: `Held-out blocks of ${name}`,
      labels: Array.from({ length: folds }, (_, fold) => spanOf(levels, start(fold), start(fold + 1))),
      roles: (fold) => rolesBy(index, (period) => heldOutIf(period >= start(fold) && period < start(fold + 1))),
    };
  }
  // By default the later half of the periods is forecast.
  const horizon = scheme.horizon ?? Math.max(1, Math.floor(count / (2 * folds)));
  need(folds * horizon + 1, count, `periods of ${name}`, "Ask for fewer folds or a shorter horizon.");
  const start = (fold: number): number => count - (folds - fold) * horizon;
  return {
    title: `Forward in ${name}, ${horizon === 1 ? "1 period" : `up to ${horizon} periods`} ahead`,
    labels: Array.from({ length: folds }, (_, fold) => spanOf(levels, start(fold), start(fold + 1))),
    roles: (fold) =>
      rolesBy(index, (period) => (period >= start(fold + 1) ? ROLE.unused : heldOutIf(period >= start(fold)))),
  };
}
