// The command's arguments, and the exit status of each outcome.
import { Command, CommanderError, Option } from "commander";
import {
  BACKENDS,
  type CheckOptions,
  checkSpec,
  dumpStage,
  formatProblem,
  hasFailedRefit,
  InputError,
  listDevices,
  type RunOptions,
  runSpec,
  STAGES,
  type Stage,
  USUAL_RUNS,
  VERSION,
} from "../index.ts";
import { describeSpec } from "./describe.ts";
import { describeDevices } from "./devices.ts";
import { EXIT } from "./exit.ts";
import { calibrate, checkFamily, listFamilies } from "./families.ts";
import { definePredict } from "./predict.ts";
import { showProgress } from "./progress.ts";
import { summariseRun } from "./summary.ts";
import { printLines, surviveClosedStreams } from "./terminal.ts";

const wholeNumber = (text: string): number => (/^\d+$/.test(text) ? Number(text) : NaN);

/** Runs the command for the arguments after its name, and sets the process's exit status. */
export async function main(args: readonly string[]): Promise<void> {
  surviveClosedStreams((error) => {
    printLines(process.stderr, [`error: Standard output cannot be written: ${error.message}`]);
    process.exitCode = EXIT.badInput;
  });
  try {
    await defineCommands().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = await reportError(error);
  }
}

const backendOption = (): Option =>
  new Option("--backend <NAME>", "where the sampler runs").choices(BACKENDS).default("auto");

function defineCommands(): Command {
  const program = new Command("tildefit")
    .description("Fits the statistical models of a YAML spec.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text) => printLines(process.stderr, text.trimEnd().split("\n")) })
    .showHelpAfterError("Add --help for the usage.");
  const specCommand = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument("<SPEC>", "the spec's YAML file")
      .option("--data <FILE>", "a table to use in place of the spec's")
      .option("--model <NAME>", "use only this model");

  specCommand("run", "fit the models, and write results, draws and a report")
    .option("--out <DIR>", "the output folder (default: out/NAME beside NAME.yaml)")
    .addOption(backendOption())
    .option("--seed <N>", "the seed (default: the spec's, or 1)", wholeNumber)
    .option("--no-report", "skip the report, LOO and the checks")
    .option("--fresh", "fit every model again, even if it has not changed")
    .action(run);
  specCommand("check", "read the spec and the data, print equations and priors, and fit nothing")
    .addOption(new Option("--dump <STAGE>", "print a stage of the compiler instead").choices(STAGES))
    .action(check);
  program
    .command("devices")
    .description("list the GPUs that a run could use, with their limits")
    .action(async () => printLines(process.stdout, describeDevices(await listDevices())));
  specCommand("calibrate", "test the computation on responses simulated from the priors")
    .option("--runs <N>", `how many tables to simulate and fit (default: ${USUAL_RUNS})`, wholeNumber)
    .option("--out <DIR>", "the output folder (default: out/NAME-calibration beside NAME.yaml)")
    .addOption(backendOption())
    .option("--seed <N>", "the seed (default: the spec's, or 1)", wholeNumber)
    .action(async (spec, options) => {
      if (!(await calibrate(spec, options))) process.exitCode = EXIT.failedFit;
    });
  const family = program.command("family").description("list the built-in families, or test a definition");
  family.command("list").description("print the built-in families as a table").action(listFamilies);
  family
    .command("check")
    .description("test a family's density, its optional parts, and a fit of simulated rows")
    .argument("<FILE>", "a family's file, a spec, or the name of a built-in family")
    .option("--family <NAME>", "test only this family of the spec")
    .action(async (input, options) => {
      if (!(await checkFamily(input, options))) process.exitCode = EXIT.badInput;
    });
  definePredict(program);
  return program;
}

async function run(spec: string, options: RunOptions): Promise<void> {
  const progress = showProgress(process.stderr);
  const { study, outputs } = await runSpec(spec, {
    ...options,
    onChecked: (checked) => printLines(process.stdout, describeSpec(checked)),
    onProgress: progress.update,
  }).finally(progress.close);
  printLines(process.stdout, summariseRun(study, outputs));

  const failed = [...study.fits.filter(({ verdict }) => verdict.severity === "failure"), ...study.failures];
  const errors = [
    ...failed.map(({ model }) => `The fit of ${model.name} failed. Its verdict says why, and what to do.`),
    ...(study.validation && hasFailedRefit(study.validation) ? ["Some refits failed. The notes above say why."] : []),
    ...study.unfinished.map(({ part }) => `${part} did not finish.`),
  ];
  for (const error of errors) {
    printLines(process.stderr, [`error: ${error}`]);
    process.exitCode = EXIT.failedFit;
  }
  for (const { cause } of [...study.failures, ...study.unfinished]) {
    if (cause !== undefined && (await reportError(cause)) === EXIT.ourBug) process.exitCode = EXIT.ourBug;
  }
}

async function check(spec: string, { dump, ...options }: CheckOptions & { dump?: Stage }): Promise<void> {
  const checked = await checkSpec(spec, options);
  if (dump === undefined) return printLines(process.stdout, describeSpec(checked));
  for (const one of checked.models) {
    // One model's dump stands alone, so that it can be piped to another program.
    const heading = checked.models.length > 1 ? [`== ${one.model.name} ==`] : [];
    printLines(process.stdout, [...heading, ...dumpStage(one, dump).split("\n")]);
  }
}

async function reportError(error: unknown): Promise<number> {
  // Commander has printed its own message, or the help or the version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  if (error instanceof InputError) {
    printLines(process.stderr, (await formatProblem(error.problem)).split("\n"));
    return EXIT.badInput;
  }
  const trace = String(error instanceof Error ? error.stack : error).split("\n");
  printLines(process.stderr, [`This is a bug in tildefit ${VERSION}. Please report it with your spec.`, ...trace]);
  return EXIT.ourBug;
}
