// The commands `family check`, `family list` and `calibrate`. Those that test something say whether it passed.
import { type CalibrateOptions, calibrateSpec, checkFamilies, counted, familyTable, formatProblem } from "../index.ts";
import { showProgress } from "./progress.ts";
import { printLines } from "./terminal.ts";

const MARKS = { pass: "ok", warning: "warning", failure: "FAILED" } as const;

export const listFamilies = (): void => printLines(process.stdout, familyTable());

export async function checkFamily(input: string, options: { family?: string }): Promise<boolean> {
  const reports = await checkFamilies(input, options);
  for (const { name, findings } of reports) {
    const lines = findings.flatMap(({ name: test, severity, finding, advice }) => [
      `  ${MARKS[severity].padEnd(8)}${test.padEnd(10)}${finding}`,
      ...(severity === "warning" ? [`${"".padEnd(20)}${advice}`] : []),
    ]);
    printLines(process.stdout, [`Family ${name}`, ...lines]);
  }
  const failures = reports.flatMap(({ findings }) => findings.filter(({ severity }) => severity === "failure"));
  for (const { finding, advice = "", place } of failures) {
    printLines(process.stderr, ["", ...(await formatProblem({ message: finding, fix: advice, place })).split("\n")]);
  }
  return failures.length === 0;
}

export async function calibrate(spec: string, options: CalibrateOptions): Promise<boolean> {
  const progress = showProgress(process.stderr);
  const { calibrations, files } = await calibrateSpec(spec, { ...options, onProgress: progress.update }).finally(
    progress.close,
  );
  for (const { model, runs, verdict } of calibrations) {
    const lines = verdict.checks.flatMap(({ severity, finding, advice }) => [
      `  ${MARKS[severity].padEnd(8)}${finding}`,
      ...(advice ? [`${"".padEnd(10)}${advice}`] : []),
    ]);
    printLines(process.stdout, [
      `Calibration of ${model}: ${counted(runs, "run")} on simulated responses`,
      ...lines,
      "",
    ]);
  }
  printLines(
    process.stdout,
    files.map((file) => `Wrote ${file}`),
  );
  return calibrations.every(({ verdict }) => verdict.severity !== "failure");
}
