// Times one run, by tildefit or by a peer, in a process of its own.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Results } from "../index.ts";
import { type Sampler, WORK } from "./cases.ts";
import { runPeer } from "./peer.ts";
import { middle } from "./suite.ts";

export interface TimedRun {
  readonly seconds: number;
  readonly megabytes: number;
  readonly hasFailed: boolean;
  readonly results: Results;
}

/** The whole process of `tildefit run`, into an empty folder, so that no earlier fit is reused. */
export function timeRun(spec: string, flags: readonly string[]): TimedRun {
  const out = join(WORK, "run");
  rmSync(out, { recursive: true, force: true });
  const command = ["--require", "./bench/peak-memory.cjs", "dist/tildefit.cjs", "run", spec, "--out", out, ...flags];
  const started = performance.now();
  const run = spawnSync(process.execPath, command, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe", "pipe"] });
  const seconds = (performance.now() - started) / 1000;
  if (run.status !== 0 && run.status !== 3) throw new Error(`tildefit could not fit ${spec}:\n${run.stderr}`);
  const results: Results = JSON.parse(readFileSync(join(out, "results.json"), "utf8"));
  rmSync(out, { recursive: true });
  return { seconds, megabytes: (Number(run.output[3]) * 1024) / 1e6, hasFailed: run.status === 3, results };
}

export interface Timing {
  readonly seconds: number;
  /** The smallest bulk ESS. It is 0 for a run of ours that fails its checks, since such a run has no speed. */
  readonly ess: number;
  readonly divergences: number;
}

/** The median of effective draws per second. */
export const rateOf = (runs: readonly Timing[]): number => middle(runs, ({ seconds, ess }) => ess / seconds);

export interface OwnTiming extends Timing {
  readonly gradientsSampling: number;
  readonly megabytes: number;
}

/** Of the spec's model `main`. */
export function timeTildefit(spec: string, seed: number, withReport: boolean): OwnTiming {
  const flags = ["--seed", String(seed), ...(withReport ? [] : ["--no-report"])];
  const { seconds, megabytes, hasFailed, results } = timeRun(spec, flags);
  const record = results.models.main;
  if (record?.method !== "hmc") throw new Error(`${spec} gave no draws.`);
  const { stats, parameters } = record;
  const ess = hasFailed ? 0 : Math.min(...Object.values(parameters).map((summary) => summary.ess_bulk ?? 0));
  return { seconds, ess, divergences: stats.divergences, gradientsSampling: stats.gradients_sampling, megabytes };
}

const SCRIPTS: Record<Sampler, string> = { numpyro: "numpyro_fit.py", brms: "brms_fit.R" };

/** The peer's script reports its own time. */
export const timePeer = (peer: Sampler, home: string, name: string, table: string, seed: number): Timing =>
  runPeer(home, SCRIPTS[peer], [name, table, String(seed)]);
