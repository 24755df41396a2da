// Runs chains in lock-step on a GPU. The worker threads turn their positions into draws meanwhile.
import { ebfmi } from "../analysis/energy.ts";
import type { Draws } from "../analysis/fit.ts";
import { FEWEST_NESTED_CHAINS, superchainsFor } from "../analysis/nested-rhat.ts";
import type { Compiled } from "../compiler/compile.ts";
import { compileSingle } from "../compiler/compile-single.ts";
import type { Kernels } from "../compiler/kernel/kernel.ts";
import { refuse } from "../core/problem.ts";
import { Random } from "../core/random.ts";
import type { SamplerSettings } from "../grammar/spec.ts";
import { GpuChains } from "../runtime/backends/gpu-chains.ts";
import { type Gpu, USE_CPU } from "../runtime/backends/gpu-device.ts";
import { energyErrors, LARGEST_ERROR } from "../runtime/backends/gpu-precision.ts";
import { copyChain, type Outcome } from "../runtime/sampler/ensemble.ts";
import { LockStep } from "../runtime/sampler/lock-step.ts";
import {
  type Course,
  Crew,
  checkRoomForDraws,
  type Engine,
  type Means,
  MOST_NUMBERS_KEPT,
  phaseOf,
  type Run,
} from "./chains.ts";
import { STREAMS } from "./streams.ts";
import type { Counter } from "./tasks.ts";

const USUAL_CHAINS = 64;
const USUAL_DRAWS_IN_ALL = 4096;
/** A chain is stuck if it accepts less than this share of its proposals. Warm-up aims at 0.9 or more. */
const LEAST_ACCEPTED_SHARE = 0.2;
/** Each check compares this many transitions, if that many can be had in a few rounds. */
const TRANSITIONS_CHECKED = 32;
const MOST_CHECKING_ROUNDS = 32;
/** A batch of draws stops at either. */
const MOST_DRAWS_PER_BATCH = 16;
const MOST_NUMBERS_PER_BATCH = 2 ** 24;
/** For moving the reference point, if the run must be repeated. */
const POSITIONS_KEPT = 64;
/** The worker threads' own spaces may hold this many numbers. */
const MOST_WORKING_NUMBERS = 2 ** 26;

/** One attempt's chains, and what they have done since warm-up. */
interface Progress {
  readonly device: GpuChains;
  readonly sampler: LockStep;
  readonly outcomes: Pick<Outcome, "energy" | "isDivergent" | "isAccepted">[];
  readonly errors: number[];
  steps: number;
}

function tooCoarse(how: string): never {
  refuse(undefined, `The GPU's single precision is too coarse for this model: ${how}.`, USE_CPU);
}

function inSharedMemory(values: Float32Array): Float32Array {
  const shared = new Float32Array(new SharedArrayBuffer(values.byteLength));
  shared.set(values);
  return shared;
}

/** A number of draws that was chosen with four chains in mind must not fill the memory and the disk. */
function chainsFor({ chains, draws = 0 }: SamplerSettings, parameters: number): number {
  let fitting = USUAL_CHAINS;
  while (fitting > FEWEST_NESTED_CHAINS && (fitting / 2) * draws >= USUAL_DRAWS_IN_ALL) fitting /= 2;
  while (fitting > 4 && fitting * draws * parameters > MOST_NUMBERS_KEPT) fitting /= 2;
  return chains ?? fitting;
}

export class GpuEngine implements Engine {
  readonly crew: Crew;
  readonly chains: number;
  readonly usualDraws: number;
  private readonly superchains: number | undefined;
  private readonly gpu: Gpu;
  private readonly kernels: Kernels;
  private progress: Progress | undefined;

  constructor(gpu: Gpu, compiled: Compiled, means: Means, settings: SamplerSettings) {
    this.gpu = gpu;
    this.chains = chainsFor(settings, means.names.length);
    this.superchains = superchainsFor(this.chains);
    this.usualDraws = Math.ceil(USUAL_DRAWS_IN_ALL / this.chains);
    checkRoomForDraws(means.names.length, this.chains * (settings.draws ?? this.usualDraws));
    const affordable = Math.ceil(MOST_WORKING_NUMBERS / means.kernels.sizes.private);
    this.crew = new Crew(means, Math.min(means.workers.cores, this.chains, affordable));
    this.kernels = compileSingle(compiled);
  }

