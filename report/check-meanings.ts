// What each check's result means for the model at hand, in one sentence.
import { type Checks, type Regressors, type ResidualTest, rejects, type TestName } from "../analysis/checks/checks.ts";
import { NEIGHBOURS_TESTED } from "../analysis/checks/dependence.ts";
import { STRONG_CORRELATION } from "../analysis/checks/regressors.ts";
import type { Fit } from "../analysis/fit.ts";
import type { MlFit } from "../analysis/ml/fit.ts";
import { isDiscrete } from "../analysis/predictive-statistics.ts";
import type { Rows } from "../compiler/model/model.ts";
import { counted, formatCount, formatToPlace, listed } from "./format.ts";

export const TEST_HEADINGS: Record<TestName, string> = {
  uniformity: "Uniformity (Kolmogorov–Smirnov)",
  normality: "Normal scores (Shapiro–Wilk)",
  dispersion: "Dispersion",
  outliers: "Outliers",
  predictions: "Pattern against predictions",
  zeros: "Zeros",
  time: "Dependence in time",
  space: "Dependence in space",
};

export const percent = (share: number, place = -1): string => `${formatToPlace(100 * share, place)}%`;

/** A p-value from simulations cannot fall below 0.01. */
export function formatP({ name, p }: ResidualTest): string {
  if (p < 0.01 && ["zeros", "time", "space"].includes(name)) return "< 0.01";
  return p < 0.001 ? "< 0.001" : formatToPlace(p, p < 0.1 ? -3 : -2);
}

export const placeOf = ({ unit, numbers }: Rows, row: number): string => `${unit} ${numbers[row]}`;

const errorsOf = (fit: Fit): MlFit["errors"] | undefined => (fit.kind === "ml" ? fit.errors : undefined);

/** Poisson slopes with sandwich errors need only the mean to be right (Gourieroux, Monfort and Trognon 1984). */
const isPseudoLikelihood = (fit: Fit): boolean =>
  fit.kind === "ml" && fit.errors.type !== "iid" && fit.model.family.name.value === "poisson";

function otherFamily({ model: { family, response } }: Fit, { isRounded }: Checks): string {
  if (isRounded && response.values.every((value) => value === 0 || value === 1)) return "try `bernoulli`";
  const isSmallCount = response.values.every((value) => value >= 0) && response.values.some((value) => value <= 1);
  if (isRounded && isSmallCount) return "try a family for counts, such as `nb`";
  if (family.name.value === "poisson") return "try `nb`";
  if (family.name.value === "binomial") return "try `beta_binomial`";
  return family.name.value === "normal" ? "try `student`, or a skewed family" : "try another family";
}

type Meaning = (fit: Fit, checks: Checks, isHigh: boolean) => readonly [passed: string, rejected: string];

const allowedFor = (reach: string | false): string =>
  reach
    ? `which these standard errors allow for only up to ${reach} apart: see whether the correlation reaches further`
    : "which these standard errors allow for, but the predictions do not";

const MEANINGS: Record<TestName, Meaning> = {
  uniformity(fit, checks) {
    const { family, response } = fit.model;
    const harm =
      fit.kind === "ml" && fit.isLeastSquares
        ? "its slopes are only a linear summary, and its likelihood and predictions mislead"
        : "its intervals and predictions may mislead";
    return [
      `The data give no evidence against the ${family.name.value} distribution as a whole.`,
      isPseudoLikelihood(fit)
        ? `The poisson distribution does not describe ${response.label}, which spoils its likelihood and its predicted spread, but not its slopes or their errors if the mean is right.`
        : `The ${family.name.value} distribution does not describe ${response.label}, so ${harm}: ${otherFamily(fit, checks)}.`,
    ];
  },
  normality: (fit) => [
    `The skew and the tails of ${fit.model.response.label} are as this model expects.`,
    fit.kind === "ml" && fit.isLeastSquares
      ? "The errors are not normal, so p-values and intervals hold only as far as the sample is large."
      : `The skew or the tails of ${fit.model.response.label} differ from the model's, so it misjudges how often extremes occur.`,
  ],
  dispersion(fit, checks, isHigh) {
    const isRobust = (errorsOf(fit)?.type ?? "iid") !== "iid";
    const harm = isRobust
      ? "its predictions are too certain, though its errors allow for this"
      : "its intervals are too narrow";
    return [
      isDiscrete(fit.model.family.support)
        ? "The data vary about as much as the model allows."
        : "The data vary as much as the model allows, which says little where a family fits its own spread.",
      isHigh
        ? `The data vary more than the model allows, so ${harm}: ${otherFamily(fit, checks)}.`
        : "Most rows vary less than the model expects, so its predictions are too vague for them.",
    ];
  },
  outliers: (fit, checks) => [
    "No more rows lie in the outer 0.2% of their distribution than chance explains.",
    `Too many rows lie in the outer 0.2% of their distribution, and may pull the estimates: check them, or ${otherFamily(fit, checks)}.`,
  ],
  predictions: (fit) => [
    "The model fits about as well where it predicts little as where it predicts much.",
    `The residuals change with the prediction, so a term, the link or the spread has the wrong form${
      errorsOf(fit)?.type === "iid" ? ", and `iid` errors may be wrong" : ""
    }.`,
  ],
  zeros(fit, checks, isHigh) {
    const remedy =
      checks.isRounded || fit.model.family.hasZero
        ? otherFamily(fit, checks)
        : "try a zero-inflated or a hurdle family";
    return [
      "The model gives about as many zeros as the data have.",
      isHigh
        ? `The data have more zeros than the model gives, so it overstates how often anything happens: ${remedy}.`
        : "The data have fewer zeros than the model gives, so it understates how often anything happens.",
    ];
  },
  time(fit, _, isHigh) {
    const { unitName } = fit.model.panel ?? {};
    const errors = errorsOf(fit);
    const isAllowedFor =
      (errors?.type === "conley" && errors.lags > 0) ||
      (errors?.type === "cluster" && errors.by.some(({ name }) => name === unitName));
    const remedy = errors
      ? `cluster the errors by ${unitName}`
      : "add a lag of the response, or effects for longer spells";
    const harm = isAllowedFor
      ? allowedFor(errors?.type === "conley" && counted(errors.lags, "period"))
      : `so the intervals are probably too ${isHigh ? "narrow" : "wide"}: ${remedy}`;
    return [
      `There is no sign that a residual carries over to the next period in the same ${unitName}, so periods may count as separate evidence.`,
      `Residuals ${isHigh ? "persist" : "reverse"} from one period to the next in the same ${unitName}, ${harm}.`,
    ];
  },
  space(fit, _, isHigh) {
    const { timeName, lat } = fit.model.panel ?? {};
    const errors = errorsOf(fit);
    const isAllowedFor =
      errors?.type === "conley" || (errors?.type === "cluster" && errors.by.some(({ name }) => name === timeName));
    const others = lat ? `its ${NEIGHBOURS_TESTED} nearest neighbours` : "the other units";
    const forErrors = lat ? "use `conley` errors" : `cluster the errors by ${timeName}`;
    const remedy = errors ? forErrors : `add an effect that ${lat ? "neighbours" : "all units"} share in each period`;
    const harm = isAllowedFor
      ? allowedFor(errors?.type === "conley" && `${formatCount(errors.km)} km`)
      : `so the intervals are probably too ${isHigh ? "narrow" : "wide"}: ${remedy}`;
    return [
      `There is no sign that a unit's residual moves with those of ${others} in the same period, so they may count as separate evidence.`,
      `A unit's residual moves ${isHigh ? "with" : "against"} those of ${others} in the same period, ${harm}.`,
    ];
  },
};

