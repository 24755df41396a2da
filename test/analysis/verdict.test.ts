import { expect, test } from "vitest";
import type { ChainRecord, LockStepRecord, Summary, Verdict } from "../../analysis/fit.ts";
import { totalLoo } from "../../analysis/psis.ts";
import { checkParetoK, judge, verdictOf } from "../../analysis/verdict.ts";

const GOOD: Summary = {
  estimate: 0,
  se: 1,
  median: 0,
  lower: -2,
  upper: 2,
  rhat: 1.001,
  ess_bulk: 3000,
  ess_tail: 2500,
  mcse_mean: 0.02,
  mcse_sd: 0.01,
};
const CHAIN: ChainRecord = { stepSize: 0.5, divergences: 0, maxDepthHits: 0, ebfmi: 0.9 };
const ON_GPU = { adapter: "any", superchains: 2, stuckChains: 0, transitionsChecked: 64, largestEnergyError: 0.01 };

interface Changes {
  sd?: Partial<Summary>;
  shape?: Partial<Summary>;
  chain?: Partial<ChainRecord>;
  held?: string[];
  hasRivalMode?: boolean;
  lockStep?: Partial<LockStepRecord>;
  paretoK?: number[];
}

function judged({ sd, shape, chain, held, hasRivalMode, lockStep, paretoK = [0.1] }: Changes): Verdict {
  const summaries = new Map([
    ["b_x", GOOD],
    ["shape", { ...GOOD, ...shape }],
    ["sd_g", { ...GOOD, ...sd }],
  ]);
  const chains = [CHAIN, CHAIN, { ...CHAIN, ...chain }, CHAIN];
  const sampling = { chains, warmup: 150, gradients: 1, gradientsSampling: 1, repairs: [], hasRivalMode };
  const ks = Float64Array.from(paretoK);
  const { checks } = judge(
    summaries,
    { ...sampling, lockStep: lockStep && { ...ON_GPU, ...lockStep } },
    4000,
    new Set(held),
  );
  return verdictOf([...checks, checkParetoK(totalLoo(ks, ks, ks, 4000))]);
}

test.each<Changes>([
  {},
  { sd: { rhat: 1.01, ess_bulk: 400, ess_tail: 400 }, chain: { ebfmi: 0.3 }, paretoK: [0.7] },
  { shape: { rhat: NaN, ess_bulk: NaN, ess_tail: NaN }, held: ["shape"] },
  { held: ["b_x", "shape", "sd_g"] },
  { lockStep: {} },
])("%j passes, without advice", (changes) => {
  const verdict = judged(changes);
  expect(verdict.severity).toBe("pass");
  expect(verdict.checks.filter((check) => check.advice)).toEqual([]);
});

test.each<[Changes, string, string, RegExp, RegExp]>([
  [{ sd: { rhat: 1.0101 } }, "R-hat", "warning", /sd_g: its R-hat is 1\.011/, /draws: 2000/],
  [{ sd: { rhat: 1.02 } }, "R-hat", "warning", /slightly about sd_g: its R-hat is 1\.020/, /draws: 2000/],
  [{ sd: { rhat: 1.3 }, shape: { rhat: 1.021 } }, "R-hat", "failure", /sd_g.*1\.300.* 1 other parameter/, /prior/],
  [{ sd: { rhat: 1.0201 } }, "R-hat", "failure", /1\.021/, /prior/],
  [{ sd: { rhat: Infinity } }, "R-hat", "failure", /is infinite/, /prior/],
  [{ shape: { rhat: NaN }, sd: { rhat: 2 } }, "R-hat", "failure", /cannot be computed for shape/, /prior/],
  [{ sd: { ess_bulk: 399.9 } }, "Bulk ESS", "failure", /sd_g are worth 399 /, /draws: 3000/],
  [{ shape: { ess_bulk: 4 }, sd: { ess_bulk: 90 } }, "Bulk ESS", "failure", /shape are worth 4 /, /draws: 10000\}/],
  [{ sd: { ess_bulk: NaN } }, "Bulk ESS", "failure", /cannot be computed for sd_g/, /prior/],
  [{ sd: { ess_tail: 200 } }, "Tail ESS", "warning", /sd_g are worth 200 /, /draws: 4000/],
  [{ sd: { ess_tail: NaN } }, "Tail ESS", "failure", /cannot be computed for sd_g/, /prior/],
  [{ chain: { divergences: 4 } }, "Divergences", "warning", /^4 of 4,000 draws diverged \(0\.10%\)/, /priors/],
  [{ chain: { divergences: 5 } }, "Divergences", "failure", /\(0\.13%\)/, /warmup: 1000/],
  [{ chain: { ebfmi: 0.299 } }, "E-BFMI", "warning", /^Chain 3.*0\.29,/, /priors/],
  [{ chain: { ebfmi: NaN } }, "E-BFMI", "warning", /cannot be computed for chain 3/, /priors/],
  [{ hasRivalMode: true }, "Modes", "failure", /two modes of similar weight/, /Centre the columns/],
  [{ chain: { maxDepthHits: 12 } }, "Tree depth", "warning", /^12 of 4,000/, /predictors/],
  [{ paretoK: [0.2, 0.71, 1.5] }, "Pareto k", "warning", /2 of 3 rows.*above 0\.7.*1\.50/, /family/],
  [{ paretoK: [0.2, Infinity, NaN] }, "Pareto k", "warning", /2 of 3 rows.*cannot be estimated for 2/, /family/],
])("%j makes %s a %s", (changes, name, severity, finding, advice) => {
  const verdict = judged(changes);
  expect(verdict.severity).toBe(severity);
  expect(verdict.checks.filter((check) => check.severity !== "pass")).toEqual([
    { name, severity, finding: expect.stringMatching(finding), advice: expect.stringMatching(advice) },
  ]);
});

test("a failure outranks warnings on either side of it", () => {
  expect(judged({ sd: { rhat: 1.015, ess_bulk: 100 }, chain: { divergences: 1 } }).severity).toBe("failure");
});

test.each<[Changes, string, RegExp]>([
  [{ lockStep: { stuckChains: 1 } }, "failure", /1 of 4 chains rejected.*--backend cpu/],
  [{ lockStep: { transitionsChecked: 3 } }, "warning", /only 3 transitions/],
  [{ lockStep: {}, sd: { rhat: 1.03 } }, "failure", /nested R-hat is 1.030.*chains: 4, draws: 2000/],
])("on a GPU, %j is a %s", (changes, severity, words) => {
  const [check, ...others] = judged(changes).checks.filter((check) => check.severity !== "pass");
  expect([check.severity, others]).toEqual([severity, []]);
  expect(`${check.finding} ${check.advice}`).toMatch(words);
});
