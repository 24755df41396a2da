// Judges a fit's diagnostics, and says in plain words what to do about each that falls short.
import { roundUp, withCommas } from "../core/digits.ts";
import type { Check, LockStepRecord, Loo, SamplingRecord, Severity, Summary, Verdict } from "./fit.ts";

/** Above these, R-hat is a warning and a failure. */
export const RHAT_WARNING = 1.01;
export const RHAT_FAILURE = 1.02;
/** Below these, bulk ESS is a failure, and tail ESS and E-BFMI are warnings. */
export const BULK_ESS_FAILURE = 400;
export const TAIL_ESS_WARNING = 400;
export const EBFMI_WARNING = 0.3;
/** Any divergent draw is a warning, and more than this share of the kept draws is a failure. */
export const DIVERGENT_SHARE_FAILURE = 0.001;
const FEWEST_TRANSITIONS_CHECKED = 24;

/** `drawsKept` counts all chains. Parameters in `heldConstant` have no diagnostics, and are passed over. */
export function judge(
  summaries: ReadonlyMap<string, Summary>,
  sampling: SamplingRecord,
  drawsKept: number,
  heldConstant: ReadonlySet<string>,
): Verdict {
  const sampled = [...summaries].filter(([name]) => !heldConstant.has(name));
  const perChain = drawsKept / sampling.chains.length;
  const longer = (times: number): string => drawsSetting(times * perChain, sampling);
  const checks = [
    ...(sampling.hasRivalMode ? [RIVAL_MODE] : []),
    ...(sampled.length > 0 ? rulesFor(sampling).map((rule) => checkParameters(rule, sampled, drawsKept, longer)) : []),
    checkDivergences(sampling, drawsKept),
    checkEnergy(sampling),
    checkTreeDepth(sampling, drawsKept),
    ...(sampling.lockStep ? [checkAcceptance(sampling, sampling.lockStep), checkPrecision(sampling.lockStep)] : []),
  ];
  return verdictOf(checks);
}

export function verdictOf(checks: readonly Check[]): Verdict {
  const has = (severity: Severity): boolean => checks.some((check) => check.severity === severity);
  return { severity: has("failure") ? "failure" : has("warning") ? "warning" : "pass", checks };
}

/** It has no passing form, since a search that finds one mode does not show that there is only one. */
const RIVAL_MODE: Check = {
  name: "Modes",
  severity: "failure",
  finding:
    "The posterior has two modes of similar weight. The chains all started in the heavier, so they can agree and still miss the other, which biases the estimates and narrows the intervals.",
  advice:
    "Centre the columns whose slopes vary by group, as in `x_c: x - mean(x)` under `derive`, and widen any narrow cauchy or student_t prior.",
};

const whole = (count: number): string => withCommas(Math.floor(count));
/** A GPU's chains can be short. Their number is named too, because its default follows their length. */
const drawsSetting = (perChain: number, { lockStep, chains }: SamplingRecord): string =>
  lockStep
    ? `\`sampler: {chains: ${chains.length}, draws: ${Math.ceil(perChain / 100) * 100}}\``
    : `\`sampler: {draws: ${Math.ceil(perChain / 1000) * 1000}}\``;
const longerWarmup = (sampling: SamplingRecord): string =>
  `\`sampler: {warmup: ${Math.max(1000, 2 * sampling.warmup)}}\``;

const roundedUp = (value: number, decimals: number): string =>
  Number.isFinite(value) ? roundUp(value, -decimals).toFixed(decimals) : "infinite";

interface ParameterRule {
  readonly name: string;
  readonly diagnostic: "rhat" | "ess_bulk" | "ess_tail";
  isWorse(value: number, other: number): boolean;
  severity(value: number): Severity;
  passed(value: number, parameter: string): string;
  fellShort(value: number, parameter: string): string;
  /** `longer` gives the setting for a run that is some times as long. */
  advice(value: number, parameter: string, longer: (times: number) => string): string;
}

const ifThatFails = (parameter: string): string =>
  `If that does not help, the data say little about ${parameter}: give it a narrower prior, or simplify the formula.`;

/** Beyond this many times the draws, a longer run is unlikely to be the cure. */
const MOST_LENGTHENING = 10;

