// A finished run as lines for the terminal: each model's table and verdict, then the files.
import { dirname } from "node:path";
import { group } from "d3-array";
import {
  type BayesFit,
  checkLines,
  comparisonLines,
  counted,
  estimatorName,
  type FailedFit,
  type Fit,
  formatEstimate,
  formatSummary,
  GP_ESTIMATOR,
  type Outputs,
  parameterGroups,
  type Severity,
  type Study,
  type Summary,
  sampledView,
} from "../index.ts";
import { driverLines, gpLines } from "./gp-summary.ts";
import { mlLines } from "./ml-summary.ts";
import { summariseScenarios } from "./scenarios.ts";
import { MOST_ROWS_PER_GROUP, parameterLines } from "./table.ts";
import { summariseValidation } from "./validation.ts";

const COLUMNS: readonly (readonly [heading: string, key: keyof Summary])[] = [
  ["Mean", "estimate"],
  ["SD", "se"],
  ["2.5%", "lower"],
  ["97.5%", "upper"],
  ["R-hat", "rhat"],
  ["Bulk ESS", "ess_bulk"],
  ["Tail ESS", "ess_tail"],
];

const VERDICTS: Record<Severity, string> = {
  pass: "passed every convergence check.",
  warning: "passed, with warnings.",
  failure: "FAILED. Do not rely on these estimates.",
};

export function summariseRun(study: Study, { files, notes }: Outputs): string[] {
  const { fits, failures, unfinished, recollection, seed } = study;
  const reused = new Set(recollection.fits.filter(({ isReused }) => isReused).map(({ fit }) => fit.model.name));
  return [
    ...fits.flatMap((fit) => summariseFit(fit, seed, reused.has(fit.model.name))),
    ...failures.flatMap(summariseFailure),
    ...(study.elpd ? comparisonLines(study.elpd) : []),
    ...(study.drivers ? driverLines(study.drivers) : []),
    ...(study.validation ? summariseValidation(study.validation) : []),
    ...summariseScenarios(study.scenarios),
    ...unfinished.flatMap(({ part, finding, advice }) => ["", `${part} did not finish. ${finding}`, `  ${advice}`]),
    "",
    ...listFiles(files),
    ...notes,
  ];
}

/** The files of one subfolder take one line. */
function listFiles(files: readonly string[]): string[] {
  const top = dirname(files[files.length - 1]);
  return [...group(files, (file) => (dirname(file) === top ? file : dirname(file)))]
    .sort(([a], [b]) => Number(files.includes(a)) - Number(files.includes(b)))
    .map(([path, own]) => (own.length > 1 ? `Wrote ${counted(own.length, "file")} to ${path}` : `Wrote ${own[0]}`));
}

function summariseFit(fit: Fit, seed: number, isReused: boolean): string[] {
  const { model, seconds, verdict } = fit;
  const [how, lines] = methodAndTable(fit, seed);
  const shortfalls = verdict.checks.filter(({ severity }) => severity !== "pass");
  return [
    "",
    `Fit of ${model.name}: ${how}${isReused ? ", unchanged since the last run" : ` in ${seconds.toFixed(1)} s`}`,
    ...lines,
    `  Verdict: ${VERDICTS[verdict.severity]}`,
    ...shortfalls.flatMap(({ name, severity, finding, advice }) => [
      `    ${name} (${severity}): ${finding}`,
      ...(advice ? [`      ${advice}`] : []),
    ]),
    ...checkLines(fit),
    ...(model.notes.length > 0
      ? [`  See also ${counted(model.notes.length, "note")} above, which these checks do not cover.`]
      : []),
  ];
}

function methodAndTable(fit: Fit, seed: number): [how: string, lines: string[]] {
  if (fit.kind === "ml") return [estimatorName(fit), mlLines(fit)];
  if (fit.kind === "bayes") return [sampledBy(fit, seed), bayesLines(fit)];
  const sampled = sampledView(fit);
  return sampled ? methodAndTable(sampled, seed) : [`${GP_ESTIMATOR}, seed ${seed},`, gpLines(fit)];
}

function summariseFailure({ model, finding, advice }: FailedFit): string[] {
  return ["", `Fit of ${model.name}: no estimates`, `  Verdict: FAILED. ${finding}`, `    ${advice}`];
}

const sampledBy = ({ draws, backend }: BayesFit, seed: number): string =>
  `${counted(draws.chains, "chain")} of ${counted(draws.perChain, "draw")}, seed ${seed}, on the ${backend}`;

function bayesLines({ model, summaries, loo, sampling }: BayesFit): string[] {
  const shown = parameterGroups(model).flatMap(({ rows }) => rows.slice(0, MOST_ROWS_PER_GROUP));
  const rows = shown.flatMap(({ name }) => {
    const summary = summaries.get(name);
    const figures = summary && formatSummary(summary);
    return figures ? [[name, ...COLUMNS.map(([, key]) => figures[key])]] : [];
  });
  const headings = COLUMNS.map(([heading]) => heading);
  return [
    ...parameterLines(headings, rows, summaries.size),
    ...(loo ? [`  elpd_loo: ${[loo.elpd, loo.elpdSe].map((x) => formatEstimate(x, loo.elpdSe)).join(", SE ")}`] : []),
    ...sampling.repairs.map((repair) => `  Sampler: ${repair}`),
  ];
}
