// Finds a WebGPU adapter for the tests: Chromium's software one, unless the environment names another driver.
import { existsSync } from "node:fs";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { InputError } from "../core/problem.ts";
import { openGpu } from "../runtime/backends/gpu.ts";
import type { Gpu, GpuDescription } from "../runtime/backends/gpu-device.ts";
import { available } from "./needs.ts";

const SOFTWARE_DRIVER = "/usr/lib/chromium/vk_swiftshader_icd.json";
if (existsSync(SOFTWARE_DRIVER)) process.env.VK_ICD_FILENAMES ??= SOFTWARE_DRIVER;

async function canOpen(): Promise<boolean> {
  try {
    (await openGpu()).close();
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export const hasGpu = available(
  await canOpen(),
  'The GPU tests need the package webgpu and an adapter. On Debian, "apt-get install libvulkan1 chromium-common" gives a software one.',
);

/** A GPU that is open while the calling file's tests run, if there is one. */
export function gpuForTests(): () => Gpu {
  let gpu: Gpu | undefined;
  beforeAll(async () => {
    if (hasGpu) gpu = await openGpu();
  });
  afterAll(() => gpu?.close());
  return () => gpu;
}

/** A GPU for one test, which may break it, lower its limits or lay work out as on hardware. */
export async function ownGpu(changes?: Partial<GpuDescription>): Promise<Gpu> {
  const gpu = await openGpu(changes);
  onTestFinished(() => gpu.close());
  return gpu;
}
