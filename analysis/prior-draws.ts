// Draws from a model's prior. They share no transformation with the sampler's density, so that they can test it.
import { priorQuantile } from "../compiler/families/prior-quantile.ts";
import { thresholdsOf } from "../compiler/families/sized.ts";
import { basisSd } from "../compiler/gp/basis.ts";
import { createGraph } from "../compiler/graph/graph.ts";
import { interpret } from "../compiler/graph/interpret.ts";
import type { Basis, Model, Parameter, PooledBlock, Predictor } from "../compiler/model/model.ts";
import { periodDraws } from "../compiler/model/period-draws.ts";
import { addScaled, dot } from "../core/linear-algebra.ts";
import { InputError, type Problem, refuse } from "../core/problem.ts";
import { Random } from "../core/random.ts";
import { VARIATES, type Variate } from "../core/variates.ts";
import type { Draws } from "./fit.ts";

/** Apart from the streams of a fit with the same seed. */
const STREAM = 100;
const MOST_TRIES_FOR_ORDER = 100_000;

function parametersOf({ predictors, scalars }: Model): Parameter[] {
  const inPredictors = predictors.flatMap(({ intercept, slopes, blocks, bases }) => [
    intercept,
    ...slopes.map(({ coefficient }) => coefficient),
    ...blocks.flatMap((block) =>
      block.isFixed ? block.effects.map(({ each }) => each) : block.effects.map(({ sd }) => sd),
    ),
    ...blocks.map(({ process }) => process?.correlation),
    ...bases.flatMap(({ hyperparameters }) => hyperparameters.map(({ parameter }) => parameter)),
  ]);
  return [...inPredictors.filter((parameter) => parameter !== undefined), ...scalars];
}

/** Why nothing can be drawn from the model's prior, if that is so. */
export function priorObstacle(model: Model): Problem | undefined {
  const { name, method, predictors } = model;
  if (method === "ml") return { message: `The model ${name} has no priors to draw from.`, fix: "Use method: hmc." };
  if (predictors.some(({ gps }) => gps.length > 0)) {
    return {
      message: `The exact gp() of ${name} has no draws from its prior.`,
      fix: "Give it a basis, as in gp(x, k = 20).",
    };
  }
  const flat = parametersOf(model).find(
    ({ prior, lower, upper }) => prior.kind === "flat" && upper - lower === Infinity,
  );
  return (
    flat && {
      message: `Nothing can be drawn from the flat prior of ${flat.name} in ${name}.`,
      fix: "Give it a proper prior.",
    }
  );
}

class PriorSampler {
  readonly drawn = new Map<string, Float64Array>();
  private readonly count: number;
  private readonly random: Random;
  private readonly quantiles = new Map<string, (p: number) => number>();

  constructor(count: number, random: Random) {
    this.count = count;
    this.random = random;
  }

  private of = (name: string): Float64Array => this.drawn.get(name) as Float64Array;

  private normals = (): Float64Array => new Float64Array(this.count).map(() => this.random.normal());

  private sampler({ prior, lower, upper }: Parameter): () => number {
    const key = JSON.stringify([prior, String(lower), String(upper)]);
    const quantile = this.quantiles.get(key) ?? priorQuantile({ prior, lower, upper });
    this.quantiles.set(key, quantile);
    return () => quantile(this.random.uniform());
  }

  /** Draws a parameter on first use. */
  scalar(parameter: Parameter, name = parameter.name): Float64Array {
    if (!this.drawn.has(name)) this.drawn.set(name, new Float64Array(this.count).map(this.sampler(parameter)));
    return this.of(name);
  }

  /** Equal priors can be sorted. Others are drawn until they happen to rise. */
  ordered(members: readonly Parameter[]): void {
    const samplers = members.map((member) => this.sampler(member));
    const areAlike = new Set(members.map(({ prior }) => JSON.stringify(prior))).size === 1;
    for (const { name } of members) this.drawn.set(name, new Float64Array(this.count));
    const values = new Float64Array(members.length);
    for (let draw = 0, tries = 0; draw < this.count; ) {
      for (const [at, sample] of samplers.entries()) values[at] = sample();
      if (areAlike) values.sort();
      if (++tries > MOST_TRIES_FOR_ORDER) {
        refuse(
          undefined,
          `The priors of ${members[0].name} and its neighbours hardly ever put them in order.`,
          "Centre them on rising values.",
        );
      }
      if (values.some((value, at) => value < values[at - 1])) continue;
      for (const [at, { name }] of members.entries()) this.of(name)[draw] = values[at];
      draw++;
      tries = 0;
    }
  }

  /** The correlations of a Wishart matrix with 2η + size − 1 degrees of freedom are LKJ(η). Its factor is Bartlett's. */
  private directions(size: number, eta: number): Float64Array[] {
    const gamma = VARIATES.get("gamma_rng") as Variate;
    return Array.from({ length: size }, (_, row) => {
      const entries = new Float64Array(size).map((_zero, column) => (column < row ? this.random.normal() : 0));
      entries[row] = Math.sqrt(gamma.draw(this.random, eta + (size - 1 - row) / 2, 0.5));
      const length = Math.hypot(...entries);
      return entries.map((entry) => entry / length);
    });
  }

