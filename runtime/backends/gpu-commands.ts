// Sends commands to a device in order, in submits short enough for a desktop driver's watchdog.
import type { Dispatch } from "../../compiler/wgsl/emit.ts";

export interface Kernel extends Pick<Dispatch, "label" | "workgroups" | "work"> {
  readonly pipeline: GPUComputePipeline;
  /** One for each buffer of chains. */
  readonly bindGroups: readonly GPUBindGroup[];
}

export class Commands {
  private readonly device: GPUDevice;
  private readonly mostWork: number;
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  private work = 0;

  /** A submit holds one dispatch, or as many as stay within `mostWork`. */
  constructor(device: GPUDevice, mostWork: number) {
    this.device = device;
    this.mostWork = mostWork;
  }

  dispatch({ pipeline, bindGroups, workgroups, work }: Kernel, buffer: number, chains: number): void {
    if (this.work > 0 && this.work + work * chains > this.mostWork) this.flush();
    this.work += work * chains;
    this.encoder ??= this.device.createCommandEncoder();
    this.pass ??= this.encoder.beginComputePass();
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, bindGroups[buffer]);
    this.pass.dispatchWorkgroups(...workgroups);
  }

  copy(from: GPUBuffer, fromByte: number, to: GPUBuffer, toByte: number, bytes: number): void {
    this.endPass();
    this.encoder ??= this.device.createCommandEncoder();
    this.encoder.copyBufferToBuffer(from, fromByte, to, toByte, bytes);
  }

  write(to: GPUBuffer, toByte: number, words: Uint32Array<ArrayBuffer>): void {
    // A write goes straight to the queue, and would overtake what has not been submitted.
    this.flush();
    this.device.queue.writeBuffer(to, toByte, words);
  }

  flush(): void {
    this.endPass();
    if (this.encoder) this.device.queue.submit([this.encoder.finish()]);
    this.encoder = undefined;
    this.work = 0;
  }

  private endPass(): void {
    this.pass?.end();
    this.pass = undefined;
  }
}
