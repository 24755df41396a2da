// A plan's routines on a device, with a space for each chain. It takes lists of orders, and reads back once for each.
import { type Dispatch, dispatchesOf, type Plan, preamble } from "../../compiler/wgsl/emit.ts";
import type { StepLimits } from "../../compiler/wgsl/step.ts";
import { refuse } from "../../core/problem.ts";
import { Commands, type Kernel } from "./gpu-commands.ts";
import type { Gpu } from "./gpu-device.ts";

/** Offsets are within a chain's space. Values are laid out as they are there: `values[entry * chains + chain]`. */
export type Order =
  | { readonly run: string }
  | { readonly write: number; readonly values: Float32Array | Uint32Array }
  | { readonly read: number; readonly length: number };

// WebGPU's flags. Dawn does not define them as globals.
const USAGE = { mapRead: 0x1, copySource: 0x4, copyDestination: 0x8, storage: 0x80 };
const MAP_READ = 0x1;
const BYTES = Uint32Array.BYTES_PER_ELEMENT;

/** A slow GPU takes about 100 ms for this many operations, and desktop drivers reset one that takes much longer. */
const MOST_WORK_OF_DISPATCH = 1e10;
const MILLISECONDS_PER_SUBMIT = 25;
const FEWEST_CHAINS_IN_BUFFER = 4;

/** What one step may ask of this device. */
export function limitsOf({ description }: Gpu, chains: number): StepLimits {
  const words = Math.floor(description.bindingBytes / BYTES);
  // A dispatch adds two words to a step's table.
  return { tableWords: words - 2, stagedWords: words / (2 * chains), work: MOST_WORK_OF_DISPATCH / chains };
}

/** How many chains share a buffer. Any places beyond the last chain idle along. */
function strideFor(chains: number, ownSize: number, bindingBytes: number): number {
  let stride = chains <= FEWEST_CHAINS_IN_BUFFER ? FEWEST_CHAINS_IN_BUFFER : 8 * Math.ceil(chains / 8);
  while (stride > FEWEST_CHAINS_IN_BUFFER && stride * ownSize * BYTES > bindingBytes) {
    stride = 2 ** Math.floor(Math.log2(stride - 1));
  }
  return stride;
}

function checkSizes(lengths: readonly number[], bindingBytes: number): void {
  const needed = lengths.reduce((most, length) => Math.max(most, length * BYTES), 0);
  if (needed <= bindingBytes) return;
  const [asked, allowed] = [Math.ceil(needed / 2 ** 20), Math.floor(bindingBytes / 2 ** 20)];
  const message = `The model needs a GPU buffer of ${asked} MiB that cannot be split, and this adapter allows ${allowed}.`;
  refuse(undefined, message, "Use groups with fewer levels, or --backend cpu.");
}

export class GpuMachine {
  readonly chains: number;
  readonly routines = new Map<string, readonly Kernel[]>();
  private readonly gpu: Gpu;
  private readonly stride: number;
  private readonly buffers: GPUBuffer[] = [];
  private spaces: readonly GPUBuffer[] = [];
  private constants!: GPUBuffer;
  private readBack: GPUBuffer | undefined;
  /** As last measured. Until then each dispatch has a submit of its own. */
  private workPerMillisecond = 0;

  private constructor(gpu: Gpu, chains: number, stride: number) {
    this.gpu = gpu;
    this.chains = chains;
    this.stride = stride;
  }

  /** The plan must keep to `limitsOf`. */
  static async load(gpu: Gpu, plan: Plan, chains: number, constantCount = 0): Promise<GpuMachine> {
    const { bindingBytes, isSoftware } = gpu.description;
    const geometry = { stride: strideFor(chains, plan.ownSize, bindingBytes), isSoftware };
    const routines = [...plan.routines].map(
      ([name, steps]) => [name, dispatchesOf(steps, geometry, limitsOf(gpu, chains))] as const,
    );
    const tableLengths = routines.flatMap(([, dispatches]) => dispatches.map(({ table }) => table.length));
    checkSizes([geometry.stride * plan.ownSize, constantCount, ...tableLengths], bindingBytes);

    const machine = new GpuMachine(gpu, chains, geometry.stride);
    await gpu.attempt(() => {
      machine.constants = machine.storage(constantCount);
      const count = Math.ceil(chains / geometry.stride);
      machine.spaces = Array.from({ length: count }, () => machine.storage(geometry.stride * plan.ownSize));
      const loading = routines.map(async ([name, dispatches]) => {
        machine.routines.set(name, await Promise.all(dispatches.map((one) => machine.kernel(one, preamble(geometry)))));
      });
      return Promise.all(loading);
    });
    return machine;
  }

