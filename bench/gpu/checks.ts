// Checks a device against the CPU back end, on simulated tables.
import type { BayesFit } from "../../analysis/fit.ts";
import type { Model } from "../../compiler/model/model.ts";
import { openGpu } from "../../runtime/backends/gpu.ts";
import type { Gpu } from "../../runtime/backends/gpu-device.ts";
import { energyErrors, LARGEST_ERROR } from "../../runtime/backends/gpu-precision.ts";
import { fitBayes } from "../../study/fit-bayes.ts";
import type { Workers } from "../../study/workers.ts";
import { placedChains, type Subject } from "./subject.ts";

export interface Finding {
  readonly check: string;
  readonly found: number;
  readonly limit: number;
}

const CHAINS = 32;
/** In Monte Carlo standard errors. Two sound samplers differ by more about once in 150,000 comparisons. */
const MOST_ERRORS = 4.5;
const LOWERED_BINDING_BYTES = 2 ** 16;

async function largestEnergyError(gpu: Gpu, subject: Subject): Promise<number> {
  const device = await placedChains(gpu, subject, CHAINS);
  const proposals = await device.propose({ steps: 4, sizes: new Float64Array(CHAINS).fill(0.1) });
  device.machine.release();
  const errors = energyErrors(proposals, subject.target, CHAINS);
  return errors.length > 0 ? Math.max(...errors) : Number.NaN;
}

export const checkEnergy = async (gpu: Gpu, name: string, subject: Subject): Promise<Finding> => ({
  check: `${name}: largest error in an energy difference, in nats`,
  found: await largestEnergyError(gpu, subject),
  limit: LARGEST_ERROR,
});

export async function checkSplitting(name: string, subject: Subject): Promise<Finding> {
  const gpu = await openGpu({ bindingBytes: LOWERED_BINDING_BYTES });
  return checkEnergy(gpu, `${name}, split over 64 KiB bindings`, subject).finally(() => gpu.close());
}

export async function checkPosterior(name: string, model: Model, workers: Workers): Promise<Finding[]> {
  const fitOn = async (backend: "cpu" | "gpu") =>
    (await fitBayes(model, {}, { seed: 1, backend }, workers)) as BayesFit;
  const [cpu, gpu, again] = [await fitOn("cpu"), await fitOn("gpu"), await fitOn("gpu")];
  const gaps = [...cpu.summaries].flatMap(([parameter, one]) => {
    const other = gpu.summaries.get(parameter) as typeof one;
    return [
      Math.abs(one.estimate - other.estimate) / Math.hypot(one.mcse_mean, other.mcse_mean),
      Math.abs(one.se - other.se) / Math.hypot(one.mcse_sd, other.mcse_sd),
    ];
  });
  const failures = gpu.verdict.checks.filter(({ severity }) => severity === "failure");
  const changed = gpu.draws.values.filter((value, at) => value !== again.draws.values[at]);
  return [
    {
      check: `${name}: largest gap from the CPU's means and SDs, in standard errors`,
      found: Math.max(...gaps),
      limit: MOST_ERRORS,
    },
    { check: `${name}: failed convergence checks`, found: failures.length, limit: 0 },
    { check: `${name}: numbers that change in a rerun`, found: changed.length, limit: 0 },
  ];
}
