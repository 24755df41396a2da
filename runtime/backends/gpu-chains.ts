// Chains that live on a device. The host says how far they go, and hears of them only between trajectories.
import type { Kernels } from "../../compiler/kernel/kernel.ts";
import { planOf } from "../../compiler/wgsl/emit.ts";
import { constantsOf, trajectoryPlan } from "../../compiler/wgsl/trajectory.ts";
import { withCommas } from "../../core/digits.ts";
import { addScaled, scale } from "../../core/linear-algebra.ts";
import { refuse } from "../../core/problem.ts";
import type { Random } from "../../core/random.ts";
import type { Ensemble, Outcome, Trajectory, Wanted } from "../sampler/ensemble.ts";
import type { Metric } from "../sampler/metric.ts";
import type { Warp } from "../sampler/warp.ts";
import { CpuKernels, compileForCpu } from "./cpu.ts";
import { type Gpu, USE_CPU } from "./gpu-device.ts";
import { GpuMachine, limitsOf, type Order } from "./gpu-machine.ts";

/** One transition as the device saw it, laid out like an outcome. NaN stands for an invalid number. */
export interface Proposals {
  readonly starts: Float32Array;
  readonly ends: Float32Array;
  readonly startChanges: Float32Array;
  readonly endChanges: Float32Array;
  /** The energy error, apart from the change in log density. */
  readonly otherErrors: Float32Array;
}

type Layout = Omit<ReturnType<typeof trajectoryPlan>, "routines" | "ownSize">;

/** From so low a log density, any valid point is accepted. */
const NOWHERE = -1e30;

/** A driver would take many minutes to compile a longer loop. */
const MOST_INSTRUCTIONS = { hardware: 30_000, software: 4000 };

function checkLength({ programs }: Kernels, { description }: Gpu): void {
  const longest = Math.max(...programs.flatMap(({ loops }) => loops.map(({ instructions }) => instructions.length)));
  const most = MOST_INSTRUCTIONS[description.isSoftware ? "software" : "hardware"];
  if (longest <= most) return;
  const message = `The model needs a shader of ${withCommas(longest)} operations, and this adapter's limit is ${withCommas(most)}.`;
  refuse(undefined, message, USE_CPU);
}

/** The shared space at a reference point, worked out in double precision. */
function hoistedValues(kernels: Kernels, reference: Float64Array): Float64Array {
  const cpu = new CpuKernels(compileForCpu({ ...kernels, programs: [] }, 1), 0);
  cpu.vector("reference").set(reference);
  cpu.prepare();
  return cpu.view({ space: "shared", offset: 0, length: kernels.sizes.shared });
}

/** All but the warp. */
function constantsFor({ axes, directions, stretches }: Metric, dimension: number): Float32Array<ArrayBuffer> {
  const scalars = axes.length;
  const at = constantsOf({ dimension, scalars, rank: directions.length });
  const values = new Float32Array(at.end);
  for (const [row, axis] of axes.entries()) values.set(axis, at.axes + row * scalars);
  for (const [row, direction] of directions.entries()) {
    const image = direction.slice().fill(0, 0, scalars);
    for (const [scalar, axis] of axes.entries()) addScaled(image, direction[scalar], axis);
    values.set(direction, at.directions + row * dimension);
    values.set(scale(image, stretches[row]), at.images + row * dimension);
  }
  return values;
}

export class GpuChains implements Ensemble {
  readonly chains: number;
  readonly dimension: number;
  readonly scalars: number;
  readonly machine: GpuMachine;
  gradients = 0;
  private readonly layout: Layout;
  private readonly constants: Float32Array<ArrayBuffer>;

  private constructor(machine: GpuMachine, layout: Layout, metric: Metric, dimension: number) {
    this.machine = machine;
    this.layout = layout;
    this.chains = machine.chains;
    this.dimension = dimension;
    this.scalars = metric.axes.length;
    this.constants = constantsFor(metric, dimension);
  }

