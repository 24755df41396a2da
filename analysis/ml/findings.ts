// The verdict on a fit by maximum likelihood: whether it converged, and what limits its estimates and their errors.
import { listed } from "../../compiler/model/identification.ts";
import { counted, withCommas } from "../../core/digits.ts";
import type { Check } from "../fit.ts";
import type { Design } from "./design.ts";
import type { Errors } from "./errors/choose.ts";
import type { MlFit } from "./fit.ts";
import type { Collinear, Gaps } from "./gaps.ts";
import { atRow } from "./row-loops.ts";
import { separationSentences } from "./separation-text.ts";
import type { Solution } from "./solution.ts";
import { REMARKS } from "./summaries.ts";

const MOST_SENTENCES = 5;
const FEW_CLUSTERS = 15;
const FEW_ROWS_PER_EFFECT = 30;
const NOTABLE_DISPERSION = 1.5;
const LEAST_DF_FOR_DISPERSION = 50;

export interface Findings extends Pick<MlFit, "stats" | "separated" | "summaries" | "remarks"> {
  readonly design: Design;
  readonly solution: Solution;
  readonly errors: Errors;
  readonly gaps: Gaps;
}

const pass = (name: string, finding: string): Check => ({ name, severity: "pass", finding });
const warning = (name: string, finding: string, advice: string): Check => ({
  name,
  severity: "warning",
  finding,
  advice,
});

export const checksOf = (findings: Findings): Check[] => [
  convergence(findings),
  collinearity(findings),
  ...separation(findings),
  ...bounds(findings),
  ...standardErrors(findings),
  ...manyEffects(findings),
];

function convergence({ solution: { shortfall, leastSquares, iterations }, design }: Findings): Check {
  const name = "Optimiser";
  if (shortfall) {
    const advice = "Simplify the model, or fit it by HMC, where the priors keep it identified.";
    return { name, severity: "failure", finding: `It did not converge: ${shortfall}.`, advice };
  }
  if (leastSquares?.isPerfect) {
    const finding = `The terms give ${design.model.response.label} exactly, so no residuals are left to make standard errors from.`;
    return warning(name, finding, "Check whether the response is constant, or one of the terms was computed from it.");
  }
  return pass(
    name,
    leastSquares ? "Least squares has an exact solution." : `It converged in ${counted(iterations, "step")}.`,
  );
}

function collinearity({ gaps: { collinear }, design: { names } }: Findings): Check {
  const name = "Collinearity";
  if (collinear.length === 0) return pass(name, "No column is explained by the others.");
  const clauseOf = ({ causes, constantIn }: Collinear, isMany: boolean): string => {
    const [changes, is] = isMany ? ["change", "are"] : ["changes", "is"];
    if (causes.length === 0) return `${is} 0 in every row that bears on ${isMany ? "them" : "it"}`;
    const why = constantIn ? `never ${changes} within a level of ${constantIn}, and so ` : "";
    return `${why}${is} collinear with ${listed(causes)}`;
  };
  const byCause = new Map<string, Collinear[]>();
  for (const own of collinear) byCause.set(clauseOf(own, false), [...(byCause.get(clauseOf(own, false)) ?? []), own]);
  const sentences = [...byCause.values()]
    .slice(0, MOST_SENTENCES)
    .map((same) => `${listed(same.map(({ column }) => column.label))} ${clauseOf(same[0], same.length > 1)}.`);
  const left = listed(collinear.map(({ column }) => names[column.parameter]));
  return warning(
    name,
    `${sentences.join(" ")} There is no estimate of ${left}.`,
    "Remove one side of the clash. Until then, the terms on the other side carry the effect of what was left out.",
  );
}

function separation(findings: Findings): Check[] {
  const name = "Separation";
  if (findings.solution.leastSquares) return [];
  const sentences = separationSentences(findings.design, findings.solution, findings.separated, findings.gaps);
  if (sentences.length === 0) return [pass(name, "Every coefficient is finite.")];
  const advice =
    findings.gaps.infinite.size > 0
      ? "The other estimates hold. Remove or merge those terms, or fit by HMC, where a prior keeps them finite."
      : "The other estimates hold, and need no change. For finite effects in these rows, fit by HMC, which gives them a prior.";
  return [warning(name, sentences.join(" "), advice)];
}

