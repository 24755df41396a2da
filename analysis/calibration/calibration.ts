// What a simulation-based calibration found (Talts et al. 2018): each quantity's ranks, and a verdict on them all.
import type { Check, Severity, Verdict } from "../fit.ts";
import { RANKED_DRAWS } from "./simulate.ts";
import { type Band, RankTest } from "./uniformity.ts";

/** The chance that a correct model fails, over all its quantities together. */
export const FALSE_ALARM_RATE = 0.01;
/** Fewer runs could show only the grossest fault. */
export const FEWEST_RUNS = 20;
const TOLERATED_SHARE = 0.05;

export interface RankedQuantity {
  readonly name: string;
  /** In each run, how many draws lay below the truth. */
  readonly ranks: readonly number[];
  /** How many runs had a rank up to 0, 1 and so on. */
  readonly counts: readonly number[];
  readonly p: number;
  /** How the posterior errs, if the ranks are not uniform. */
  readonly fault?: string;
}

export interface Tally {
  /** Draws from the prior whose simulated responses could not be represented. */
  readonly unusable: number;
  /** Fits that gave no draws. */
  readonly unstarted: number;
  /** Fits that were ranked although they diverged or mixed poorly. */
  readonly doubtful: number;
}

export interface Calibration extends Tally {
  readonly model: string;
  readonly formula: string;
  /** The runs that were ranked. */
  readonly runs: number;
  readonly quantities: readonly RankedQuantity[];
  readonly band: Band;
  readonly verdict: Verdict;
}

/** Whichever strays further: the ranks' mean or their spread. */
function faultOf(ranks: readonly number[]): string {
  const centred = ranks.map((rank) => (rank + 0.5) / (RANKED_DRAWS + 1) - 0.5);
  const shift = centred.reduce((sum, u) => sum + u, 0) * Math.sqrt(12);
  const spread = centred.reduce((sum, u) => sum + u * u - 1 / 12, 0) * Math.sqrt(180);
  if (Math.abs(shift) > Math.abs(spread)) return shift > 0 ? "too low" : "too high";
  return spread > 0 ? "too narrow" : "too wide";
}

function ranksCheck(quantities: readonly RankedQuantity[], runs: number): Check {
  const name = "Ranks";
  if (runs < FEWEST_RUNS) {
    const advice = "Narrow the priors, so that the tables simulated from them can be fitted.";
    return { name, severity: "failure", finding: `Only ${runs} runs could be ranked, which shows nothing.`, advice };
  }
  const faults = quantities.flatMap((quantity) => (quantity.fault ? `${quantity.name} (${quantity.fault})` : []));
  if (faults.length === 0)
    return { name, severity: "pass", finding: `The ranks of all ${quantities.length} quantities look uniform.` };
  return {
    name,
    severity: "failure",
    finding: `The posterior is not calibrated for ${faults.join(", ")}.`,
    advice: `For a family of your own, run tildefit family check. Otherwise look for doubtful fits, and narrow the priors. A correct model fails at one seed in ${1 / FALSE_ALARM_RATE}.`,
  };
}

function tallyChecks({ unusable, unstarted, doubtful }: Tally, runs: number): Check[] {
  const advice = "Wide priors simulate extreme tables. Narrow them to what you find plausible.";
  const check = (name: string, count: number, among: number, worst: Severity, what: string): Check[] => {
    if (count === 0) return [];
    const finding = `${count} of ${among} ${what}.`;
    return [
      count > TOLERATED_SHARE * among
        ? { name, severity: worst, finding, advice }
        : { name, severity: "pass", finding },
    ];
  };
  return [
    ...check(
      "Simulations",
      unusable,
      runs + unstarted + unusable,
      "warning",
      "simulated tables overflowed or left the support, and were replaced",
    ),
    ...check("Starts", unstarted, runs + unstarted, "failure", "fits could not start"),
    ...check("Doubtful fits", doubtful, runs, "warning", "fits diverged or mixed poorly, and were ranked all the same"),
  ];
}

/** `byRun` holds each run's ranks, in the order of `names`. */
export function judgeRanks(
  names: readonly string[],
  byRun: readonly (readonly number[])[],
  tally: Tally,
): Omit<Calibration, "model" | "formula"> {
  const runs = byRun.length;
  const test = new RankTest(runs, RANKED_DRAWS + 1);
  const level = FALSE_ALARM_RATE / names.length;
  const quantities = names.map((name, at): RankedQuantity => {
    const ranks = byRun.map((run) => run[at]);
    const counts = test.countsUpTo(ranks);
    const p = test.pValue(counts);
    return { name, ranks, counts, p, ...(p <= level && { fault: faultOf(ranks) }) };
  });
  const checks = [ranksCheck(quantities, runs), ...tallyChecks(tally, runs)];
  const severity =
    (["failure", "warning"] as const).find((worst) => checks.some((check) => check.severity === worst)) ?? "pass";
  return { ...tally, runs, quantities, band: test.band(level), verdict: { severity, checks } };
}
