// Opening a GPU, its limits and faults, and the check of its precision.
import { afterEach, describe, expect, test, vi } from "vitest";
import { InputError } from "../../../core/problem.ts";
import { GuardedDevice } from "../../../runtime/backends/gpu-device.ts";
import { precisionError } from "../../../runtime/backends/gpu-precision.ts";
import { loadProgram } from "../../../runtime/backends/gpu-program.ts";
import { loadedOnGpu, preparedCpu, sharedSpaceOf } from "../../compiler/back-ends.ts";
import { compiledAndRefreshed, panel, randomPosition } from "../../compiler/density/panel.ts";
import { kernelsFor } from "../../compiler/elementary.ts";
import { gpuForTests, hasGpu, requestDevice } from "../../gpu.ts";
import { modelOf } from "../../models.ts";

const gpu = gpuForTests();
const refusal = (message: RegExp, fix = /--backend cpu/) => ({
  name: InputError.name,
  problem: { message: expect.stringMatching(message), fix: expect.stringMatching(fix) },
});

describe("without a GPU", () => {
  async function openWith(dawn: () => object) {
    vi.resetModules();
    vi.doMock("webgpu", dawn);
    return (await import("../../../runtime/backends/gpu.ts")).openGpu();
  }
  afterEach(() => vi.doUnmock("webgpu"));

  test("a missing package says how to install it", async () => {
    const opening = openWith(() => {
      throw new Error("Cannot find package 'webgpu'");
    });
    await expect(opening).rejects.toMatchObject(
      refusal(/optional package webgpu/, /npm install webgpu.*--backend cpu/),
    );
  });

  test("a missing adapter says which driver to install", async () => {
    const opening = openWith(() => ({ create: () => ({ requestAdapter: async () => null }) }));
    await expect(opening).rejects.toMatchObject(refusal(/found no GPU/, /Vulkan.*--backend cpu/));
  });
});

describe.runIf(hasGpu)("on an adapter", () => {
  async function withDevice(use: (guarded: GuardedDevice) => Promise<void>): Promise<void> {
    const guarded = new GuardedDevice(await requestDevice());
    await use(guarded).finally(() => guarded.device.destroy());
  }
  const kernels = kernelsFor("exp", 1000);
  const position = new Float64Array(1000);

  test("what exceeds the adapter's limits is refused", () =>
    withDevice(async (guarded) => {
      await expect(loadProgram(guarded, kernels, "exp", 20_000)).rejects.toMatchObject(refusal(/153 MiB.*allows 128/));
      await expect(loadProgram(guarded, kernelsFor("exp", 1), "exp", 70_000)).rejects.toMatchObject(
        refusal(/at most 65535 chains/, /fewer chains/),
      );
    }));

  test("a shader that does not compile is an error with the compiler's words", () =>
    withDevice(async (guarded) => {
      const compiling = guarded.attempt(() => guarded.device.createShaderModule({ code: "const x = missing;" }));
      await expect(compiling).rejects.toMatchObject(refusal(/could not run.*missing/s));
    }));

  test.each(["before", "during"])("a device lost %s an evaluation is an error", (when) =>
    withDevice(async (guarded) => {
      const program = await loadProgram(guarded, kernels, "exp", 1);
      expect((await program.evaluate([position]))[0][0]).toBe(1);
      if (when === "before") guarded.device.destroy();
      const evaluating = program.evaluate([position]);
      guarded.device.destroy();
      await expect(evaluating).rejects.toMatchObject(refusal(/GPU was lost/));
    }),
  );

  test("the precision check passes an ordinary model, and sees a stale reference point or an invalid draw", async () => {
    const model = modelOf("count ~ poisson(x + (1|district))", panel(200));
    const { kernels, vectors, refreshedFrom } = compiledAndRefreshed(model);
    const cpu = preparedCpu(kernels, vectors);
    const { run, result } = cpu.program("gradient");
    const exact = {
      position: cpu.vector("position"),
      gradient: result.subarray(0, -1),
      evaluate(): number {
        run();
        return result[result.length - 1];
      },
    };
    const draws = [1, 2, 3, 4, 5].map((stream) => randomPosition(exact.position.length, stream));
    const program = await loadedOnGpu(gpu, kernels, "gradient", refreshedFrom, 2);
    expect(await precisionError(program, exact, draws)).toBeGreaterThan(1);

    program.upload(sharedSpaceOf(kernels, vectors));
    expect(await precisionError(program, exact, draws)).toBeLessThan(1e-3);
    const shifted = { ...exact, evaluate: () => exact.evaluate() + 50 };
    expect(await precisionError(program, shifted, draws)).toBeLessThan(1e-3);
    expect(await precisionError(program, exact, [...draws, draws[0].map(() => 200)])).toBe(Infinity);
  });
});
