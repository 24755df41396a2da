// Trajectories on a device: that they stay there, that they follow the CPU's mechanics, and their precision.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { placedChains, subjectOf } from "../../../bench/gpu/subject.ts";
import { Random } from "../../../core/random.ts";
import { energyErrors } from "../../../runtime/backends/gpu-precision.ts";
import { copyChain } from "../../../runtime/sampler/ensemble.ts";
import { expectWithin, mixed } from "../../compiler/back-ends.ts";
import { panel } from "../../compiler/density/panel.ts";
import { gpuForTests, hasGpu, ownGpu } from "../../gpu.ts";
import { modelOf } from "../../models.ts";

const gpu = gpuForTests();
const trajectory = (steps: number, chains: number, size = 0.2) => ({
  steps,
  sizes: new Float64Array(chains).fill(size),
});

describe.runIf(hasGpu)("on an adapter", () => {
  const subject = subjectOf(modelOf("count ~ poisson(x + (1|district))", panel(200)));

  test("nothing is read back or written within a trajectory, and a batch of draws takes one wait", async () => {
    const chains = await placedChains(gpu(), subject, 4);
    const { globals } = await import("webgpu");
    const events: string[] = [];
    for (const [kind, method] of [
      ["GPUComputePassEncoder", "dispatchWorkgroups"],
      ["GPUCommandEncoder", "copyBufferToBuffer"],
      ["GPUQueue", "writeBuffer"],
      ["GPUQueue", "onSubmittedWorkDone"],
      ["GPUBuffer", "mapAsync"],
    ]) {
      const { prototype } = globals[kind];
      const original = prototype[method];
      const spy = vi.spyOn(prototype, method).mockImplementation(function (...args) {
        events.push(method[0]);
        return original.apply(this, args);
      });
      onTestFinished(() => spy.mockRestore());
    }
    await chains.advance([trajectory(30, 4), trajectory(50, 4)], { positions: chains.dimension });
    expect(events.join("")).toMatch(/^wd{30,}c+wd{50,}c+m$/);
  });

  test("the gradient is that of the log density in the warped coordinates, and the energy error falls with the step", async () => {
    const chains = await placedChains(gpu(), subject, 4);
    const { dimension } = chains;
    const random = new Random(4);
    const spread = (centre: number) => new Float64Array(dimension).map(() => centre + 0.6 * (random.uniform() - 0.5));
    const warp = { centres: spread(0), scales: spread(1), skews: spread(0) };
    await chains.place(
      warp,
      new Float32Array(4 * dimension).map(() => random.normal()),
    );
    async function largestError(steps: number): Promise<number> {
      const { startChanges, endChanges, otherErrors } = await chains.propose(trajectory(steps, 4, 1 / steps));
      return Math.max(...otherErrors.map((other, at) => Math.abs(other - endChanges[at] + startChanges[at])));
    }
    // Any fault in the gradient, the metric or the Jacobian would leave an error that shorter steps do not remove.
    expect(await largestError(2)).toBeGreaterThan(0.01);
    expect(await largestError(200)).toBeLessThan(1e-3);
  });

  test("a chain's draws depend neither on the workgroups' shape nor on how the chains are split", async () => {
    const drawsOn = async (device) => {
      const chains = await placedChains(device, subject, 8);
      return (await chains.advance([trajectory(3, 8), trajectory(5, 8)], { positions: chains.dimension }))[1].positions;
    };
    const narrow = await drawsOn(gpu());
    expect(new Set(narrow).size).toBe(narrow.length);
    expect(await drawsOn(await ownGpu({ isSoftware: false }))).toEqual(narrow);
    expectWithin(await drawsOn(await ownGpu({ bindingBytes: 2 ** 13 })), narrow, mixed(1e-4));
  });

  test("a trajectory that blows up is a divergence, and leaves the chain where it was", async () => {
    const chains = await placedChains(gpu(), subject, 4);
    const far = new Float64Array(chains.dimension);
    await chains.place(
      { centres: far, scales: far.map(() => 50), skews: far },
      new Float32Array(4 * far.length).fill(0.01),
    );
    const wanted = { points: chains.dimension };
    const [wild, calm] = await chains.advance([trajectory(20, 4, 1), trajectory(2, 4, 1e-3)], wanted);
    expect([...wild.isDivergent, ...wild.isAccepted]).toEqual([1, 1, 1, 1, 0, 0, 0, 0]);
    expect(new Set(wild.points)).toEqual(new Set([Math.fround(0.01)]));
    expect([...calm.isDivergent, ...calm.isAccepted]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test("a loop too long to compile is refused at once", async () => {
    const [program] = subject.single.programs;
    const loops = [{ ...program.loops[0], instructions: Array(30_001) }];
    const single = { ...subject.single, programs: [{ ...program, loops }] };
    await expect(placedChains(gpu(), { ...subject, single }, 4)).rejects.toThrow(/shader of 30,001 operations/);
  });

  test("the precision check sees a wrong energy and a missing one, but no constant", async () => {
    const { target } = subject;
    const proposals = await (await placedChains(gpu(), subject, 4)).propose(trajectory(3, 4));
    const shifted = { position: target.position, gradient: target.gradient, evaluate: () => target.evaluate() + 50 };
    expectWithin(energyErrors(proposals, shifted, 4), [0, 0, 0, 0], () => 1e-3);
    proposals.endChanges[1] += 0.5;
    proposals.endChanges[2] = Number.NaN;
    expectWithin(energyErrors(proposals, target, 4), [0, 0.5, Infinity, 0], () => 1e-3);
  });

  test("at a million rows, energy differences are within 0.1 nat, where a plain single could not hold them", async () => {
    const random = new Random(1);
    const lines = Array.from({ length: 1e6 }, (_, row) => {
      const x = Math.round(1e4 * random.normal());
      const mean = Math.exp(2 + x / 3e4 + Math.sin(row % 50));
      return `${Math.floor(-mean * Math.log(random.uniform()))},${x},${row % 50}`;
    });
    const large = subjectOf(modelOf("y ~ nb(x + (1|g))", `y,x,g\n${lines.join("\n")}`));
    expect(Math.max(...large.single.programs[1].loops.map(({ axis }) => axis.size))).toBe(1e6);
    const proposals = await (await placedChains(gpu(), large, 4)).propose(trajectory(1, 4, 1));
    expectWithin(energyErrors(proposals, large.target, 4), [0, 0, 0, 0], () => 0.1);

    copyChain(proposals.ends, 0, large.target.position);
    const spacingOfSingles = 2 ** (Math.floor(Math.log2(Math.abs(large.target.evaluate()))) - 23);
    expect(spacingOfSingles).toBeGreaterThan(0.1);
  });
});
