// The no-U-turn sampler with multinomial sampling (Hoffman and Gelman 2014; Betancourt 2017), at unit mass.
import type { VectorRoutines } from "../../compiler/wasm/vector-routines.ts";
import type { Random } from "../../core/random.ts";
import { type Arena, paddedBytes } from "./arena.ts";
import { Integrator, type Point, type Potential, takePoint } from "./integrator.ts";

const MOST_DEPTH = 10;

/** One end of the trajectory. */
interface Edge {
  point: Point;
  readonly momentum: number;
}

export interface Transition {
  /** The mean acceptance probability over the trajectory, where a step that had to be cut up counts as rejected. */
  acceptance: number;
  energy: number;
  steps: number;
  isDivergent: boolean;
  isAtMostDepth: boolean;
}

const trailingZeros = (bits: number): number => 31 - Math.clz32(bits & -bits);

export class Nuts {
  /** The chain's state. */
  current: Point;
  /** About the latest transition. The object is reused. */
  private readonly last: Transition = { acceptance: 0, energy: 0, steps: 0, isDivergent: false, isAtMostDepth: false };
  private readonly potential: Potential;
  private readonly integrator: Integrator;
  private readonly random: Random;
  private readonly routines: VectorRoutines;
  private readonly bytes: number;
  private readonly edges: readonly Edge[];
  private readonly momentumSum: number;
  private readonly freshMomentum: Float64Array;
  /** Where the next step writes its point. */
  private spare: Point;
  /** The point chosen from the subtree being built. */
  private proposal: Point;
  private subtreeLogWeight = 0;
  private startEnergy = 0;
  // A step writes its momentum where it can stay for as long as it is the first or last of a pending stretch.
  private readonly firstMomenta: number;
  private readonly lastMomenta: number;
  private readonly sums: number;
  // The finished stretches that wait for a neighbour of their own length.
  private readonly pendingSum = new Int32Array(MOST_DEPTH + 1);
  private readonly pendingFirst = new Int32Array(MOST_DEPTH + 1);
  private readonly pendingLast = new Int32Array(MOST_DEPTH + 1);

  /** Takes the last vectors of the arena. */
  constructor(potential: Potential, arena: Arena, random: Random) {
    const { dimension } = potential;
    this.potential = potential;
    this.integrator = new Integrator(potential, arena);
    this.random = random;
    this.routines = arena.routines;
    this.bytes = paddedBytes(dimension);
    this.current = takePoint(arena, dimension);
    this.spare = takePoint(arena, dimension);
    this.proposal = takePoint(arena, dimension);
    this.edges = [0, 1].map(() => ({ point: takePoint(arena, dimension), momentum: arena.take(dimension) }));
    this.momentumSum = arena.take(dimension);
    this.firstMomenta = arena.take(dimension, MOST_DEPTH + 1);
    this.lastMomenta = arena.take(dimension, MOST_DEPTH + 1);
    this.sums = arena.take(dimension, MOST_DEPTH + 1);
    this.freshMomentum = arena.view(this.momentumSum, dimension);
  }

  /** To be called when the current position or the potential has been changed from outside. */
  reevaluate(): void {
    this.current.logDensity = this.potential.evaluate(this.current.position, this.current.gradient);
  }

  private copyPoint(to: Point, from: Point): void {
    this.routines.copy(this.bytes, to.position, from.position);
    this.routines.copy(this.bytes, to.gradient, from.gradient);
    to.logDensity = from.logDensity;
    to.energy = from.energy;
  }

  /** Moves the edge by one step, unless the trajectory must end here. */
  private advance(edge: Edge, from: number, momentum: number, stepSize: number): boolean {
    const { last, spare: reached } = this;
    const outcome = this.integrator.step(edge.point, from, reached, momentum, stepSize);
    last.steps++;
    last.isDivergent = outcome === "divergent";
    if (last.isDivergent || outcome === "irreversible") return false;
    this.spare = edge.point;
    edge.point = reached;

    const logWeight = this.startEnergy - reached.energy;
    if (outcome === "whole") last.acceptance += logWeight > 0 ? 1 : Math.exp(logWeight);
    // Choosing as the points come gives each its share of the subtree's weight.
    this.subtreeLogWeight = logAddExp(this.subtreeLogWeight, logWeight);
    if (this.random.uniform() < Math.exp(logWeight - this.subtreeLogWeight)) this.copyPoint(this.proposal, reached);
    return true;
  }

  /** Takes 2^depth steps from the edge, unless one fails or a part turns back. The result is the first pending stretch. */
  private buildSubtree(edge: Edge, depth: number, stepSize: number): boolean {
    const { routines, bytes, pendingSum, pendingFirst, pendingLast } = this;
    this.subtreeLogWeight = -Infinity;
    let previous = edge.momentum;
    let pending = 0;
    for (let step = 0; step < 1 << depth; step++) {
      const joins = trailingZeros(step + 1);
      const momentum =
        joins > 0 ? this.lastMomenta + joins * bytes : this.firstMomenta + trailingZeros(step | (1 << depth)) * bytes;
      if (!this.advance(edge, previous, momentum, stepSize)) return false;
      previous = momentum;

      let sum = momentum;
      let first = momentum;
      for (let join = 0; join < joins; join++) {
        pending--;
        const joined = this.sums + pending * bytes;
        const before = pendingFirst[pending];
        if (!routines.join(bytes, joined, pendingSum[pending], before, pendingLast[pending], sum, first, momentum))
          return false;
        sum = joined;
        first = before;
      }
      pendingSum[pending] = sum;
      pendingFirst[pending] = first;
      pendingLast[pending++] = momentum;
    }
    return true;
  }

  transition(stepSize: number, mostDepth = MOST_DEPTH): Transition {
    const { routines, bytes, edges, momentumSum, last, random } = this;
    random.fillNormal(this.freshMomentum);
    const squaredSpeed = routines.kick(bytes, momentumSum, momentumSum, momentumSum, momentumSum, 0);
    this.startEnergy = squaredSpeed / 2 - this.current.logDensity;
    this.current.energy = this.startEnergy;
    for (let side = 0; side < 2; side++) {
      this.copyPoint(edges[side].point, this.current);
      routines.copy(bytes, edges[side].momentum, momentumSum);
    }
    last.acceptance = 0;
    last.steps = 0;

    let logWeight = 0;
    let depth = 0;
    for (; depth < mostDepth; depth++) {
      const side = random.uniform() < 0.5 ? 0 : 1;
      const edge = edges[side];
      if (!this.buildSubtree(edge, depth, side === 0 ? -stepSize : stepSize)) break;

      // Favouring the new subtree moves the chain further, and keeps the posterior invariant.
      if (random.uniform() < Math.exp(this.subtreeLogWeight - logWeight)) {
        const chosen = this.proposal;
        this.proposal = this.current;
        this.current = chosen;
      }
      logWeight = logAddExp(logWeight, this.subtreeLogWeight);

      const far = edges[1 - side].momentum;
      const newest = this.pendingLast[0];
      if (
        !routines.join(
          bytes,
          momentumSum,
          momentumSum,
          far,
          edge.momentum,
          this.pendingSum[0],
          this.pendingFirst[0],
          newest,
        )
      )
        break;
      routines.copy(bytes, edge.momentum, newest);
    }
    last.energy = this.current.energy;
    last.isAtMostDepth = depth === mostDepth;
    last.acceptance /= last.steps;
    return last;
  }
}

function logAddExp(a: number, b: number): number {
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}
