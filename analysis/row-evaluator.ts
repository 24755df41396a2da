// Evaluates a model one row at a time, over many posterior draws at once.
import type { PointwiseInputs } from "../compiler/density/pointwise.ts";
import { CpuKernels, type CpuModule, type CpuProgram } from "../runtime/backends/cpu.ts";

/** A compiled row program. Its memory is for one thread alone. */
export interface Pointwise {
  readonly compiled: CpuModule;
  readonly inputs: PointwiseInputs;
}

export class RowEvaluator {
  private readonly inputs: PointwiseInputs;
  private readonly drawsOf: (name: string) => Float64Array;
  private readonly kernels: CpuKernels;
  private readonly program: CpuProgram;
  private readonly observed: Float64Array;
  private readonly columns: Float64Array;
  private readonly effects: Float64Array;
  private readonly loadedLevels: Int32Array;

  constructor({ compiled, inputs }: Pointwise, drawsOf: (name: string) => Float64Array) {
    this.inputs = inputs;
    this.drawsOf = drawsOf;
    this.kernels = new CpuKernels(compiled, 0);
    this.program = this.kernels.program("row");
    this.observed = this.kernels.vector("observed").fill(Number.NaN);
    this.columns = this.kernels.vector("columns");
    this.effects = this.kernels.vector("effects");
    this.loadedLevels = new Int32Array(inputs.effects.length).fill(-1);
    const vector = this.kernels.vector("draws");
    for (const [at, draws] of inputs.draws.map(drawsOf).entries()) vector.set(draws, at * draws.length);
  }

  /** Valid until the next call. It is fastest when rows with the same response and levels follow each other. */
  at(row: number): Float64Array {
    const { inputs, observed, loadedLevels } = this;
    if (inputs.observed.some((values, at) => values[row] !== observed[at])) {
      observed.set(inputs.observed.map((values) => values[row]));
      this.kernels.prepare();
    }
    for (let at = 0; at < inputs.columns.length; at++) this.columns[at] = inputs.columns[at][row];
    inputs.effects.forEach(({ index, levelNames }, at) => {
      if (loadedLevels[at] === index[row]) return;
      loadedLevels[at] = index[row];
      const draws = this.drawsOf(levelNames[index[row]]);
      this.effects.set(draws, at * draws.length);
    });
    this.program.run();
    return this.program.result;
  }
}
