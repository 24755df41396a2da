// The sampler's unconstrained coordinates, their priors and Jacobians, and the reference point at which they are zero.
import { DISTRIBUTIONS, type Distribution } from "../families/prior-distributions.ts";
import type { Graph, Operand } from "../graph/graph.ts";
import { type Axis, type Node, type Output, SCALAR, type Vector } from "../graph/node.ts";
import { substitute } from "../graph/rewrite.ts";
import type { Parameter } from "../model/model.ts";
import { type Matrix, matrix } from "./matrix.ts";

/** A number, or one along an axis, of the reference point. */
export interface Held {
  readonly node: Node;
  /** Sets what it becomes when the reference point moves to the current position. */
  follow(next: Node): void;
}

/** A number with the prior normal(0, sd). */
export interface WeightTerms {
  readonly sd: Node;
  /** The precision that the rows add, and the change in their slope that earlier coordinates have made. */
  readonly information: Node;
  readonly pull: Node;
  /** Its centre grows with the rows' share of its precision, to this power. */
  readonly follows: number;
}

/** softplus of this is 2. An SD is then linear in its coordinate around the reference, and exponential near zero. */
const SD_KNEE = Math.log(Math.expm1(2));
/** Below this many levels an SD's posterior has a long right tail, which a logarithm shortens. */
const FEWEST_LEVELS_FOR_KNEE = 8;

/** A narrow prior with heavy tails makes a mode of its own, while the data make another far out in its tail. */
function isSpike({ prior }: Parameter, largeChange: number): boolean {
  const isHeavy = prior.kind === "distribution" && (prior.name === "cauchy" || prior.name === "student_t");
  return isHeavy && prior.args[prior.args.length - 1] < largeChange / 4;
}

export class Coordinates {
  readonly position: Vector;
  readonly reference: Vector;
  /** The terms of the log prior, Jacobians included. */
  readonly logPrior: Node[] = [];
  /** The reference point that the current position would give. */
  readonly refreshed: Output[] = [];
  private readonly starts: number[] = [];
  private readonly secondStarts = new Map<string, number>();
  private readonly g: Graph;

  constructor(g: Graph) {
    this.g = g;
    this.position = g.vector("position", "parameter");
    this.reference = g.vector("reference", "reference");
  }

  hold(name: string, axis: Axis, start = 0): Held {
    const node = this.g.input(this.reference, name, axis);
    const slot = this.refreshed.push({ axis, node }) - 1;
    this.starts.push(start);
    return {
      node,
      follow: (next) => {
        this.refreshed[slot] = { axis, node: next };
      },
    };
  }

  private referenceWith(changes?: ReadonlyMap<string, number>): Float64Array {
    const values = new Float64Array(this.reference.length);
    this.reference.inputs.forEach((node, slot) => {
      if (node.op !== "input") return;
      values.fill(changes?.get(node.name) ?? this.starts[slot], node.offset, node.offset + node.axis.size);
    });
    return values;
  }

  startingReference(): Float64Array {
    return this.referenceWith();
  }

  /** A start near another mode, if the model may have one. */
  secondReference(): Float64Array | undefined {
    return this.secondStarts.size > 0 ? this.referenceWith(this.secondStarts) : undefined;
  }

  private free(name: string, start: number, scale: Operand, shift: Operand = 0): Node {
    const held = this.hold(name, SCALAR, start);
    const value = this.g.add(this.g.sub(held.node, shift), this.g.mul(scale, this.g.input(this.position, name)));
    held.follow(value);
    return value;
  }

  private withPrior({ prior }: Parameter, value: Node, logJacobian: Operand): Node {
    this.logPrior.push(this.g.real(logJacobian));
    if (prior.kind === "distribution") {
      const { logKernel }: Distribution = DISTRIBUTIONS[prior.name];
      this.logPrior.push(logKernel(this.g, value, ...prior.args));
    }
    return value;
  }

  private atReference(value: Node): Node {
    return substitute(this.g, value, new Map(this.position.inputs.map((input) => [input, this.g.constant(0)])));
  }

  /** How much a value of earlier coordinates has grown since the reference point. */
  private growth(value: Node): Node {
    return this.g.div(value, this.atReference(value));
  }

