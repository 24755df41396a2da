// Runs a peer's script in its conda-forge environment, which is installed on first use.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";

const ENVIRONMENTS = {
  py: { program: "python", packages: ["python=3.12", "numpyro", "arviz", "pandas", "scikit-learn"] },
  r: {
    program: "Rscript",
    packages: [
      ...["r-brms", "cmdstan", "r-cmdstanr", "r-haven", "r-jsonlite", "r-fixest", "r-nanoparquet", "r-data.table"],
      // conda-forge's rstan, which brms loads to read CmdStan's output, does not link against later builds.
      "r-rcppparallel=5.1.9",
    ],
  },
};

/** What a Python or R script under bench/peers/ prints as JSON on its last line. `home` holds the environments. */
export function runPeer<T>(home: string, script: string, args: readonly string[]): T {
  const folder = script.endsWith(".py") ? "py" : "r";
  const { program, packages } = ENVIRONMENTS[folder];
  const prefix = resolve(home, folder);
  if (!existsSync(prefix)) {
    execFileSync("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", ...packages], {
      stdio: ["ignore", 2, 2],
    });
  }
  // Settings that pin OpenBLAS to an older processor would slow the peer unfairly.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const output = execFileSync("micromamba", ["run", "-p", prefix, program, `bench/peers/${script}`, ...args], {
    encoding: "utf8",
    env,
    stdio: "pipe",
  });
  return JSON.parse(output.trim().split("\n").at(-1) as string);
}
