// The kernels of gp(), each written once as an expression, which the compiler differentiates.
import type { Algebra } from "../../core/algebra.ts";

/** A function of r² = Σ γ_d Δ_d², which is 1 at r = 0. */
export interface StationaryKernel {
  readonly correlation: <T>(a: Algebra<T>, squared: T) => T;
  /**
   * Its spectrum at γ = 1 is a Student distribution with these degrees of freedom and this squared scale. The
   * Hilbert-space basis and joint draws of the function both follow from it.
   */
  readonly spectrum: { readonly freedom: number; readonly squaredScale: number };
  /** For the equations. */
  readonly text: string;
}

/** A root has no derivative at 0. This floor moves the Matérn kernels by no more than rounding does. */
const scaledRoot = <T>(a: Algebra<T>, factor: number, squared: T): T => a.sqrt(a.mul(factor, a.max(squared, 1e-16)));

export const STATIONARY = {
  ard: {
    correlation: (a, squared) => a.exp(a.neg(squared)),
    spectrum: { freedom: Infinity, squaredScale: 2 },
    text: "exp(-r²)",
  },
  matern32: {
    correlation(a, squared) {
      const s = scaledRoot(a, 3, squared);
      return a.mul(a.add(1, s), a.exp(a.neg(s)));
    },
    spectrum: { freedom: 3, squaredScale: 1 },
    text: "(1 + √3 r)·exp(-√3 r)",
  },
  matern52: {
    correlation(a, squared) {
      const s = scaledRoot(a, 5, squared);
      return a.mul(a.add(a.add(1, s), a.mul(1 / 3, a.mul(s, s))), a.exp(a.neg(s)));
    },
    spectrum: { freedom: 5, squaredScale: 1 },
    text: "(1 + √5 r + 5r²/3)·exp(-√5 r)",
  },
} satisfies Record<string, StationaryKernel>;

export type StationaryName = keyof typeof STATIONARY;
/** `linear` and `dot` are both x·x′, and only `linear` brings an amplitude. */
export type KernelName = StationaryName | "linear" | "dot";

export const KERNEL_NAMES = ["linear", "dot", ...Object.keys(STATIONARY)] as readonly KernelName[];

export const isStationary = (name: string): name is StationaryName => Object.hasOwn(STATIONARY, name);
