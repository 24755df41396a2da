// Times gradients on a device, whole and kernel by kernel, and on all the CPU's cores.

import type { GpuChains } from "../../runtime/backends/gpu-chains.ts";
import { Commands, type Kernel } from "../../runtime/backends/gpu-commands.ts";
import type { Gpu } from "../../runtime/backends/gpu-device.ts";
import type { Run } from "../../study/chains.ts";
import { cpuEngine } from "../../study/cpu-engine.ts";
import { type Tracker, trackerFor } from "../../study/progress.ts";
import type { Workers } from "../../study/workers.ts";
import type { Subject } from "./subject.ts";

/** Repeats the work more and more often, until the time of one round trip no longer counts. */
async function millisecondsEach(least: number, repeat: (times: number) => Promise<unknown>): Promise<number> {
  await repeat(1);
  for (let times = 1; ; times *= 2) {
    const started = performance.now();
    await repeat(times);
    const elapsed = performance.now() - started;
    if (elapsed >= least) return elapsed / times;
  }
}

/** Over whole trajectories of eight steps, with their momentum draws and accept steps. */
export async function gpuGradientsPerSecond(device: GpuChains): Promise<number> {
  const trajectory = { steps: 8, sizes: new Float64Array(device.chains).fill(0.1) };
  const each = await millisecondsEach(1000, (times) => device.advance(Array(times).fill(trajectory)));
  return (1000 * trajectory.steps * device.chains) / each;
}

export async function kernelTimes(gpu: Gpu, { machine }: GpuChains) {
  const dispatch = (kernel: Kernel, times: number) =>
    gpu.attempt(() => {
      const commands = new Commands(gpu.device, Infinity);
      for (let time = 0; time < times; time++) {
        for (const buffer of kernel.bindGroups.keys()) commands.dispatch(kernel, buffer, machine.chains);
      }
      commands.flush();
      return gpu.device.queue.onSubmittedWorkDone();
    });
  const times: { routine: string; label: string; milliseconds: number }[] = [];
  for (const [routine, kernels] of machine.routines) {
    for (const kernel of kernels) {
      const milliseconds = await millisecondsEach(25, (count) => dispatch(kernel, count));
      times.push({ routine, label: kernel.label, milliseconds });
    }
  }
  return times;
}

/** With one chain of NUTS on each core, which is the CPU's fastest arrangement. */
export async function cpuGradientsPerSecond({ compiled, target, metric }: Subject, workers: Workers): Promise<number> {
  let milliseconds = 0;
  const track: Tracker = async (phase, total, work) => {
    const started = performance.now();
    const result = await trackerFor("benchmark")(phase, total, work);
    if (phase !== "summarising") milliseconds = performance.now() - started;
    return result;
  };
  const means = { workers, track, kernels: compiled.kernels, names: compiled.posterior.shape.names };
  const engine = cpuEngine(means, { chains: workers.cores, draws: 1 });
  engine.crew.target.moveTo(target.kernels.vector("reference"));
  const course = { metric, tuning: { warmup: 20, targetAcceptance: 0.8 }, seed: 1, attempt: 0 };
  const gradientsOf = ({ chains }: Run): number => chains.reduce((sum, { gradients }) => sum + gradients, 0);
  // The first run starts the threads and lets their code be optimised, so only the runs that follow it are timed.
  for (let before = await engine.run(course, 4); ; ) {
    const run = await engine.run(course, 4 * before.draws.perChain, before);
    if (milliseconds >= 1000) return (1000 * (gradientsOf(run) - gradientsOf(before))) / milliseconds;
    before = run;
  }
}
