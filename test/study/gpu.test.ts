// Whole fits on a GPU, and the choice between it and the CPU.
import { afterEach, describe, expect, test, vi } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { nestedRhat } from "../../analysis/nested-rhat.ts";
import * as adapters from "../../runtime/backends/gpu.ts";
import { GpuChains } from "../../runtime/backends/gpu-chains.ts";
import * as devices from "../../study/devices.ts";
import { kernelsFor } from "../compiler/elementary.ts";
import { hasGpu, ownGpu } from "../gpu.ts";
import { csvOf, modelOf } from "../models.ts";
import { exactOfDensity, expectExact } from "../monte-carlo.ts";
import { fitter } from "./fits.ts";

const fit = fitter();
afterEach(() => vi.restoreAllMocks());

// The rate is gamma(3, 12), so its log is skewed.
const rate = modelOf(
  { formula: "y ~ poisson(1 + offset(log(t)))", priors: { Intercept: "flat" } },
  csvOf([0, 0, 1, 0, 0, 2, 0, 0].map((y, row) => ({ y, t: 1 + (row % 2) }))),
);

describe("auto", () => {
  const ofRows = (rows: number) => {
    const kernels = kernelsFor("exp", rows);
    return { ...kernels, programs: [{ ...kernels.programs[0], name: "gradient" }] };
  };

  test.each([
    ["a small model", 249_999, false, false],
    ["a large model", 250_000, false, true],
    ["a software adapter", 250_000, true, false],
  ])("with %s", async (_, rows, isSoftware, isTaken) => {
    const list = vi.spyOn(adapters, "listGpus").mockResolvedValue([{ isSoftware }]);
    vi.spyOn(adapters, "openGpu").mockResolvedValue("the GPU");
    expect(await devices.gpuFor("auto", ofRows(rows))).toBe(isTaken ? "the GPU" : undefined);
    expect(list).toHaveBeenCalledTimes(rows < 250_000 ? 0 : 1);
  });
});

describe.runIf(hasGpu)("on an adapter", () => {
  test("a skewed posterior is exact, with nested R-hat and a record of the precision check", async () => {
    const { backend, draws, summaries, sampling, verdict } = await fit(rate, {
      backend: "gpu",
      sampler: { chains: 64, draws: 400 },
    });
    const logRates = drawsByName(draws)("b_Intercept");
    expectExact(
      "the log rate",
      logRates,
      exactOfDensity(-15, 3, (eta) => 3 * eta - 12 * Math.exp(eta)),
    );
    expect([backend, verdict.severity]).toEqual(["gpu", "pass"]);
    expect(summaries.get("b_Intercept").rhat).toBe(nestedRhat(logRates, 64, 8));
    expect(sampling.lockStep.transitionsChecked).toBeGreaterThanOrEqual(64);
  });

  test("a seed repeats exactly, and another does not", async () => {
    const sampler = { chains: 3, warmup: 20, draws: 20 };
    const drawsWith = async (seed: number) => (await fit(rate, { backend: "gpu", sampler, seed })).draws.values;
    const first = await drawsWith(1);
    expect(await drawsWith(1)).toEqual(first);
    expect(await drawsWith(2)).not.toEqual(first);
  });

  // The two large terms cancel in double precision, and their changes swamp a single's digits.
  const coarse = modelOf("y ~ cancelling(1)", csvOf([1, 2, 4].map((y) => ({ y }))), {
    families: {
      cancelling: {
        support: "real",
        parameters: { mu: { link: "identity" } },
        log_density: "1e7 * log(1 + exp(mu)) - 1e7 * (mu + log(1 + exp(-mu))) - (y - mu)^2 / 2",
      },
    },
  });

  async function loseDeviceInWarmUp() {
    const gpu = await ownGpu();
    const { advance } = GpuChains.prototype;
    let calls = 0;
    vi.spyOn(GpuChains.prototype, "advance").mockImplementation(function (...args) {
      if (++calls === 5) gpu.device.destroy();
      return advance.apply(this, args);
    });
    return gpu;
  }

  describe.each([
    ["too coarse a precision", coarse, () => ownGpu(), /too coarse.*0\.1 is the limit/],
    ["a lost device", rate, loseDeviceInWarmUp, /GPU was lost/],
  ])("%s", (_, model, open, reason) => {
    test("is an error when the GPU was asked for", async () => {
      vi.spyOn(devices, "gpuFor").mockImplementation(open);
      await expect(fit(model, { backend: "gpu" })).rejects.toThrow(reason);
    });

    test("gives the CPU's own draws under auto, and says so", async () => {
      const expected = await fit(model);
      vi.spyOn(devices, "gpuFor").mockImplementation(open);
      const { backend, draws, sampling } = await fit(model, { backend: "auto" });
      expect([backend, draws.values]).toEqual(["cpu", expected.draws.values]);
      expect(sampling.repairs[0]).toMatch(reason);
    });
  });
});