function effectiveSizeRule(part: "Bulk" | "Tail", least: number, shortfall: Severity, purpose: string): ParameterRule {
  return {
    name: `${part} ESS`,
    diagnostic: part === "Bulk" ? "ess_bulk" : "ess_tail",
    isWorse: (value, other) => value < other,
    severity: (value) => (value < least ? shortfall : "pass"),
    passed: (value, parameter) =>
      `There are enough draws for ${purpose}: the smallest effective sample size is ${whole(value)}, for ${parameter}.`,
    fellShort: (value, parameter) =>
      `There are too few draws for ${purpose}: those of ${parameter} are worth ${whole(value)} independent ones, and ${least} are needed.`,
    // Aiming at twice the limit leaves room for the noise in the estimate.
    advice: (value, parameter, longer) =>
      `Draw more, with ${longer(Math.min((2 * least) / value, MOST_LENGTHENING))}. ${ifThatFails(parameter)}`,
  };
}

function rhatRule(figure: string): ParameterRule {
  return {
    name: "R-hat",
    diagnostic: "rhat",
    isWorse: (value, other) => value > other,
    severity: (value) => (value > RHAT_FAILURE ? "failure" : value > RHAT_WARNING ? "warning" : "pass"),
    passed: (value, parameter) =>
      `The chains agree: the largest ${figure} is ${roundedUp(value, 3)}, for ${parameter}.`,
    fellShort: (value, parameter) =>
      `The chains disagree ${value > RHAT_FAILURE ? "" : "slightly "}about ${parameter}: its ${figure} is ${roundedUp(value, 3)}, and should be at most ${RHAT_WARNING}.`,
    advice: (_, parameter, longer) => `Run longer chains, with ${longer(2)}. ${ifThatFails(parameter)}`,
  };
}

const rulesFor = ({ lockStep }: SamplingRecord): ParameterRule[] => [
  rhatRule(lockStep?.superchains ? "nested R-hat" : "R-hat"),
  effectiveSizeRule("Bulk", BULK_ESS_FAILURE, "failure", "reliable estimates"),
  effectiveSizeRule("Tail", TAIL_ESS_WARNING, "warning", "reliable intervals"),
];

function checkParameters(
  rule: ParameterRule,
  sampled: readonly [string, Summary][],
  drawsKept: number,
  longer: (times: number) => string,
): Check {
  const { name, diagnostic } = rule;
  const unknown = sampled.find(([, summary]) => Number.isNaN(summary[diagnostic]));
  if (unknown) {
    return {
      name,
      severity: "failure",
      finding: `${name} cannot be computed for ${unknown[0]}: its draws are too few, stuck at one value, or not all finite.`,
      advice:
        drawsKept < BULK_ESS_FAILURE
          ? `Draw more, with ${longer(1)}.`
          : `Give ${unknown[0]} a narrower prior, or simplify the formula.`,
    };
  }
  const [parameter, { [diagnostic]: value }] = sampled.reduce((worst, next) =>
    rule.isWorse(next[1][diagnostic], worst[1][diagnostic]) ? next : worst,
  );
  const severity = rule.severity(value);
  if (severity === "pass") return { name, severity, finding: rule.passed(value, parameter) };
  const others = sampled.filter(([, summary]) => rule.severity(summary[diagnostic]) !== "pass").length - 1;
  const alsoShort =
    others === 0 ? "" : ` ${whole(others)} other ${others === 1 ? "parameter falls" : "parameters fall"} short too.`;
  return {
    name,
    severity,
    finding: rule.fellShort(value, parameter) + alsoShort,
    advice: rule.advice(value, parameter, longer),
  };
}

function checkDivergences(sampling: SamplingRecord, drawsKept: number): Check {
  const name = "Divergences";
  const count = sampling.chains.reduce((sum, chain) => sum + chain.divergences, 0);
  if (count === 0) return { name, severity: "pass", finding: "No draw diverged." };
  return {
    name,
    severity: count / drawsKept > DIVERGENT_SHARE_FAILURE ? "failure" : "warning",
    finding: `${whole(count)} of ${whole(drawsKept)} draws diverged (${roundedUp((100 * count) / drawsKept, 2)}%): the sampler could not follow part of the posterior, which can bias the estimates.`,
    advice: `Give narrower priors to the group SDs and to any coefficient that the data barely pin down, or remove varying terms whose groups have few levels. ${sampling.lockStep ? NUTS_ADVICE : `A longer warm-up can also help: ${longerWarmup(sampling)}.`}`,
  };
}

