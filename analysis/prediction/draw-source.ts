// The draws of every parameter that a model's rows read: the fit's own, thinned, and new ones for new levels.
import type { Block, Model, PooledBlock } from "../../compiler/model/model.ts";
import { periodDraws } from "../../compiler/model/period-draws.ts";
import type { Draws } from "../fit.ts";
import { drawsByName } from "../named-draws.ts";
import { keyedRandom } from "./keyed-random.ts";
import { newLevelSampler, stratifiedNormals } from "./new-levels.ts";

/**
 * What stands for a row's pooled group effects. `own`: those of its levels, and a draw for a new level. `typical`:
 * zero. `average`: a draw, as if every level were new, so that a mean over the draws is the mean over all groups.
 * Effects that follow each other in time are always the period's own.
 */
export const GROUP_CHOICES = ["own", "typical", "average"] as const;
export type GroupChoice = (typeof GROUP_CHOICES)[number];

type Makers = Map<string, () => Float64Array>;

/** 128 MiB. Beyond it draws are made again, so that many new levels never make a draws × rows matrix. */
const MOST_NUMBERS_KEPT = 2 ** 24;

export const blocksOf = (model: Model): Block[] => model.predictors.flatMap(({ blocks }) => blocks);

export class DrawSource {
  readonly count: number;
  private readonly total: number;
  private readonly fitted: (name: string) => Float64Array;
  private readonly names: ReadonlySet<string>;
  private readonly seed: number;
  private readonly groups: GroupChoice;
  private readonly kept = new Map<string, Float64Array>();

  constructor(draws: Draws, most: number, seed: number, groups: GroupChoice = "own") {
    this.total = draws.chains * draws.perChain;
    this.count = Math.min(most, this.total);
    this.fitted = drawsByName(draws);
    this.names = new Set(draws.names);
    this.seed = seed;
    this.groups = groups;
  }

  readonly has = (name: string): boolean => this.names.has(name);

  /** A look-up by name for this model's rows. */
  lookUp(model: Model): (name: string) => Float64Array {
    const makers: Makers = new Map();
    for (const block of blocksOf(model)) {
      if (block.isFixed) continue;
      if (block.process) this.addPeriods(block, makers);
      else this.addLevels(block, makers);
    }
    return (name) => makers.get(name)?.() ?? this.thinned(name);
  }

  private addLevels(block: PooledBlock, makers: Makers): void {
    const { effects, grouping } = block;
    const isOwn = this.groups === "own";
    const levels = [...grouping.levels.keys()].filter((level) => !(isOwn && this.has(effects[0].levelNames[level])));
    if (levels.length === 0) return;
    const zeros = new Float64Array(this.count);
    const sample = this.groups === "typical" ? undefined : newLevelSampler(block, (name) => this.thinned(name));
    for (const level of levels) {
      const keys = effects.map(({ sd, label, levelNames }) => (isOwn ? levelNames[level] : `any ${sd.name} ${label}`));
      keys.forEach((key, effect) => {
        makers.set(effects[effect].levelNames[level], () => {
          if (!sample) return zeros;
          return this.kept.get(key) ?? this.keep(keys, sample(keyedRandom(this.seed, "level", keys[0])))[effect];
        });
      });
    }
  }

  private addPeriods(block: PooledBlock, makers: Makers): void {
    const drawsAt = periodDraws(
      block,
      (name) => (this.has(name) ? this.thinned(name) : undefined),
      (key) => stratifiedNormals(this.count, keyedRandom(this.seed, "period", key)),
    );
    for (const [level, name] of block.effects[0].levelNames.entries()) {
      if (!this.has(name)) makers.set(name, () => this.kept.get(name) ?? this.keep([name], [drawsAt(level)])[0]);
    }
  }

  private thinned(name: string): Float64Array {
    const { count, total } = this;
    if (count === total) return this.fitted(name);
    const known = this.kept.get(name);
    if (known) return known;
    const [all, some] = [this.fitted(name), new Float64Array(count)];
    for (let at = 0; at < count; at++) some[at] = all[Math.floor((at * total) / count)];
    return this.keep([name], [some])[0];
  }

  private keep(keys: readonly string[], draws: Float64Array[]): Float64Array[] {
    if (this.kept.size * this.count > MOST_NUMBERS_KEPT) this.kept.clear();
    for (const [at, key] of keys.entries()) this.kept.set(key, draws[at]);
    return draws;
  }
}
