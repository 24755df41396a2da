// Opening a GPU, its limits and its faults.
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { compileSingle } from "../../../compiler/compile-single.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { InputError } from "../../../core/problem.ts";
import { Commands } from "../../../runtime/backends/gpu-commands.ts";
import { GpuMachine } from "../../../runtime/backends/gpu-machine.ts";
import { expectWithin, runManyOnGpu } from "../../compiler/back-ends.ts";
import { compiledAndRefreshed, panel, randomPosition } from "../../compiler/density/panel.ts";
import { kernelsFor } from "../../compiler/elementary.ts";
import { hasGpu, ownGpu } from "../../gpu.ts";
import { modelOf } from "../../models.ts";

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

  test.each([
    ["microsoft-basic-render-driver", "microsoft-basic-render-driver", true],
    ["llvmpipe-llvm-15-0-6-256-bits-", "llvmpipe-llvm-15-0-6-256-bits", true],
    ["nvidia-h100-80gb-hbm3", "nvidia-h100-80gb-hbm3", false],
  ])("%s is known by its name alone", async (device, name, isSoftware) => {
    vi.resetModules();
    vi.doMock("webgpu", () => ({ create: () => ({ requestAdapter: async () => ({ info: { device }, limits: {} }) }) }));
    expect(await (await import("../../../runtime/backends/gpu.ts")).listGpus()).toMatchObject([{ name, isSoftware }]);
  });
});

describe.runIf(hasGpu)("on an adapter", () => {
  const idle = (work: number) => ({
    routines: new Map([["idle", [{ label: "idle", tasks: 1, work, body: [] }]]]),
    ownSize: 1,
  });
  const orders = [{ run: "idle" }, { read: 0, length: 1 }];

  test("with lowered limits, rows and chains are split over buffers, and the gradient is the same", async () => {
    const model = modelOf("count ~ poisson(x + (1|district) + (1|year))", panel(4000));
    const compiled = compiledAndRefreshed(model);
    const { gradient, vectors } = compiled;
    const bindingBytes = 2 ** 16;
    const gpu = await ownGpu({ bindingBytes });
    const createBuffer = vi.spyOn(gpu.device, "createBuffer");
    const createBindGroup = vi.spyOn(gpu.device, "createBindGroup");
    const positions = Array.from({ length: 18 }, (_, chain) => randomPosition(vectors.position.length, chain));
    const results = await runManyOnGpu(gpu, compileSingle(compiled), "gradient", vectors, positions);

    const bound = (binding: number) =>
      new Set(createBindGroup.mock.calls.map(([{ entries }]) => entries[binding].resource.buffer));
    expect([...bound(0)].reduce((bytes, table) => bytes + table.size, 0)).toBeGreaterThan(3 * bindingBytes);
    expect(bound(2).size).toBeGreaterThan(1);
    expect(Math.max(...createBuffer.mock.calls.map(([{ size }]) => size))).toBeLessThanOrEqual(bindingBytes);
    for (const chain of [0, 9, 17]) {
      const expected = interpret(gradient, { ...vectors, position: positions[chain] }).subarray(0, -1);
      expectWithin(results[chain], expected, (value) => 1e-3 + 1e-5 * Math.abs(value));
    }
  });

  test("what cannot be split is refused, with both sizes", async () => {
    const gpu = await ownGpu({ bindingBytes: 2 ** 20 });
    const position = new Float64Array(100_000);
    await expect(runManyOnGpu(gpu, kernelsFor("exp", position.length), "exp", {}, [position])).rejects.toMatchObject(
      refusal(/4 MiB.*allows 1\./),
    );
  });

  test("a shader that does not compile is an error with the compiler's words", async () => {
    const routines = new Map([["bad", [{ label: "bad", tasks: 1, work: 1, body: ["let x = missing;"] }]]]);
    await expect(GpuMachine.load(await ownGpu(), { routines, ownSize: 1 }, 1)).rejects.toMatchObject(
      refusal(/could not run.*missing/),
    );
  });

  test("a write beyond a chain's space stays within its buffer", async () => {
    const body = ["own_spaces[table[1u] * 0x10000000u + chain] = 0u;"];
    const routines = new Map([["wild", [{ label: "wild", tasks: 1, work: 1, body }]]]);
    const machine = await GpuMachine.load(await ownGpu(), { routines, ownSize: 2 }, 1);
    const filled = { write: 0, values: Float32Array.of(7) };
    expect(await machine.perform([filled, { run: "wild" }, { read: 0, length: 1 }])).toEqual([Float32Array.of(7)]);
  });

  test("exhausted memory is an error that says what to reduce", async () => {
    const gpu = await ownGpu();
    const pop = gpu.device.popErrorScope.bind(gpu.device);
    // A software adapter would take the machine's own memory first. The innermost scope is the one for memory.
    vi.spyOn(gpu.device, "popErrorScope").mockImplementationOnce(() => pop().then(() => ({ message: "no memory" })));
    await expect(GpuMachine.load(gpu, idle(1), 1)).rejects.toMatchObject(
      refusal(/too little free memory/, /fewer chains/),
    );
  });

  test.each(["before", "during"])("a device lost %s its work is an error", async (when) => {
    const gpu = await ownGpu();
    const machine = await GpuMachine.load(gpu, idle(1), 1);
    expect(await machine.perform(orders)).toEqual([Float32Array.of(0)]);
    if (when === "before") gpu.device.destroy();
    const performing = machine.perform(orders);
    gpu.device.destroy();
    await expect(performing).rejects.toMatchObject(refusal(/GPU was lost/));
  });

  test("a submit holds no more work than it is allowed, and at least one dispatch", async () => {
    const gpu = await ownGpu();
    const [kernel] = (await GpuMachine.load(gpu, idle(10), 4)).routines.get("idle");
    const submit = vi.spyOn(Object.getPrototypeOf(gpu.device.queue), "submit");
    onTestFinished(() => submit.mockRestore());
    const submitsFor = (mostWork: number): number => {
      submit.mockClear();
      const commands = new Commands(gpu.device, mostWork);
      for (let turn = 0; turn < 12; turn++) commands.dispatch(kernel, 0, 4);
      commands.flush();
      return submit.mock.calls.length;
    };
    expect([0, 120, 159, 480].map(submitsFor)).toEqual([12, 4, 4, 1]);
  });
});
