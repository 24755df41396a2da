// One step of Hamiltonian motion at unit mass, cut into shorter steps where the density bends too sharply for it.
import type { VectorRoutines } from "../../compiler/wasm/vector-routines.ts";
import { type Arena, paddedBytes } from "./arena.ts";

/** The log density at one address, with its gradient written to another. */
export interface Potential {
  readonly dimension: number;
  evaluate(position: number, gradient: number): number;
}

/** The vectors are addresses in an arena. */
export interface Point {
  readonly position: number;
  readonly gradient: number;
  logDensity: number;
  /** With the momentum that the trajectory has here. */
  energy: number;
}

/** `refined` took shorter steps. An `irreversible` step ends the trajectory, and a `divergent` one also tells of bias. */
export type Outcome = "whole" | "refined" | "irreversible" | "divergent";

/** A step that changes the energy by more than this is taken again in halves. */
const LARGEST_ENERGY_ERROR = 4;
const MOST_PARTS = 64;

export const takePoint = (arena: Arena, dimension: number): Point => ({
  position: arena.take(dimension),
  gradient: arena.take(dimension),
  logDensity: Number.NaN,
  energy: Number.NaN,
});

export class Integrator {
  private readonly potential: Potential;
  private readonly routines: VectorRoutines;
  private readonly bytes: number;
  private readonly trial: Point;
  private readonly trialMomentum: number;

  constructor(potential: Potential, arena: Arena) {
    this.potential = potential;
    this.routines = arena.routines;
    this.bytes = paddedBytes(potential.dimension);
    this.trial = takePoint(arena, potential.dimension);
    this.trialMomentum = arena.take(potential.dimension);
  }

  /**
   * Returns whether the energy held. A standard normal's motion is solved exactly, and only the rest of the density
   * kicks the momentum (Shahbaba et al. 2014). Unlike the leapfrog's, the step then need not shrink as near-normal
   * coordinates are added.
   */
  private move(
    start: Point,
    startMomentum: number,
    end: Point,
    momentum: number,
    time: number,
    parts: number,
  ): boolean {
    const { routines, bytes } = this;
    const step = time / parts;
    for (let part = 0; part < parts; part++) {
      const from = part === 0 ? start : end;
      routines.kick(bytes, momentum, part === 0 ? startMomentum : momentum, from.position, from.gradient, step / 2);
      routines.rotate(bytes, end.position, from.position, momentum, Math.cos(step), Math.sin(step));
      end.logDensity = this.potential.evaluate(end.position, end.gradient);
      end.energy = routines.kick(bytes, momentum, momentum, end.position, end.gradient, step / 2) / 2 - end.logDensity;
      if (!Number.isFinite(end.energy)) return false;
    }
    return Math.abs(end.energy - start.energy) <= LARGEST_ENERGY_ERROR;
  }

  /**
   * Uses the fewest parts that hold the energy, as in WALNUTS (Bou-Rabee et al. 2025). The step counts only if the way
   * back would use as many, which keeps the posterior invariant.
   */
  step(start: Point, startMomentum: number, end: Point, momentum: number, time: number): Outcome {
    let parts = 1;
    while (!this.move(start, startMomentum, end, momentum, time, parts)) {
      if (parts === MOST_PARTS) return "divergent";
      parts *= 2;
    }
    for (let fewer = 1; fewer < parts; fewer *= 2) {
      if (this.move(end, momentum, this.trial, this.trialMomentum, -time, fewer)) return "irreversible";
    }
    return parts === 1 ? "whole" : "refined";
  }
}