function bounds({ gaps, design: { names }, summaries }: Findings): Check[] {
  return [...gaps.atBound.keys()].map((at) => {
    const estimate = summaries.get(names[at])?.estimate as number;
    const bound = Number.isFinite(estimate) ? estimate : estimate > 0 ? "infinity" : "minus infinity";
    return warning(
      "Boundary",
      `The likelihood is highest as ${names[at]} goes to ${bound}, so that it has no standard error. The other estimates are those of that limit.`,
      "If that limit is a simpler family, as poisson is of nb, use that one. Otherwise the family may not suit the data.",
    );
  });
}

/** Pearson's statistic over its degrees of freedom, for a family that has no parameter to set its variance. */
function pearsonDispersion({ design: { weights, channels }, solution, stats }: Findings): number | undefined {
  const [[scores], [[curvature]]] = [solution.scores, solution.curvature];
  if (channels.length > 1 || stats.df_residual < LEAST_DF_FOR_DISPERSION) return undefined;
  let [squares, total] = [0, 0];
  for (let row = 0; row < scores.length; row++) {
    squares += scores[row] ** 2 / atRow(weights, row);
    total += atRow(curvature, row);
  }
  return ((squares / total) * stats.n) / stats.df_residual;
}

function standardErrors(findings: Findings): Check[] {
  const name = "Standard errors";
  const { choices, covariance } = findings.errors;
  const checks: Check[] = [];
  if (covariance.repairs > 0) {
    checks.push(
      warning(
        name,
        `The estimated covariance was not positive definite, and was repaired: ${counted(covariance.repairs, "negative eigenvalue")} raised to at least the robust variance. No error is reported below its robust value.`,
        choices.type === "conley"
          ? "Treat the errors as rough. Try a shorter cutoff, or the bartlett kernels."
          : "Treat the errors as rough. Cluster one way, or absorb factors with fe().",
      ),
    );
  }
  const lacking = [...findings.remarks].filter(([, remark]) => remark === REMARKS.noError).map(([own]) => own);
  if (lacking.length > 0 && !findings.solution.leastSquares?.isPerfect) {
    const finding = `The scores of ${listed(lacking)} cancel within the rows that may depend on each other, so they have no standard error.`;
    checks.push(warning(name, finding, "Use smaller clusters or a shorter cutoff, or absorb such terms with fe()."));
  }
  for (const { name: by, count } of choices.type === "cluster" ? choices.by : []) {
    if (count >= FEW_CLUSTERS) continue;
    const finding = `They rest on only ${counted(count, "cluster")} of ${by}, and with so few they tend to be too small.`;
    checks.push(warning(name, finding, `Compare with other errors, or with a pooled term (1 | ${by}) under HMC.`));
  }
  const dispersion = choices.type === "iid" ? pearsonDispersion(findings) : undefined;
  if (dispersion !== undefined && dispersion > NOTABLE_DISPERSION) {
    const finding = `The residuals have ${withCommas(Number(dispersion.toPrecision(2)))} times the variance that the family allows, so iid errors are too small.`;
    checks.push(
      warning(
        name,
        finding,
        "Write `errors: robust`, cluster the errors, or use a family with a parameter for the spread.",
      ),
    );
  }
  return checks;
}

/** The incidental parameter problem, which least squares and a multiplicative mean alone escape. */
function manyEffects({ design: { terms, channels }, solution, stats }: Findings): Check[] {
  const rowsEach = stats.n / stats.rank;
  const isExempt =
    solution.leastSquares || (channels.length === 1 && ["log", "identity"].includes(channels[0].transform.link));
  if (terms.length === 0 || isExempt || rowsEach >= FEW_ROWS_PER_EFFECT) return [];
  return [
    warning(
      "Many effects",
      `There are only about ${Math.round(rowsEach)} rows for each estimated effect. In this family that biases the other estimates: the noise looks smaller than it is (a shape too high, a scale too low), and slopes of a probability look larger.`,
      "Compare with pooled terms such as (1 | g) under HMC. Least squares and poisson do not have this bias.",
    ),
  ];
}