  /** Its coordinate stretches with its conditional SD. `move` is its change since the reference point. */
  weight(name: string, { sd, information, pull, follows }: WeightTerms): { value: Node; move: Node } {
    const { g } = this;
    const variance = g.div(1, g.add(information, g.div(1, g.mul(sd, sd))));
    const scale = g.mul(this.atReference(sd), g.sqrt(this.growth(variance)));
    const share = this.growth(g.mul(variance, information));
    const held = this.hold(name, SCALAR);
    const centre = g.mul(held.node, follows === 1 ? share : g.exp(g.mul(follows, g.log(share))));
    const value = g.total([centre, g.mul(variance, pull), g.mul(scale, g.input(this.position, name))]);
    held.follow(value);
    const standard = g.div(value, sd);
    this.logPrior.push(g.sub(g.log(g.div(scale, sd)), g.mul(0.5, g.mul(standard, standard))));
    return { value, move: g.sub(value, held.node) };
  }

  /**
   * A parameter within its bounds. `start` and `scale` are rough guesses at its value and at a large change. An unbounded
   * one's coordinate stretches with its `variance` given the earlier coordinates, and makes up for their `shift`.
   */
  scalar(parameter: Parameter, start: number, scale: number, variance?: Node, shift: Operand = 0): Node {
    const { g } = this;
    const { name, prior, lower, upper } = parameter;
    if (prior.kind === "constant") return g.constant(prior.value);
    if (lower === -Infinity && upper === Infinity) {
      if (isSpike(parameter, scale)) this.secondStarts.set(name, start + scale);
      const stretch = g.sqrt(variance ? this.growth(variance) : 1);
      return this.withPrior(parameter, this.free(name, start, g.mul(scale, stretch), shift), g.log(stretch));
    }
    const isInside = start > lower && start < upper;
    if (Number.isFinite(lower) && Number.isFinite(upper)) {
      const t = this.free(name, isInside ? Math.log((start - lower) / (upper - start)) : 0, 1);
      const logJacobian = g.neg(g.add(g.softplus(t), g.softplus(g.neg(t))));
      return this.withPrior(parameter, g.add(lower, g.mul(upper - lower, g.logistic(t))), logJacobian);
    }
    const [bound, side] = Number.isFinite(lower) ? [lower, 1] : [upper, -1];
    const t = this.free(name, Math.log(isInside ? Math.abs(start - bound) : scale / 10), 1);
    return this.withPrior(parameter, g.add(bound, g.mul(side, g.exp(t))), t);
  }

  groupSd(parameter: Parameter, start: number, levels: number, secondStart?: number): Node {
    const { g } = this;
    const { name, prior, lower, upper } = parameter;
    const isPlain = prior.kind !== "constant" && lower === 0 && upper === Infinity;
    const hasKnee = isPlain && levels >= FEWEST_LEVELS_FOR_KNEE;
    if (secondStart !== undefined && prior.kind !== "constant" && secondStart > lower && secondStart < upper) {
      const unbounded = Math.log((secondStart - lower) / (upper === Infinity ? 1 : upper - secondStart));
      this.secondStarts.set(name, hasKnee ? secondStart : unbounded);
    }
    if (!hasKnee) return this.scalar(parameter, start, start);
    const held = this.hold(name, SCALAR, start);
    const t = g.add(SD_KNEE, g.mul(2, g.input(this.position, name)));
    const sd = g.mul(g.mul(0.5, held.node), g.softplus(t));
    held.follow(sd);
    // The held factor is a constant, but with it densities at different reference points can be compared.
    return this.withPrior(parameter, sd, g.add(g.log(held.node), g.log(g.logistic(t))));
  }

  /**
   * The Cholesky factor of a correlation matrix with an LKJ prior, from partial correlations tanh(t). Those of column j
   * are independent, each beta with both shapes η + (size − 2 − j)/2 (Lewandowski, Kurowicka and Joe 2009).
   */
  correlationFactor(
    names: readonly string[],
    size: number,
    eta: number,
    secondPartials: readonly number[] = [],
  ): Matrix {
    const { g } = this;
    const factor = matrix(size, size, () => g.constant(0));
    for (const [at, partial] of secondPartials.entries()) this.secondStarts.set(names[at], Math.atanh(partial));
    let pair = 0;
    for (let row = 0; row < size; row++) {
      let remaining = g.constant(1);
      for (let column = 0; column < row; column++) {
        const twice = g.mul(2, this.free(names[pair++], 0, 1));
        const [up, down] = [g.logistic(twice), g.logistic(g.neg(twice))];
        this.logPrior.push(g.mul(eta + (size - 2 - column) / 2, g.add(g.log(up), g.log(down))));
        factor[row][column] = g.mul(remaining, g.sub(up, down));
        remaining = g.mul(remaining, g.mul(2, g.sqrt(g.mul(up, down))));
      }
      factor[row][row] = remaining;
    }
    return factor;
  }
}
