// Runs a program of some kernels on either back end, from the same named vectors that the interpreter takes.
import { expect } from "vitest";
import type { Kernels } from "../../compiler/kernel/kernel.ts";
import { CpuKernels, compileForCpu } from "../../runtime/backends/cpu.ts";
import type { Gpu, GpuProgram } from "../../runtime/backends/gpu.ts";

export type Vectors = Readonly<Record<string, Float64Array>>;

export function preparedCpu(kernels: Kernels, vectors: Vectors): CpuKernels {
  const cpu = new CpuKernels(compileForCpu(kernels, 1), 0);
  for (const name of kernels.vectors.keys()) if (name in vectors) cpu.vector(name).set(vectors[name]);
  cpu.prepare();
  return cpu;
}

export function runOnCpu(kernels: Kernels, name: string, vectors: Vectors): Float64Array {
  const { run, result } = preparedCpu(kernels, vectors).program(name);
  // Twice, so that a sum which is not cleared shows.
  run();
  run();
  return result.slice();
}

export const sharedSpaceOf = (kernels: Kernels, vectors: Vectors): Float64Array =>
  preparedCpu(kernels, vectors).view({ space: "shared", offset: 0, length: kernels.sizes.shared });

export async function loadedOnGpu(
  gpu: Pick<Gpu, "load">,
  kernels: Kernels,
  name: string,
  vectors: Vectors,
  chains = 1,
): Promise<GpuProgram> {
  const program = await gpu.load(kernels, name, chains);
  program.upload(sharedSpaceOf(kernels, vectors));
  return program;
}

export async function runOnGpu(gpu: Pick<Gpu, "load">, kernels: Kernels, name: string, vectors: Vectors) {
  const program = await loadedOnGpu(gpu, kernels, name, vectors);
  return (await program.evaluate([vectors.position]))[0];
}

/** A NaN on either side fails. */
export function expectWithin(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  allowed: (expected: number, at: number) => number,
): void {
  expect(actual.length).toBe(expected.length);
  const misses = Array.from(expected, (value, at) => ({ at, actual: actual[at], expected: value })).filter(
    (pair) =>
      !(pair.actual === pair.expected || Math.abs(pair.actual - pair.expected) <= allowed(pair.expected, pair.at)),
  );
  expect(misses.slice(0, 5)).toEqual([]);
}

/** Relative for large numbers and absolute for small ones. */
export const mixed =
  (tolerance: number) =>
  (expected: number): number =>
    tolerance * (1 + Math.abs(expected));

/** The derivative at 0 by the five-point rule, whose error falls with the step's fourth power. */
export const derivative = (f: (shift: number) => number, step: number): number =>
  (8 * (f(step) - f(-step)) - (f(2 * step) - f(-2 * step))) / (12 * step);
