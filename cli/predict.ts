// The `predict` command. The table goes to standard output or a file, and all else to standard error.
import { type Command, Option } from "commander";
import { counted, GROUP_CHOICES, type PredictOptions, predict, predictionsCsv, writePredictions } from "../index.ts";
import { EXIT } from "./exit.ts";
import { showProgress } from "./progress.ts";
import { printLines } from "./terminal.ts";

const toNumber = (text: string): number => (/^\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN);

export function definePredict(program: Command): void {
  program
    .command("predict")
    .description("predict the rows of a table from a saved fit")
    .argument("<FIT>", "a run's output folder, or one of its fits/MODEL.fit files")
    .argument("<TABLE>", "the rows to predict")
    .option("--model <NAME>", "the model, if the folder holds several")
    .option("--out <FILE>", "the CSV file to write (default: standard output)")
    .option(
      "--keep <COLUMN>",
      "a column to repeat beside the predictions; give it once for each",
      (name, names: string[] = []) => [...names, name],
    )
    .addOption(new Option("--groups <CHOICE>", "whose pooled effects to use (default: own)").choices(GROUP_CHOICES))
    .option("--level <P>", "the share that each interval holds (default: 0.95)", toNumber)
    .option("--draws <N>", "simulated outcomes for each row (default: 4000)", toNumber)
    .option("--seed <N>", "the seed (default: the fit's)", toNumber)
    .action(run);
}

async function run(fit: string, table: string, { out, ...options }: PredictOptions & { out?: string }): Promise<void> {
  const progress = showProgress(process.stderr);
  const predictions = await predict(fit, table, { ...options, onProgress: progress.update }).finally(progress.close);
  if (out !== undefined) writePredictions(predictions, out);
  for (const slice of out === undefined ? predictionsCsv(predictions) : []) {
    if (process.stdout.isTTY) printLines(process.stdout, slice.trimEnd().split("\n"));
    else process.stdout.write(slice);
  }
  const { model, response, level, rows, notes } = predictions;
  const percent = Number((100 * level).toPrecision(6));
  printLines(process.stderr, [
    `Predictions of ${response} by the model ${model} for ${counted(rows.numbers.length, "row")}, with ${percent}% intervals`,
    ...notes.map((note) => `  Note: ${note}`),
    ...(out === undefined ? [] : [`Wrote ${out}`]),
  ]);
  if (predictions.hasFailed) process.exitCode = EXIT.failedFit;
}