function checkEnergy(sampling: SamplingRecord): Check {
  const name = "E-BFMI";
  const values = sampling.chains.map((chain) => chain.ebfmi);
  const least = Math.min(...values);
  const figure = (Math.floor(least * 100 + 1e-9) / 100).toFixed(2);
  if (least >= EBFMI_WARNING) {
    return {
      name,
      severity: "pass",
      finding: `The chains move freely between the centre and the tails: the smallest E-BFMI is ${figure}.`,
    };
  }
  const chain = values.findIndex((value) => Object.is(value, least)) + 1;
  return {
    name,
    severity: "warning",
    finding: Number.isNaN(least)
      ? `E-BFMI cannot be computed for chain ${chain}: its energy is constant or not finite.`
      : `Chain ${chain} moves slowly between the centre and the tails: its E-BFMI is ${figure}, and should be at least ${EBFMI_WARNING}.`,
    advice: `Replace flat or heavy-tailed priors by narrower ones, above all on SDs, or warm up for longer with ${longerWarmup(sampling)}.`,
  };
}

function checkTreeDepth(sampling: SamplingRecord, drawsKept: number): Check {
  const name = sampling.lockStep ? "Trajectory length" : "Tree depth";
  const count = sampling.chains.reduce((sum, chain) => sum + chain.maxDepthHits, 0);
  if (count === 0) return { name, severity: "pass", finding: "No draw reached the sampler's limit on steps." };
  return {
    name,
    severity: "warning",
    finding: `${whole(count)} of ${whole(drawsKept)} draws reached the sampler's limit on steps. That slows sampling, but does not bias it.`,
    advice: `Remove predictors that nearly repeat one another, replace flat priors by narrower ones, or warm up for longer with ${longerWarmup(sampling)}.`,
  };
}

const NUTS_ADVICE = "With `--backend cpu` the sampler shortens its steps where the posterior is narrow, so try that.";

function checkAcceptance({ chains }: SamplingRecord, { stuckChains }: LockStepRecord): Check {
  const name = "Acceptance";
  if (stuckChains === 0) return { name, severity: "pass", finding: "Every chain kept moving." };
  const finding = `${stuckChains} of ${chains.length} chains rejected nearly all their moves, so a few points have too much weight in the estimates.`;
  return { name, severity: "failure", finding, advice: NUTS_ADVICE };
}

/** It has no failing form, since a run whose error is too large gives no draws. */
function checkPrecision({ transitionsChecked, largestEnergyError }: LockStepRecord): Check {
  const name = "Precision";
  if (transitionsChecked < FEWEST_TRANSITIONS_CHECKED) {
    const finding = `The GPU's single precision could be checked on only ${transitionsChecked} transitions, because the others diverged.`;
    return { name, severity: "warning", finding, advice: NUTS_ADVICE };
  }
  const finding = `The GPU's single precision is enough: on ${transitionsChecked} transitions, in warm-up and after it, its energy differences were within ${roundedUp(largestEnergyError, 4)} nats of double precision's.`;
  return { name, severity: "pass", finding };
}

export function checkParetoK({ paretoK, paretoLimit }: Loo): Check {
  const name = "Pareto k";
  const limit = Number(paretoLimit.toFixed(2));
  const high = paretoK.filter((k) => !(k <= paretoLimit));
  if (high.length === 0) {
    return {
      name,
      severity: "pass",
      finding: `The leave-one-out estimate is reliable: every row's Pareto k is at most ${limit}.`,
    };
  }
  const fitted = high.filter(Number.isFinite);
  const largest = fitted.reduce((most, k) => Math.max(most, k), paretoLimit);
  const reasons = [
    fitted.length > 0 && `is above ${limit} for ${whole(fitted.length)} (the largest is ${roundedUp(largest, 2)})`,
    fitted.length < high.length && `cannot be estimated for ${whole(high.length - fitted.length)}`,
  ];
  return {
    name,
    severity: "warning",
    finding: `The leave-one-out estimate is unreliable for ${whole(high.length)} of ${whole(paretoK.length)} rows: Pareto k ${reasons.filter(Boolean).join(", and ")}. This concerns elpd_loo, not convergence.`,
    advice:
      "Such rows sway the fit on their own. Check them for errors, try a family with heavier tails, and do not choose between models on a small difference in elpd_loo.",
  };
}
