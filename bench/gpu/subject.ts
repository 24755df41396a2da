// A simulated model at its reference point, with the ways to put it on a device. Tests use these too.
import { type Compiled, compile } from "../../compiler/compile.ts";
import { compileSingle } from "../../compiler/compile-single.ts";
import type { Kernels } from "../../compiler/kernel/kernel.ts";
import type { Model } from "../../compiler/model/model.ts";
import { Random } from "../../core/random.ts";
import { compileForCpu } from "../../runtime/backends/cpu.ts";
import { CpuTarget } from "../../runtime/backends/cpu-target.ts";
import { GpuChains } from "../../runtime/backends/gpu-chains.ts";
import type { Gpu } from "../../runtime/backends/gpu-device.ts";
import { curvatureMetric } from "../../runtime/sampler/curvature.ts";
import type { Metric } from "../../runtime/sampler/metric.ts";
import { findReference } from "../../runtime/sampler/reference.ts";

export interface Subject {
  readonly compiled: Compiled;
  readonly single: Kernels;
  readonly target: CpuTarget;
  readonly metric: Metric;
}

export function subjectOf(model: Model): Subject {
  const compiled = compile(model);
  const { startingReference, scalars } = compiled.posterior.shape;
  const target = new CpuTarget(compileForCpu(compiled.kernels, 1), 0);
  const metric = curvatureMetric(target, scalars, findReference(target, startingReference, scalars), new Random(1));
  return { compiled, single: compileSingle(compiled), target, metric };
}

/** Chains at standard normal points, which is about where a posterior's draws lie. */
export async function placedChains(gpu: Gpu, { single, target, metric }: Subject, chains: number): Promise<GpuChains> {
  const reference = target.kernels.vector("reference");
  const device = await GpuChains.load(gpu, single, { reference, metric, chains, random: new Random(2) });
  const zeros = new Float64Array(device.dimension);
  const random = new Random(3);
  const points = new Float32Array(device.dimension * chains).map(() => random.normal());
  await device.place({ centres: zeros, scales: zeros.map(() => 1), skews: zeros }, points);
  return device;
}