  private correlated(
    { effects, grouping }: PooledBlock,
    { names, eta }: NonNullable<PooledBlock["correlation"]>,
  ): void {
    const sds = effects.map(({ sd }) => this.scalar(sd));
    for (const name of [...names, ...effects.flatMap(({ levelNames }) => levelNames)])
      this.drawn.set(name, new Float64Array(this.count));
    const standard = new Float64Array(effects.length);
    for (let draw = 0; draw < this.count; draw++) {
      const factor = this.directions(effects.length, eta).map((row, at) => row.map((entry) => entry * sds[at][draw]));
      // The priors hold at the columns' centres, and what is reported at 0.
      for (const [at, { centre }] of effects.entries()) if (centre) addScaled(factor[0], -centre, factor[at]);
      if (effects.some(({ centre }) => centre)) sds[0][draw] = Math.hypot(...factor[0]);
      for (let row = 1, pair = 0; row < effects.length; row++) {
        for (let column = 0; column < row; column++) {
          this.of(names[pair++])[draw] = dot(factor[row], factor[column]) / (sds[row][draw] * sds[column][draw]);
        }
      }
      for (const level of grouping.levels.keys()) {
        this.random.fillNormal(standard);
        for (const [at, { levelNames }] of effects.entries())
          this.of(levelNames[level])[draw] = dot(factor[at], standard);
      }
    }
  }

  private scaledNormals(name: string, sd: Float64Array): void {
    this.drawn.set(
      name,
      sd.map((value) => value * this.random.normal()),
    );
  }

  private pooled(block: PooledBlock): void {
    const { effects, correlation, process } = block;
    if (correlation) this.correlated(block, correlation);
    else if (process) {
      for (const parameter of [effects[0].sd, process.correlation]) if (parameter) this.scalar(parameter);
      const drawsAt = periodDraws(block, (name) => this.drawn.get(name), this.normals);
      for (const [level, name] of effects[0].levelNames.entries()) this.drawn.set(name, drawsAt(level));
    } else
      for (const { sd, levelNames } of effects)
        for (const name of levelNames) this.scaledNormals(name, this.scalar(sd));
  }

  private basis({ columns, hyperparameters, gp }: Basis): void {
    const values = hyperparameters.map(({ parameter }) => this.scalar(parameter));
    const g = createGraph();
    const axis = { name: "draw", size: this.count };
    const nodes = values.map((draws) => g.data("hyperparameter", axis, draws));
    for (const [at, { name }] of columns.entries()) {
      const node = gp ? basisSd(g, gp.spectrum, nodes, at) : nodes[0];
      this.scaledNormals(name, interpret({ name, outputs: [{ axis, node }] }, {}));
    }
  }

  /** The priors of the intercept and of `thresholds`, which are drawn already, hold at the columns' centres. */
  predictor({ intercept, slopes, blocks, bases, totals }: Predictor, thresholds: readonly string[]): void {
    if (intercept) this.scalar(intercept);
    for (const { coefficient, centre } of slopes) {
      const draws = this.scalar(coefficient);
      if (intercept) addScaled(this.of(intercept.name), -centre, draws);
      for (const name of thresholds) addScaled(this.of(name), centre, draws);
    }
    for (const { name, of } of totals) {
      this.drawn.set(name, new Float64Array(this.count));
      for (const term of of) addScaled(this.of(name), 1, this.of(term));
    }
    for (const basis of bases) this.basis(basis);
    for (const block of blocks) {
      if (!block.isFixed) this.pooled(block);
      else for (const { each, levelNames } of block.effects) for (const name of levelNames) this.scalar(each, name);
    }
  }
}

/** Independent draws as one chain, of every parameter that a fit would report. */
export function priorDraws(model: Model, count: number, seed: number): Draws {
  const obstacle = priorObstacle(model);
  if (obstacle) throw new InputError(obstacle);
  const { family, scalars, predictors } = model;
  const sampler = new PriorSampler(count, new Random(seed, STREAM));
  for (const { elements, isOrdered } of family.vectors ?? []) {
    if (isOrdered) sampler.ordered(scalars.filter(({ name }) => elements.includes(name)));
  }
  for (const [at, predictor] of predictors.entries())
    sampler.predictor(predictor, (at === 0 && thresholdsOf(family)?.elements) || []);
  for (const scalar of scalars) sampler.scalar(scalar);

  const names = [...sampler.drawn.keys()];
  const values = new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT * names.length * count));
  for (const [at, draws] of [...sampler.drawn.values()].entries()) values.set(draws, at * count);
  return { names, chains: 1, perChain: count, values };
}