  /** `kernels` come from `compileSingle`. The chains have no place until they are given a warp and points. */
  static async load(
    gpu: Gpu,
    kernels: Kernels,
    { reference, metric, chains, random }: { reference: Float64Array; metric: Metric; chains: number; random: Random },
  ): Promise<GpuChains> {
    checkLength(kernels, gpu);
    const limits = limitsOf(gpu, chains);
    const dimension = kernels.vectors.get("position")?.length ?? 0;
    const shape = { dimension, scalars: metric.axes.length, rank: metric.directions.length };
    const model = planOf(kernels, hoistedValues(kernels, reference), limits);
    const { routines, ownSize, ...layout } = trajectoryPlan(kernels, model, shape, limits);
    const machine = await GpuMachine.load(gpu, { routines, ownSize }, chains, constantsOf(shape).end);
    const keys = Uint32Array.from({ length: 2 * chains }, () => random.uniform() * 2 ** 32);
    await machine.perform([{ write: layout.state.key, values: keys }]);
    return new GpuChains(machine, layout, metric, dimension);
  }

  private ordersFor({ steps, sizes }: Trajectory): Order[] {
    this.gradients += steps * this.chains;
    const values = Float32Array.from([...sizes, ...sizes.map((size) => Math.tan(size / 2)), ...sizes.map(Math.sin)]);
    const leaps = Array.from({ length: steps }, () => ({ run: "leap" }));
    return [{ write: this.layout.state.step, values }, { run: "begin" }, ...leaps, { run: "end" }];
  }

  /** A trajectory of no length works out all that a chain must know of its point. */
  async place({ centres, scales, skews }: Warp, points: Float32Array): Promise<Float32Array> {
    const { chains, dimension, machine } = this;
    const { state } = this.layout;
    const at = constantsOf({ dimension, scalars: 0, rank: 0 });
    this.constants.set(centres, at.centres);
    this.constants.set(scales, at.scales);
    this.constants.set(skews, at.skews);
    await machine.setConstants(this.constants);
    const [changes] = await machine.perform([
      { write: state.keptChange, values: new Float32Array(chains).fill(NOWHERE) },
      { write: state.keptPoint, values: points },
      ...this.ordersFor({ steps: 1, sizes: new Float64Array(chains) }),
      { read: state.keptChange, length: 1 },
    ]);
    return changes.map((change) => (change < NOWHERE / 2 ? -Infinity : change));
  }

  async advance(trajectories: readonly Trajectory[], wanted: Wanted = {}): Promise<Outcome[]> {
    const { state } = this.layout;
    const reads = [
      { read: state.acceptance, length: 4 },
      { read: state.keptPosition, length: wanted.positions ?? 0 },
      { read: state.keptPoint, length: wanted.points ?? 0 },
      { read: state.keptGradient, length: wanted.gradients ?? 0 },
    ];
    const results = await this.machine.perform(trajectories.flatMap((one) => [...this.ordersFor(one), ...reads]));
    return trajectories.map((_, at) => {
      const [figures, positions, points, gradients] = results.slice(at * reads.length);
      const figure = (offset: number): Float32Array =>
        figures.subarray((offset - state.acceptance) * this.chains).subarray(0, this.chains);
      return {
        acceptance: figure(state.acceptance),
        isDivergent: figure(state.isDivergent),
        isAccepted: figure(state.isAccepted),
        energy: figure(state.energy),
        positions,
        points,
        gradients,
      };
    });
  }

  /** Makes one transition, and shows what its accept step compared. */
  async propose(trajectory: Trajectory): Promise<Proposals> {
    const { dimension } = this;
    const { state, position, change } = this.layout;
    const [starts, startChanges, ends, endChanges, otherErrors] = await this.machine.perform([
      { read: state.keptPosition, length: dimension },
      { read: state.keptChange, length: 1 },
      ...this.ordersFor(trajectory),
      { read: position, length: dimension },
      { read: change, length: 1 },
      { read: state.otherError, length: 1 },
    ]);
    return { starts, startChanges, ends, endChanges, otherErrors };
  }
}
