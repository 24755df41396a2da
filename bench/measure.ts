// Times one fit, by tildefit or by a peer, in a process of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Results } from "../index.ts";
import { type Peer, WORK } from "./cases.ts";

export interface Timing {
  readonly seconds: number;
  /** The smallest bulk ESS. It is 0 for a run of ours that fails its checks, since such a run has no speed. */
  readonly ess: number;
  readonly divergences: number;
}

export interface OwnTiming extends Timing {
  readonly gradientsSampling: number;
  readonly megabytes: number;
}

export function timeTildefit(spec: string, seed: number, withReport: boolean): OwnTiming {
  const out = join(WORK, "run");
  rmSync(out, { recursive: true, force: true });
  const command = ["--require", "./bench/peak-memory.cjs", "dist/tildefit.cjs", "run", spec, "--out", out];
  const started = performance.now();
  const run = spawnSync(
    process.execPath,
    [...command, "--seed", String(seed), ...(withReport ? [] : ["--no-report"])],
    {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    },
  );
  const seconds = (performance.now() - started) / 1000;
  if (run.status !== 0 && run.status !== 3) throw new Error(`tildefit could not fit ${spec}:\n${run.stderr}`);

  const { models }: Results = JSON.parse(readFileSync(join(out, "results.json"), "utf8"));
  const { stats, parameters } = models.main;
  const ess = Math.min(...Object.values(parameters ?? {}).map((summary) => summary.ess_bulk ?? 0));
  rmSync(out, { recursive: true });
  return {
    seconds,
    ess: run.status === 0 ? ess : 0,
    divergences: stats?.divergences ?? 0,
    gradientsSampling: stats?.gradients_sampling ?? 0,
    megabytes: (Number(run.output[3]) * 1024) / 1e6,
  };
}

// conda-forge's rstan, which brms loads to read CmdStan's output, does not link against later builds of RcppParallel.
const PEERS: Record<Peer, { folder: string; packages: string[]; command: string[] }> = {
  numpyro: {
    folder: "py",
    packages: ["python=3.12", "numpyro", "arviz", "pandas"],
    command: ["python", "bench/peers/numpyro_fit.py"],
  },
  brms: {
    folder: "r",
    packages: ["r-brms", "cmdstan", "r-cmdstanr", "r-haven", "r-jsonlite", "r-rcppparallel=5.1.9"],
    command: ["Rscript", "bench/peers/brms_fit.R"],
  },
};

/** Installs the peer under `home` with micromamba, unless it is there. Its script reports its own time. */
export function timePeer(peer: Peer, home: string, name: string, table: string, seed: number): Timing {
  const { folder, packages, command } = PEERS[peer];
  const prefix = resolve(home, folder);
  if (!existsSync(prefix)) {
    execFileSync("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", ...packages], {
      stdio: ["ignore", 2, 2],
    });
  }
  // Settings that pin OpenBLAS to an older processor would slow the peer unfairly.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const output = execFileSync("micromamba", ["run", "-p", prefix, ...command, name, table, String(seed)], {
    encoding: "utf8",
    env,
    stdio: "pipe",
  });
  return JSON.parse(output.trim().split("\n").at(-1) as string);
}
