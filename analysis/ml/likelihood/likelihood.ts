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

interface Machine {
  /** The rows that a program takes at once. */
  readonly tile: number;
  readonly inputs: Float64Array;
  readonly derivatives: CpuProgram;
  readonly density: CpuProgram;
}

export class Likelihood {
  readonly count: number;
  private readonly machine: Machine;
  /** The weights, the response and the data arguments. */
  private readonly given: readonly ByRow[];

  private constructor(machine: Machine, given: readonly ByRow[], count: number) {
    this.machine = machine;
    this.given = given;
    this.count = count;
  }

  static of(design: Design): Likelihood {
    const tile = Math.min(TILE, design.count);
    const { g, inputs, program } = rowGraph(design, tile);
    const programs = [program, { name: "density", outputs: program.outputs.slice(0, 1) }];
    const kernels = new CpuKernels(compileForCpu(fuse(expandToPrimitives(g, programs), [inputs]), 1), 0);
    kernels.prepare();
    const [derivatives, density] = programs.map(({ name }) => kernels.program(name));
    const { response, data } = design.model;
    const given = [design.weights, ...[response, ...data.values()].map(({ values }) => values)];
    return new Likelihood({ tile, inputs: kernels.vector(inputs.name), derivatives, density }, given, design.count);
  }

  onRows(rows: Int32Array): Likelihood {
    const given = this.given.map((values) => (typeof values === "number" ? values : gather(values, rows)));
    return new Likelihood(this.machine, given, rows.length);
  }

  evaluate(channels: readonly ByRow[], into: Evaluation): Evaluation {
    const lower = into.curvature.flatMap((own, at) => own.slice(0, at + 1));
    this.run(this.machine.derivatives, channels, [into.density, ...into.scores, ...lower]);
    return into;
  }

  density(channels: readonly ByRow[], into: Float64Array = new Float64Array(this.count)): Float64Array {
    this.run(this.machine.density, channels, [into]);
    return into;
  }

  private run(program: CpuProgram, channels: readonly ByRow[], outputs: readonly Float64Array[]): void {
    const { inputs, tile } = this.machine;
    const columns = [...this.given, ...channels];
    for (const [at, values] of columns.entries()) {
      if (typeof values === "number") inputs.fill(values, at * tile, (at + 1) * tile);
    }
    for (let first = 0; first < this.count; first += tile) {
      const length = Math.min(tile, this.count - first);
      for (let at = 0; at < columns.length; at++) {
        const values = columns[at];
        if (typeof values !== "number") inputs.set(values.subarray(first, first + length), at * tile);
      }
      program.run();
      for (let at = 0; at < outputs.length; at++) {
        outputs[at].set(program.result.subarray(at * tile, at * tile + length), first);
      }
    }
  }
}
