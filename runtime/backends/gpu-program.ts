// One program of the kernels on a device, with a space for each of several chains.
import type { Buffer, Kernels } from "../../compiler/kernel/kernel.ts";
import { emitWgsl, LANES, type WgslProgram } from "../../compiler/wgsl/emit.ts";
import { BINDINGS } from "../../compiler/wgsl/library.ts";
import { refuse } from "../../core/problem.ts";
import type { GuardedDevice } from "./gpu-device.ts";

export interface GpuProgram {
  /** The most positions that one evaluation takes. */
  readonly chains: number;
  /** Sets the whole shared space, as the CPU has prepared it. */
  upload(shared: Float64Array): void;
  /** The program's result for each value of the vector `position`, with NaN where a number is invalid. One call at a time. */
  evaluate(positions: readonly Float64Array[]): Promise<Float32Array[]>;
}

// WebGPU's flags. Dawn does not define them as globals.
const USAGE = { mapRead: 0x1, copySource: 0x4, copyDestination: 0x8, storage: 0x80 };
const COMPUTE_STAGE = 0x4;
const MAP_READ = 0x1;

const BYTES = Float32Array.BYTES_PER_ELEMENT;
const mebibytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);

function checkLimits(limits: GPUSupportedLimits, lengths: readonly number[], chains: number): void {
  const needed = Math.max(...lengths) * BYTES;
  const allowed = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  if (needed > allowed) {
    refuse(
      undefined,
      `The model needs a GPU buffer of ${mebibytes(needed)} MiB, and this adapter allows ${mebibytes(allowed)}.`,
      "Use fewer rows, terms or chains, or use --backend cpu.",
    );
  }
  const mostChains = limits.maxComputeWorkgroupsPerDimension;
  if (chains > mostChains) refuse(undefined, `This adapter runs at most ${mostChains} chains.`, "Use fewer chains.");
}

function createPipelines(device: GPUDevice, wgsl: WgslProgram, bindings: GPUBindGroupLayout, lanes?: number) {
  const module = device.createShaderModule({ code: wgsl.source });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [bindings] });
  const constants: Record<string, number> = lanes ? { [LANES]: lanes } : {};
  return wgsl.dispatches.map(({ entryPoint, workgroups }) => ({
    pipeline: device.createComputePipeline({ layout, compute: { module, entryPoint, constants } }),
    workgroups,
  }));
}

function createResources(device: GPUDevice, wgsl: WgslProgram, lengths: readonly number[], lanes?: number) {
  const usage = USAGE.storage | USAGE.copySource | USAGE.copyDestination;
  // A binding cannot be empty.
  const buffers = lengths.map((length) => device.createBuffer({ size: Math.max(length, 1) * BYTES, usage }));
  const [common, tables, own] = buffers;
  device.queue.writeBuffer(tables, 0, wgsl.tables);
  const layout = device.createBindGroupLayout({
    entries: BINDINGS.map(({ access }, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type: access === "read" ? "read-only-storage" : "storage" },
    })),
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout, entries });
  return { common, own, bindGroup, pipelines: createPipelines(device, wgsl, layout, lanes) };
}

/** `lanes` overrides the size of a workgroup. */
export async function loadProgram(
  guarded: GuardedDevice,
  kernels: Kernels,
  programName: string,
  chains: number,
  lanes?: number,
): Promise<GpuProgram> {
  const { device } = guarded;
  const wgsl = emitWgsl(kernels, programName);
  const { ownSize, result } = wgsl;
  const position = kernels.vectors.get("position") as Buffer;
  const resultBytes = result.length * BYTES;
  const lengths = [kernels.sizes.shared, wgsl.tables.length, chains * ownSize];
  checkLimits(device.limits, lengths, chains);
  const { common, own, bindGroup, pipelines, readBack } = await guarded.attempt(() => ({
    ...createResources(device, wgsl, lengths, lanes),
    readBack: device.createBuffer({ size: chains * resultBytes, usage: USAGE.mapRead | USAGE.copyDestination }),
  }));
  const addressOf = ({ offset }: Buffer, chain: number): number => (chain * ownSize + offset) * BYTES;

  function submit(positions: readonly Float64Array[]): void {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setBindGroup(0, bindGroup);
    for (const { pipeline, workgroups } of pipelines) {
      pass.setPipeline(pipeline);
      pass.dispatchWorkgroups(workgroups, positions.length);
    }
    pass.end();
    for (const [chain, values] of positions.entries()) {
      device.queue.writeBuffer(own, addressOf(position, chain), new Float32Array(values));
      encoder.copyBufferToBuffer(own, addressOf(result, chain), readBack, chain * resultBytes, resultBytes);
    }
    device.queue.submit([encoder.finish()]);
  }

  return {
    chains,
    upload(shared) {
      if (shared.length !== kernels.sizes.shared) throw new RangeError("These numbers do not fit the shared space");
      device.queue.writeBuffer(common, 0, new Float32Array(shared));
    },
    async evaluate(positions) {
      if (positions.length > chains || positions.some(({ length }) => length !== position.length)) {
        throw new RangeError(`The program takes at most ${chains} positions of ${position.length} numbers`);
      }
      await guarded.attempt(() => {
        submit(positions);
        return readBack.mapAsync(MAP_READ);
      });
      const numbers = new Float32Array(readBack.getMappedRange()).map((x) => (Number.isFinite(x) ? x : Number.NaN));
      readBack.unmap();
      return positions.map((_, chain) => numbers.subarray(chain * result.length, (chain + 1) * result.length));
    },
  };
}
