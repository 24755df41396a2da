// A whole run: checks the output folder, fits, and writes.
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Study } from "../analysis/fit.ts";
import { refuse } from "../core/problem.ts";
import { type FitOptions, fitSpec } from "./fit-spec.ts";
import type { CheckedSpec, SpecInput } from "./load.ts";
import { checkFolder } from "./output-folder.ts";
import { loadRenderer, type Outputs, plannedFiles, writeStudy } from "./outputs.ts";

export interface RunOptions extends FitOptions {
  /** The output folder. For `FOLDER/NAME.yaml` the default is `FOLDER/out/NAME`. */
  readonly out?: string;
  /** Fits every model again, even if the output folder holds its fit. */
  readonly fresh?: boolean;
}

/** Fits a spec's models and writes their files. A fit that fails is reported in the study, and throws nothing. */
export async function runSpec(input: SpecInput, options: RunOptions = {}): Promise<{ study: Study; outputs: Outputs }> {
  const { report = true, out = defaultFolder(input, options.model) } = options;
  if (out === "") refuse(undefined, "The output folder's name is empty.", "Give a folder, or leave out --out.");
  function onChecked(checked: CheckedSpec): void {
    const names = checked.models.map(({ model }) => model.name);
    checkFolder(out, plannedFiles(names, report));
    options.onChecked?.(checked);
  }
  // The wait lets the chains start first, so that the report's code loads while they run.
  const [study] = await Promise.all([
    fitSpec(input, { ...options, onChecked, reuse: options.fresh ? undefined : (options.reuse ?? out) }),
    report && setImmediate().then(loadRenderer),
  ]);
  return { study, outputs: await writeStudy(study, out, { report }) };
}

/** Only `.yaml` is cut from the name, so that `a.yaml` and `a.yml` differ. One model alone gets a folder of its own. */
export function defaultFolder(input: SpecInput, model: string | undefined): string {
  if (typeof input !== "string") {
    refuse(undefined, "A spec that is an object has no default output folder.", "Give one with the option out.");
  }
  const folder = join(dirname(input), "out", basename(input).replace(/(?<=[^.])\.yaml$/, ""));
  return model === undefined ? folder : join(folder, `only-${model}`);
}
