// Each family's effective draws per second beside brms's, and nb as a user would write it beside the built-in one.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { FamilyDefinition } from "../../index.ts";
import { WORK } from "../cases.ts";
import { type OwnTiming, rateOf, type Timing, timeTildefit } from "../measure.ts";
import { runPeer } from "../peer.ts";
import { logged, middle, printHeadings, printRow, type Suite, type SuiteOptions, shown } from "../suite.ts";

interface Case {
  readonly table: string;
  /** In the part of the expression language that R shares. */
  readonly derive?: Record<string, string>;
  readonly formula: string;
  readonly priors: Record<string, string>;
  /** The same model's formula and family, unless brms lacks the family. */
  readonly brms?: readonly [formula: string, family: string];
}

const [FLOODS, SOMALIA] = ["flood-displacement.csv", "somalia-monthly.csv"].map((file) => join("../shared/data", file));
const USUAL = { Intercept: "normal(0, 5)", b: "normal(0, 2.5)", sd: "exponential(1)" };
const SHAPE = { ...USUAL, shape: "exponential(1)" };
const SIGMA = { ...USUAL, sigma: "exponential(1)" };
const PHI = { ...USUAL, phi: "exponential(0.1)" };

/** `given` is what brms takes beside the response, and `named` the same as our family's arguments. */
function floods(
  y: string,
  family: string,
  theirs: string | undefined,
  priors: Case["priors"],
  given = "",
  named = "",
): Case {
  const terms = "Severity + Capacity + (1|country)";
  const brms = theirs === undefined ? undefined : ([`y${given} ~ ${terms}`, theirs] as const);
  return {
    table: FLOODS,
    derive: { y, long: "Duration > 30" },
    formula: `y ~ ${family}(${terms}${named})`,
    priors,
    brms,
  };
}

const CASES: Record<string, Case> = {
  student: floods("log10(IDP)", "student", "student()", { ...SIGMA, nu: "gamma(2, 0.1)" }),
  lognormal: floods("IDP", "lognormal", "lognormal()", SIGMA),
  gamma: floods("Duration + 1", "gamma", "Gamma('log')", SHAPE),
  weibull: floods("Duration + 1", "weibull", "weibull()", SHAPE),
  beta: floods("Magnitude / 25", "beta", "Beta()", PHI),
  gpd: floods("Duration + 1", "gpd", undefined, USUAL),
  gev: floods("log10(IDP)", "gev", "gen_extreme_value()", { ...SIGMA, xi: "normal(0, 0.5)" }),
  cumulative: floods(
    "1 + (Duration > 3) + (Duration > 7) + (Duration > 14) + (Duration > 30)",
    "cumulative",
    "cumulative()",
    USUAL,
  ),
  truncated: floods("log10(IDP + 1)", "truncated_normal", "gaussian()", SIGMA, " | trunc(lb = 0)", ", lb = 0"),
  censored: floods("pmin(Duration, 30) + 1", "censored_weibull", "weibull()", SHAPE, " | cens(long)", ", cens = long"),
  beta_binomial: {
    table: "specs/data/cbpp.csv",
    formula: "incidence ~ beta_binomial(factor(period) + (1|herd), trials = size)",
    priors: PHI,
    brms: ["incidence | trials(size) ~ factor(period) + (1|herd)", "beta_binomial()"],
  },
  zip: {
    table: "specs/data/epilepsy.csv",
    formula: "count ~ zip(zAge + zBase * Trt + (1|patient))",
    priors: USUAL,
    brms: ["count ~ zAge + zBase * Trt + (1|patient)", "zero_inflated_poisson()"],
  },
  zinb: {
    table: SOMALIA,
    formula: "deaths ~ zinb(PA + TA + (1|region) + (1|month_year), zi = PA + (1|region))",
    priors: { ...SHAPE, zi_Intercept: "normal(0, 2)", zi_b: "normal(0, 1)", zi_sd: "exponential(1)" },
    brms: ["deaths ~ PA + TA + (1|region) + (1|month_year), zi ~ PA + (1|region)", "zero_inflated_negbinomial()"],
  },
  hurdle_gamma: {
    table: SOMALIA,
    formula: "rainfall ~ hurdle_gamma(TA + (1|region) + (1|month))",
    priors: SHAPE,
    brms: ["rainfall ~ TA + (1|region) + (1|month)", "hurdle_gamma()"],
  },
};

