// A fit in a file, with the spec and the encodings that replay it on new rows.
import { basename } from "node:path";
import type { Estimated, Fit, Recollection } from "../analysis/fit.ts";
import type { StoredEncodings } from "../core/encodings.ts";
import type { Source } from "../core/problem.ts";
import { readSpec } from "../grammar/read-spec.ts";
import type { ModelSpec, Spec } from "../grammar/spec.ts";
import { readStored, storedSlices } from "./stored-file.ts";

export interface FitFile {
  /** A digest of all that the fit depends on. */
  readonly key?: string;
  readonly name: string;
  readonly seed: number;
  readonly spec: Source;
  readonly familyFiles: ReadonlyMap<string, Source>;
  readonly encodings: StoredEncodings;
  readonly fit: Estimated;
}

export interface SavedFit extends Pick<FitFile, "seed" | "encodings" | "fit"> {
  readonly spec: Spec;
  readonly entry: ModelSpec;
}

/** A saved fit gets passed around, and the folders of its author are nobody's business. */
const withoutFolder = ({ name, text }: Source): Source => ({ name: basename(name), text });

export function fitSlices({ key, fit }: Recollection["fits"][number], spec: Spec, seed: number): Uint8Array[] {
  const { model, ...estimated }: Fit = fit;
  const file: FitFile = {
    key,
    name: model.name,
    seed,
    spec: withoutFolder(spec.source),
    familyFiles: new Map([...spec.familyFiles].map(([path, source]) => [path, withoutFolder(source)])),
    encodings: model.encodings,
    // With no clock time, a rerun gives the same bytes.
    fit: { ...estimated, seconds: 0 },
  };
  return storedSlices("saved fit", file);
}

export const readFitFile = (path: string): FitFile => readStored(path, "saved fit") as FitFile;

export function loadFit(path: string): SavedFit {
  const { name, seed, encodings, fit, familyFiles, spec: source } = readFitFile(path);
  const spec = readSpec(source, ({ value }) => familyFiles.get(value) as Source);
  const entry = spec.models.find((model) => model.name.value === name) as ModelSpec;
  return { spec, entry, seed, encodings, fit };
}
