// Opens a GPU through WebGPU, to run kernels as compute shaders.
import type { Kernels } from "../../compiler/kernel/kernel.ts";
import { refuse } from "../../core/problem.ts";
import { startDawn } from "./gpu-dawn.ts";
import { GuardedDevice } from "./gpu-device.ts";
import { type GpuProgram, loadProgram } from "./gpu-program.ts";

export type { GpuProgram };

export interface Gpu {
  /** The adapter's name. */
  readonly description: string;
  /** Whether the CPU imitates it. That shows correctness, and says nothing of speed. */
  readonly isSoftware: boolean;
  load(kernels: Kernels, programName: string, chains: number): Promise<GpuProgram>;
  /** Frees the device with its programs. A device left open can keep the process alive. */
  close(): void;
}

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic render/i;
/** A software adapter runs a workgroup as vectors of four, one after another, and pays for the idle ones too. */
const SOFTWARE_LANES = 4;

export async function openGpu(): Promise<Gpu> {
  const dawn = await startDawn();
  const adapter = await dawn.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    refuse(
      undefined,
      "WebGPU found no GPU on this machine.",
      "Install your GPU's driver (on Linux its Vulkan driver, and the loader libvulkan1), or use --backend cpu.",
    );
  }
  const { vendor, device: model, description: driver, isFallbackAdapter } = adapter.info;
  const description = [model || vendor, driver && `(${driver})`].filter(Boolean).join(" ");
  const isSoftware = isFallbackAdapter || SOFTWARE_NAMES.test(description);

  const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
  const device = await adapter
    .requestDevice({ requiredLimits: { maxStorageBufferBindingSize, maxBufferSize } })
    .catch((error: Error) =>
      refuse(undefined, `The GPU ${description} did not open: ${error.message}`, "Use --backend cpu."),
    );
  const guarded = new GuardedDevice(device);
  const lanes = isSoftware ? SOFTWARE_LANES : undefined;
  return {
    description,
    isSoftware,
    load: (kernels, programName, chains) => loadProgram(guarded, kernels, programName, chains, lanes),
    close: () => device.destroy(),
  };
}