  async run(course: Course, perChain: number, before?: Run): Promise<Run> {
    const { crew, chains, superchains } = this;
    const draws = crew.drawsAfter(before, chains, perChain);
    const total = chains * (perChain - (before?.draws.perChain ?? -course.tuning.warmup));
    const positions = await crew.track(`${phaseOf(course, before)} on the GPU`, total, async (iterations) => {
      if (!before) await this.warmUp(course, iterations);
      return this.draw(draws, iterations);
    });
    const progress = this.progress as Progress;
    await this.checkPrecision(progress);

    const { device, sampler, outcomes, errors, steps } = progress;
    const size = chains / (superchains ?? chains);
    // One short chain says too little, so it is given the figure of its superchain.
    const energiesAround = (chain: number): Float64Array => {
      const first = chain - (chain % size);
      return new Float64Array(size * perChain).map(
        (_, at) => outcomes[at % perChain].energy[first + Math.floor(at / perChain)],
      );
    };
    const countOf = (event: "isDivergent" | "isAccepted", chain: number): number =>
      outcomes.reduce((sum, outcome) => sum + outcome[event][chain], 0);
    const results = positions.map((own, chain) => ({
      stepSize: sampler.stepSize,
      divergences: countOf("isDivergent", chain),
      maxDepthHits: sampler.isCutShort ? perChain : 0,
      ebfmi: ebfmi(energiesAround(chain)),
      gradients: device.gradients / chains,
      gradientsSampling: steps,
      positions: own,
    }));
    const lockStep = {
      adapter: this.gpu.description.name,
      superchains,
      stuckChains: results.filter((_, chain) => countOf("isAccepted", chain) < LEAST_ACCEPTED_SHARE * perChain).length,
      transitionsChecked: errors.length,
      largestEnergyError: Math.max(0, ...errors),
    };
    return { draws, chains: results, summaries: await crew.summarise(draws, superchains), lockStep };
  }

  private async warmUp({ metric, tuning, seed, attempt }: Course, iterations: Counter): Promise<void> {
    const { chains } = this;
    this.progress?.device.machine.release();
    const random = new Random(seed, STREAMS.chain, attempt);
    const reference = this.crew.target.kernels.vector("reference");
    const device = await GpuChains.load(this.gpu, this.kernels, { reference, metric, chains, random });
    const sampler = new LockStep(device, random);
    const progress = { device, sampler, outcomes: [], errors: [], steps: 0 };
    this.progress = progress;
    if (!(await sampler.start(this.superchains ?? chains))) tooCoarse("its log density or gradient overflows");
    await sampler.warmUp(
      tuning,
      () => Atomics.add(iterations, 0, chains),
      () => this.checkPrecision(progress),
    );
  }

  /** Makes the draws that are missing, and returns a few of each chain's positions. */
  private async draw(draws: Draws, iterations: Counter): Promise<Float64Array[][]> {
    const { chains } = this;
    const { workers, compiled, threads } = this.crew;
    const progress = this.progress as Progress;
    const { device, sampler, outcomes } = progress;
    const { dimension } = device;
    const batch = Math.min(MOST_DRAWS_PER_BATCH, Math.ceil(MOST_NUMBERS_PER_BATCH / (dimension * chains)));
    const spacing = Math.ceil((draws.perChain - outcomes.length) / Math.ceil(POSITIONS_KEPT / chains));
    const kept = Array.from({ length: chains }, (): Float64Array[] => []);

    let report = async (): Promise<unknown> => undefined;
    while (outcomes.length < draws.perChain) {
      const first = outcomes.length;
      const trajectories = Array.from({ length: Math.min(batch, draws.perChain - first) }, () =>
        sampler.nextTrajectory(),
      );
      const [, latest] = await Promise.all([report(), device.advance(trajectories, { positions: dimension })]);
      for (const [at, { energy, isDivergent, isAccepted, positions }] of latest.entries()) {
        progress.steps += trajectories[at].steps;
        outcomes.push({ energy, isDivergent, isAccepted });
        if ((draws.perChain - outcomes.length) % spacing > 0) continue;
        for (const [chain, own] of kept.entries()) own.push(copyChain(positions, chain, new Float64Array(dimension)));
      }
      const positions = latest.map((outcome) => inSharedMemory(outcome.positions));
      report = () =>
        workers.onEach(threads, "report", (thread) => ({ compiled, thread, threads, draws, first, positions }));
      Atomics.add(iterations, 0, latest.length * chains);
    }
    await report();
    return kept;
  }

  /** Compares the energy differences of some further transitions with those in double precision. */
  private async checkPrecision({ device, sampler, errors }: Progress): Promise<void> {
    const goal = errors.length + TRANSITIONS_CHECKED;
    for (let round = 0; round < MOST_CHECKING_ROUNDS && errors.length < goal; round++) {
      const proposals = await device.propose(sampler.nextTrajectory());
      errors.push(...(await this.crew.assisted((exact) => energyErrors(proposals, exact, goal - errors.length))));
    }
    const error = Math.max(0, ...errors);
    if (error === Infinity) tooCoarse("its log density overflows where the chains need it");
    if (error > LARGEST_ERROR) {
      tooCoarse(`an energy difference is off by ${error.toPrecision(2)} nats, and ${LARGEST_ERROR} is the limit`);
    }
  }
}