/** brms compiles each model for most of a minute, so it fits the others only when they are named. */
const USUALLY_BESIDE_BRMS = ["student", "cumulative", "zip"];
const BY_HAND = "nb-by-hand";

const TEXTBOOK_NB: FamilyDefinition = {
  support: "count",
  parameters: { mu: { link: "log" }, shape: { link: "log" } },
  log_density:
    "lgamma(y + shape) - lgamma(shape) - lgamma(y + 1) + shape * log(shape / (shape + mu)) + y * log(mu / (shape + mu))",
};

function specFile(name: string, { table, derive, formula, priors }: Case, families?: object): string {
  const path = join(WORK, "families", `${name}.yaml`);
  mkdirSync(join(WORK, "families"), { recursive: true });
  writeFileSync(
    path,
    JSON.stringify({ data: resolve(table), derive, families, models: { main: { formula, priors } } }),
  );
  return path;
}

const seedsOf = ({ seeds }: SuiteOptions): number[] => Array.from({ length: seeds }, (_, at) => at + 1);
const secondsOf = (runs: readonly Timing[]): number => middle(runs, ({ seconds }) => seconds);

function besideBrms(name: string, options: SuiteOptions): void {
  const { table, derive, priors, brms } = CASES[name];
  if (!existsSync(table)) {
    console.error(`${name} is left out, because ${table} is not here.`);
    return;
  }
  const spec = specFile(name, CASES[name]);
  const hasPeer = options.peers && [...options.cases, ...USUALLY_BESIDE_BRMS].includes(name);
  const own: OwnTiming[] = [];
  const theirs: Timing[] = [];
  for (const seed of seedsOf(options)) {
    own.push(logged(`${name} ${seed} tildefit`, timeTildefit(spec, seed, false)));
    if (!brms || !hasPeer || (seed > 1 && options.once.some((slow) => slow === "brms" || slow === name))) continue;
    const model = JSON.stringify({ derive, priors, formula: brms[0], family: brms[1] });
    theirs.push(
      logged(`${name} ${seed} brms`, runPeer(options.peersIn, "brms_family.R", [table, model, String(seed)])),
    );
  }
  const peer =
    theirs.length > 0
      ? [`${shown(rateOf(theirs))} (${shown(secondsOf(theirs))} s)`, `${shown(rateOf(own) / rateOf(theirs))}×`]
      : ["", ""];
  printRow([name, ...[secondsOf(own), middle(own, ({ ess }) => ess), rateOf(own)].map(shown), ...peer]);
}

function byHand(options: SuiteOptions): void {
  const terms = "TA|region + DL|region + PA|region + (1|month_year)";
  const specs = ["nb", "textbook"].map((name) =>
    specFile(
      name,
      { table: "specs/data/paper-panel.csv", formula: `conflict ~ ${name}(${terms})`, priors: SHAPE },
      name === "nb" ? undefined : { textbook: TEXTBOOK_NB },
    ),
  );
  const runs = seedsOf(options).map((seed) =>
    specs.map((spec) => logged(`${spec} ${seed}`, timeTildefit(spec, seed, false))),
  );
  const [builtIn, own] = specs.map((_, at) => secondsOf(runs.map((pair) => pair[at])));
  console.log();
  printHeadings(["Case", "Built-in nb, seconds", "Textbook nb, seconds", "Ratio"]);
  printRow([BY_HAND, shown(builtIn), shown(own), `${shown(own / builtIn)}×`]);
}

export const suite: Suite = {
  name: "families",
  cases: [...Object.keys(CASES), BY_HAND],
  run(options) {
    const isChosen = (name: string): boolean => options.cases.length === 0 || options.cases.includes(name);
    printHeadings(["Family", "Seconds", "ESS", "ESS/s", "brms ESS/s", "Ratio"]);
    for (const name of Object.keys(CASES).filter(isChosen)) besideBrms(name, options);
    if (isChosen(BY_HAND)) byHand(options);
  },
};
