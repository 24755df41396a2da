// Runs a program of some kernels on either back end, from the same named vectors that the interpreter takes.
import { expect } from "vitest";
import type { Compiled } from "../../compiler/compile.ts";
import { compileSingle } from "../../compiler/compile-single.ts";
import { interpret } from "../../compiler/graph/interpret.ts";
import type { Kernels } from "../../compiler/kernel/kernel.ts";
import { planOf } from "../../compiler/wgsl/emit.ts";
import { CpuKernels, compileForCpu } from "../../runtime/backends/cpu.ts";
import type { Gpu } from "../../runtime/backends/gpu-device.ts";
import { GpuMachine, limitsOf } from "../../runtime/backends/gpu-machine.ts";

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

const sharedSpaceOf = (kernels: Kernels, vectors: Vectors): Float64Array =>
  preparedCpu(kernels, vectors).view({ space: "shared", offset: 0, length: kernels.sizes.shared });

/** The program's result for each position, with NaN where a number is invalid. */
export async function runManyOnGpu(
  gpu: Gpu,
  kernels: Kernels,
  name: string,
  vectors: Vectors,
  positions: readonly Float64Array[],
): Promise<Float32Array[]> {
  const chains = positions.length;
  const programs = kernels.programs.filter((program) => program.name === name);
  const plan = planOf({ ...kernels, programs }, sharedSpaceOf(kernels, vectors), limitsOf(gpu, chains));
  const machine = await GpuMachine.load(gpu, plan, chains);
  const { offset, length } = kernels.vectors.get("position");
  const values = new Float32Array(length * chains).map((_, at) => positions[at % chains][Math.floor(at / chains)]);
  const { result } = programs[0];
  const [all] = await machine.perform([
    { write: offset, values },
    { run: name },
    { read: result.offset, length: result.length },
  ]);
  machine.release();
  return positions.map((_, chain) =>
    all.filter((_, at) => at % chains === chain).map((value) => (Number.isFinite(value) ? value : Number.NaN)),
  );
}

export const runOnGpu = async (gpu: () => Gpu, kernels: Kernels, name: string, vectors: Vectors) =>
  (await runManyOnGpu(gpu(), kernels, name, vectors, [vectors.position]))[0];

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

/** The kernels that a device runs give the gradient, and the change in log density since position 0. */
export async function expectSameOnGpu(
  gpu: (() => Gpu) | undefined,
  compiled: Compiled,
  vectors: Vectors,
): Promise<void> {
  const kernels = compileSingle(compiled);
  const expected = interpret(compiled.gradient, vectors);
  const [origin] = interpret(compiled.simplified, { ...vectors, position: vectors.position.map(() => 0) });
  // A software adapter compiles slowly, so WebAssembly stands in for it on the longest gradients and on all changes.
  const isShort = gpu && kernels.programs[0].loops.every(({ instructions }) => instructions.length < 1000);
  const slopes = isShort ? await runOnGpu(gpu, kernels, "gradient", vectors) : runOnCpu(kernels, "gradient", vectors);
  expectWithin(slopes, expected.subarray(0, -1), mixed(1e-4));
  expectWithin(runOnCpu(kernels, "change", vectors), [expected.at(-1) - origin], mixed(1e-5));
}