export function testMeaning(test: ResidualTest, fit: Fit, checks: Checks): string {
  return MEANINGS[test.name](fit, checks, test.statistic > (test.expected ?? 0))[Number(rejects(test))];
}

/** A row that moves a slope by this many standard errors is worth a look. */
export const NOTABLE_SHIFT = 0.5;

export function influenceMeaning({ influential: [worst], model }: MlFit): string | undefined {
  if (!worst) return undefined;
  const size = `${formatToPlace(Math.abs(worst.shift), -2)} standard errors`;
  return Math.abs(worst.shift) < NOTABLE_SHIFT
    ? `No single row moves a slope by more than about ${size}, so no conclusion rests on one row.`
    : `By itself, ${placeOf(model.rows, worst.row)} moves ${worst.name} by about ${size}, so see whether the conclusion holds without it.`;
}

export function correlationMeaning({ pairs: [{ labels, within }], columns, absorbed }: Regressors): string {
  const strongest = `${listed(labels)}, at ${formatToPlace(within, -2)}${absorbed.length > 0 ? " after the fixed effects" : ""}`;
  const widest = columns.reduce((most, column) => (column.inflation > most.inflation ? column : most));
  const widening = `${widest.label}'s interval ${formatToPlace(Math.sqrt(widest.inflation), -1)} times as wide`;
  return widest.inflation < 1 / (1 - STRONG_CORRELATION ** 2)
    ? `The most correlated regressors are ${strongest}, which is little enough to read each slope by itself.`
    : `The most correlated regressors are ${strongest}, and the overlap makes ${widening}, so their joint effect is surer than each slope.`;
}

export const strongLevels = (byLevel: Float64Array, levels: readonly string[]): string[] =>
  levels.filter((_, level) => Math.abs(byLevel[level]) >= STRONG_CORRELATION);

export const listedBriefly = (items: readonly string[], most = 5): string =>
  listed(items.length > most + 1 ? [...items.slice(0, most), `${formatCount(items.length - most)} more`] : items);

export function levelCorrelationMeaning({ pairs, grouping }: Regressors): string | undefined {
  if (!grouping) return undefined;
  const { labels, strong } = pairs
    .map((pair) => ({ labels: pair.labels, strong: strongLevels(pair.byLevel, grouping.levels) }))
    .reduce((most, pair) => (pair.strong.length > most.strong.length ? pair : most));
  return strong.length === 0
    ? `In no ${grouping.name} does a correlation reach ±${STRONG_CORRELATION}, so each can tell the regressors apart.`
    : `${listed(labels)} are correlated beyond ±${STRONG_CORRELATION} in ${listedBriefly(strong)}, where the data can hardly tell their effects apart.`;
}

export function sensitivityMeaning(sensitivity: NonNullable<Checks["sensitivity"]>): string {
  const named = (diagnosis: string): string[] =>
    sensitivity.filter((entry) => entry.diagnosis === diagnosis).map(({ name }) => name);
  const [conflicting, weak] = [named("conflict"), named("weak likelihood")];
  const findings = [
    ...(conflicting.length > 0 ? [`the priors and the data both pull on ${listedBriefly(conflicting)}`] : []),
    ...(weak.length > 0 ? [`the data say little about ${listedBriefly(weak)}`] : []),
  ];
  return findings.length === 0
    ? `Stronger or weaker priors would hardly move any of the ${counted(sensitivity.length, "parameter")} checked.`
    : `Other priors would give other results, because ${findings.join(", and ")}.`;
}