  private storage(length: number): GPUBuffer {
    const usage = USAGE.storage | USAGE.copySource | USAGE.copyDestination;
    // A binding cannot be empty.
    const buffer = this.gpu.device.createBuffer({ size: Math.max(length, 1) * BYTES, usage });
    this.buffers.push(buffer);
    return buffer;
  }

  private async kernel({ label, code, workgroups, work, table }: Dispatch, declarations: string): Promise<Kernel> {
    const { device, bindings } = this.gpu;
    const tableBuffer = this.storage(table.length);
    device.queue.writeBuffer(tableBuffer, 0, table);
    const bindGroups = this.spaces.map((space) => {
      const entries = [tableBuffer, this.constants, space].map((buffer, binding) => ({
        binding,
        resource: { buffer },
      }));
      return device.createBindGroup({ layout: bindings, entries });
    });
    return { label, workgroups, work, bindGroups, pipeline: await this.gpu.pipeline(`${declarations}\n\n${code}`) };
  }

  setConstants(values: Float32Array<ArrayBuffer>): Promise<void> {
    return this.gpu.attempt(() => this.gpu.device.queue.writeBuffer(this.constants, 0, values));
  }

  /** Carries the orders out in turn, and gives what each `read` found at its turn. One call at a time. */
  async perform(orders: readonly Order[]): Promise<Float32Array[]> {
    const { chains, stride, spaces } = this;
    const lengths = orders.flatMap((order) => ("read" in order ? [order.length] : []));
    const bytes = Math.max(lengths.reduce((sum, length) => sum + length, 0) * stride * spaces.length * BYTES, BYTES);
    const kernels = orders.flatMap((order) => ("run" in order ? (this.routines.get(order.run) as Kernel[]) : []));
    const work = kernels.reduce((sum, kernel) => sum + kernel.work, 0) * stride * spaces.length;

    const started = performance.now();
    const readBack = await this.gpu.attempt(
      async () => {
        const buffer = this.readBackOf(bytes);
        this.submit(orders, buffer);
        await buffer.mapAsync(MAP_READ, 0, bytes);
        return buffer;
      },
      this.workPerMillisecond && work / this.workPerMillisecond,
    );
    if (work > 0) this.workPerMillisecond = work / (performance.now() - started);

    const words = new Uint32Array(readBack.getMappedRange(0, bytes));
    let from = 0;
    const results = lengths.map((length) => {
      const values = new Uint32Array(length * chains);
      for (let first = 0; first < chains; first += stride, from += length * stride) {
        copyColumns(
          words.subarray(from),
          stride,
          values.subarray(first),
          chains,
          length,
          Math.min(stride, chains - first),
        );
      }
      return new Float32Array(values.buffer);
    });
    readBack.unmap();
    return results;
  }

  private readBackOf(size: number): GPUBuffer {
    if (!this.readBack || this.readBack.size < size) {
      this.readBack?.destroy();
      this.readBack = this.gpu.device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyDestination });
    }
    return this.readBack;
  }

  private submit(orders: readonly Order[], readBack: GPUBuffer): void {
    const { chains, stride, spaces } = this;
    const commands = new Commands(this.gpu.device, this.workPerMillisecond * MILLISECONDS_PER_SUBMIT);
    let bytesRead = 0;
    for (const order of orders) {
      for (const [at, space] of spaces.entries()) {
        if ("run" in order) {
          for (const kernel of this.routines.get(order.run) as Kernel[]) commands.dispatch(kernel, at, stride);
        } else if ("read" in order) {
          commands.copy(space, order.read * stride * BYTES, readBack, bytesRead, order.length * stride * BYTES);
          bytesRead += order.length * stride * BYTES;
        } else {
          const { buffer, byteOffset, length } = order.values;
          const words = new Uint32Array((length / chains) * stride);
          const source = new Uint32Array(buffer, byteOffset, length).subarray(at * stride);
          copyColumns(source, chains, words, stride, length / chains, Math.min(stride, chains - at * stride));
          commands.write(space, order.write * stride * BYTES, words);
        }
      }
    }
    commands.flush();
  }

  release(): void {
    for (const buffer of [...this.buffers, this.readBack]) buffer?.destroy();
  }
}

/** Copies the first `columns` of each of `rows`, between matrices of different widths. */
function copyColumns(
  from: Uint32Array,
  fromWidth: number,
  to: Uint32Array,
  toWidth: number,
  rows: number,
  columns: number,
): void {
  if (fromWidth === columns && toWidth === columns) to.set(from.subarray(0, rows * columns));
  else
    for (let row = 0; row < rows; row++)
      to.set(from.subarray(row * fromWidth, row * fromWidth + columns), row * toWidth);
}
