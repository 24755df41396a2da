// Evaluates the row graph as WebAssembly, a tile of rows at a time.
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import { gather } from "../../../core/gather.ts";
import { CpuKernels, type CpuProgram, compileForCpu } from "../../../runtime/backends/cpu.ts";
import type { Design } from "../design.ts";
import type { ByRow } from "../row-loops.ts";
import { rowGraph } from "./row-graph.ts";

export const TILE = 1024;

/** By row, and weighted. */
export interface Evaluation {
  readonly density: Float64Array;
  /** By channel. */
  readonly scores: readonly Float64Array[];
  /** By pair of channels. Both orders of a pair share one array. */
  readonly curvature: readonly (readonly Float64Array[])[];
}

export function emptyEvaluation(rows: number, channels: number): Evaluation {
  const column = (): Float64Array => new Float64Array(rows);
  const lower = Array.from({ length: channels }, (_, at) => Array.from({ length: at + 1 }, column));
  const curvature = lower.map((own, first) => lower.map((other, second) => own[second] ?? other[first]));
  return { density: column(), scores: lower.map(column), curvature };
}

export class Likelihood {
  readonly count: number;
  private readonly program: CpuProgram;
  private readonly inputs: Float64Array;
  /** The weights, the response and the data arguments. */
  private readonly given: readonly ByRow[];

  private constructor(program: CpuProgram, inputs: Float64Array, given: readonly ByRow[], count: number) {
    this.program = program;
    this.inputs = inputs;
    this.given = given;
    this.count = count;
  }

  static of(design: Design): Likelihood {
    const { g, inputs, program } = rowGraph(design, TILE);
    const kernels = new CpuKernels(compileForCpu(fuse(expandToPrimitives(g, [program]), [inputs]), 1), 0);
    kernels.prepare();
    const { response, data } = design.model;
    const given = [design.weights, ...[response, ...data.values()].map(({ values }) => values)];
    return new Likelihood(kernels.program(program.name), kernels.vector(inputs.name), given, design.count);
  }

  onRows(rows: Int32Array): Likelihood {
    const given = this.given.map((values) => (typeof values === "number" ? values : gather(values, rows)));
    return new Likelihood(this.program, this.inputs, given, rows.length);
  }

  evaluate(channels: readonly ByRow[], into: Evaluation): Evaluation {
    const lower = into.curvature.flatMap((own, at) => own.slice(0, at + 1));
    this.run(channels, [into.density, ...into.scores, ...lower]);
    return into;
  }

  density(channels: readonly ByRow[], into: Float64Array = new Float64Array(this.count)): Float64Array {
    this.run(channels, [into]);
    return into;
  }

  private run(channels: readonly ByRow[], outputs: readonly Float64Array[]): void {
    const { inputs, program } = this;
    const columns = [...this.given, ...channels];
    for (const [at, values] of columns.entries()) {
      if (typeof values === "number") inputs.fill(values, at * TILE, (at + 1) * TILE);
    }
    for (let first = 0; first < this.count; first += TILE) {
      const length = Math.min(TILE, this.count - first);
      for (let at = 0; at < columns.length; at++) {
        const values = columns[at];
        if (typeof values !== "number") inputs.set(values.subarray(first, first + length), at * TILE);
      }
      program.run();
      for (let at = 0; at < outputs.length; at++) {
        outputs[at].set(program.result.subarray(at * TILE, at * TILE + length), first);
      }
    }
  }
}
