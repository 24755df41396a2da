// A compiled posterior as a target, for one thread.
import type { MovableTarget } from "../sampler/reference.ts";
import { CpuKernels, type CpuModule, type CpuProgram } from "./cpu.ts";
import type { Board } from "./team.ts";

export class CpuTarget implements MovableTarget {
  readonly kernels: CpuKernels;
  readonly position: Float64Array;
  readonly gradient: Float64Array;
  evaluations = 0;
  private readonly gradientProgram: CpuProgram;
  private readonly reportProgram: CpuProgram;

  constructor(compiled: CpuModule, thread: number, board?: Board) {
    this.kernels = new CpuKernels(compiled, thread, board);
    this.position = this.kernels.vector("position");
    this.gradientProgram = this.kernels.program("gradient");
    this.reportProgram = this.kernels.program("report");
    this.gradient = this.gradientProgram.result.subarray(0, this.position.length);
  }

  evaluate(): number {
    this.evaluations++;
    this.gradientProgram.run();
    return this.gradientProgram.result[this.position.length];
  }

  /** The reported parameters, valid until the next call. */
  reportAt(position: Float64Array): Float64Array {
    this.position.set(position);
    this.reportProgram.run();
    return this.reportProgram.result;
  }

  referenceAt(position: Float64Array, trust: number): Float64Array {
    const { run, result } = this.kernels.program("refresh");
    this.position.set(position);
    this.kernels.vector("trust")[0] = trust;
    run();
    return result.slice();
  }

  /** Every thread shares the reference, so none may be sampling. */
  moveTo(reference: Float64Array): void {
    this.kernels.vector("reference").set(reference);
    this.kernels.prepare();
  }
}
