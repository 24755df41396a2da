// Evaluates a model one row at a time, over many posterior draws at once.
import type { PointwiseInputs } from "../compiler/density/pointwise.ts";
import { CpuKernels, type CpuModule, type CpuProgram } from "../runtime/backends/cpu.ts";

/** A compiled row program. Its memory is for one thread alone. */
export interface Pointwise {
  readonly compiled: CpuModule;
  readonly inputs: PointwiseInputs;
}

type DrawsOf = (name: string) => Float64Array;

export class RowEvaluator {
  private readonly inputs: PointwiseInputs;
  private readonly kernels: CpuKernels;
  private readonly program: CpuProgram;
  private readonly draws: Float64Array;
  private readonly observed: Float64Array;
  private readonly columns: Float64Array;
  private readonly effects: Float64Array;
  private readonly loadedLevels: Int32Array;
  private drawsOf: DrawsOf;
  private isPrepared = false;

  constructor({ compiled, inputs }: Pointwise, drawsOf: DrawsOf) {
    this.inputs = inputs;
    this.drawsOf = drawsOf;
    this.kernels = new CpuKernels(compiled, 0);
    this.program = this.kernels.program("row");
    this.draws = this.kernels.vector("draws");
    this.observed = this.kernels.vector("observed");
    this.columns = this.kernels.vector("columns");
    this.effects = this.kernels.vector("effects");
    this.loadedLevels = new Int32Array(inputs.effects.length);
    this.load(drawsOf);
  }

  /** Replaces the draws by as many others. */
  load(drawsOf: DrawsOf): void {
    this.drawsOf = drawsOf;
    this.loadedLevels.fill(-1);
    this.isPrepared = false;
    for (const [at, name] of this.inputs.draws.entries()) {
      const draws = drawsOf(name);
      this.draws.set(draws, at * draws.length);
    }
  }

  /** Valid until the next call. It is fastest when rows with the same response and levels follow each other. */
  at(row: number): Float64Array {
    const { inputs, observed, loadedLevels } = this;
    for (let at = 0; at < inputs.observed.length; at++) {
      // A row that is to be predicted has NaN for its response.
      if (Object.is(inputs.observed[at][row], observed[at])) continue;
      observed[at] = inputs.observed[at][row];
      this.isPrepared = false;
    }
    if (!this.isPrepared) this.kernels.prepare();
    this.isPrepared = true;
    for (let at = 0; at < inputs.columns.length; at++) this.columns[at] = inputs.columns[at][row];
    for (let at = 0; at < inputs.effects.length; at++) {
      const { index, levelNames } = inputs.effects[at];
      if (loadedLevels[at] === index[row]) continue;
      loadedLevels[at] = index[row];
      const draws = this.drawsOf(levelNames[index[row]]);
      this.effects.set(draws, at * draws.length);
    }
    this.program.run();
    return this.program.result;
  }
}
