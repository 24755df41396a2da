// Finds and opens a GPU through WebGPU.
import { refuse } from "../../core/problem.ts";
import { startDawn } from "./gpu-dawn.ts";
import { firstLine, Gpu, type GpuDescription, USE_CPU } from "./gpu-device.ts";

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic.render/i;

const DRIVER_ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    "Install your GPU's Vulkan driver (NVIDIA's own, or mesa-vulkan-drivers for AMD and Intel) and the loader libvulkan1",
  win32: "Install your GPU's latest driver, which must support Direct3D 12",
  darwin: "Use a Mac that supports Metal",
};

export const driverAdvice = (): string => DRIVER_ADVICE[process.platform] ?? "Install your GPU's driver";

function describe({ info, limits }: GPUAdapter): GpuDescription {
  // Dawn writes a name's spaces and brackets as hyphens.
  const device = (info.device || info.vendor).replace(/-$/, "");
  const name = [device, info.description && `(${info.description})`].filter(Boolean).join(" ");
  return {
    name,
    isSoftware: Boolean(info.isFallbackAdapter) || SOFTWARE_NAMES.test(name),
    bindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    bufferBytes: limits.maxBufferSize,
    workgroupSize: limits.maxComputeInvocationsPerWorkgroup,
  };
}

async function preferredAdapter(): Promise<GPUAdapter> {
  const adapter = await (await startDawn()).requestAdapter({ powerPreference: "high-performance" });
  return (
    adapter ?? refuse(undefined, "WebGPU found no GPU on this machine.", `${driverAdvice()}, or use --backend cpu.`)
  );
}

/** The first is the one that a run would use. WebGPU has no list, so these are its answers to each kind of request. */
export async function listGpus(): Promise<GpuDescription[]> {
  const adapters = [await preferredAdapter()];
  for (const wish of [{ powerPreference: "low-power" }, { forceFallbackAdapter: true }] as const) {
    const adapter = await (await startDawn()).requestAdapter(wish);
    if (adapter) adapters.push(adapter);
  }
  return [...new Map(adapters.map(describe).map((gpu) => [gpu.name, gpu])).values()];
}

/** The caller closes it. `changes` stand in for what the adapter says of itself. */
export async function openGpu(changes: Partial<GpuDescription> = {}): Promise<Gpu> {
  const adapter = await preferredAdapter();
  const description = { ...describe(adapter), ...changes };
  const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
  const device = await adapter
    .requestDevice({ requiredLimits: { maxStorageBufferBindingSize, maxBufferSize } })
    .catch((error: Error) =>
      refuse(undefined, `The GPU ${description.name} did not open: ${firstLine(error.message)}.`, USE_CPU),
    );
  return new Gpu(device, description);
}
