// The GPUs that a run could use, and the rule by which it takes one. Dawn is loaded only on demand.
import type { Kernels } from "../compiler/kernel/kernel.ts";
import { InputError } from "../core/problem.ts";
import type { Gpu, GpuDescription } from "../runtime/backends/gpu-device.ts";
import type { ModelOptions } from "./session.ts";

/** `auto` looks for a GPU when a gradient has a loop this long. The rule is fixed, so that a seed repeats. */
const FEWEST_ROWS_FOR_GPU = 250_000;

export interface Devices {
  /** The first is the one that a run would use. */
  readonly gpus: readonly GpuDescription[];
  /** If there is no real GPU: why, and what to install. */
  readonly obstacle?: { readonly finding: string; readonly advice: string };
  /** The size from which the back end `auto` takes a real GPU. */
  readonly rowsForAuto: number;
}

export async function listDevices(): Promise<Devices> {
  const { driverAdvice, listGpus } = await import("../runtime/backends/gpu.ts");
  const rowsForAuto = FEWEST_ROWS_FOR_GPU;
  try {
    const gpus = await listGpus();
    const finding = "WebGPU found only a software adapter, which is slower than the CPU back end.";
    return { gpus, rowsForAuto, ...(gpus[0].isSoftware && { obstacle: { finding, advice: `${driverAdvice()}.` } }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { gpus: [], rowsForAuto, obstacle: { finding: error.problem.message, advice: error.problem.fix } };
  }
}

const isLarge = ({ programs }: Kernels): boolean =>
  programs.some(({ name, loops }) => name === "gradient" && loops.some(({ axis }) => axis.size >= FEWEST_ROWS_FOR_GPU));

/** An open GPU, if these kernels are to run on one. Under `auto`, a machine without a real one is no fault. */
export async function gpuFor(backend: ModelOptions["backend"], kernels: Kernels): Promise<Gpu | undefined> {
  if (backend === "cpu") return undefined;
  if (backend === "auto" && (!isLarge(kernels) || (await listDevices()).obstacle)) return undefined;
  return (await import("../runtime/backends/gpu.ts")).openGpu();
}
