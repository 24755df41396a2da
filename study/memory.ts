// Reuses an earlier run's fits and slow analyses, where a digest shows that nothing they depend on has changed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FailedFit, Fit, Recollection } from "../analysis/fit.ts";
import type { Model } from "../compiler/model/model.ts";
import { InputError } from "../core/problem.ts";
import type { ModelSpec } from "../grammar/spec.ts";
import { BUILD } from "./build.generated.ts";
import { digestLater } from "./digest.ts";
import { CACHE_FILE, fitFile } from "./output-folder.ts";
import { pack } from "./pack.ts";
import { readFitFile } from "./saved-fit.ts";
import type { ModelOptions } from "./session.ts";
import { readStored } from "./stored-file.ts";

/** Where something stands in the spec has no bearing on a result. */
const WITHOUT_PLACES = {
  span: (value: unknown) => typeof value === "object" && value !== null && "source" in value && "start" in value,
};

export class Memory {
  readonly recollection = { fits: [] as Recollection["fits"][number][], analyses: new Map<string, unknown>() };
  private readonly folder: string | undefined;
  private readonly settings: Pick<ModelOptions, "seed" | "backend">;
  private earlierAnalyses: ReadonlyMap<string, unknown> | undefined;

  constructor(folder: string | undefined, settings: Pick<ModelOptions, "seed" | "backend">) {
    this.folder = folder;
    this.settings = settings;
  }

  /** `extras` says what the fit holds beyond its estimates. */
  async fit(
    entry: ModelSpec,
    model: Model,
    extras: unknown,
    work: () => Promise<Fit | FailedFit>,
  ): Promise<Fit | FailedFit> {
    // JSON is ten times as fast as `pack` over many small objects.
    const rows = { ...model.rows, dropped: Buffer.from(JSON.stringify(model.rows.dropped)) };
    // The notes and encodings also cover columns that only other models use. The model's own columns are all in the key.
    const pendingKey = this.keyOf([entry, extras, { ...model, rows, notes: undefined, encodings: undefined }]);
    const earlier = this.read(fitFile(model.name), readFitFile);
    const isReused = earlier !== undefined && earlier.key === (await pendingKey);
    const [key, fit] = await Promise.all([pendingKey, isReused ? { ...earlier.fit, model } : work()]);
    if (fit.kind !== "failed") this.recollection.fits.push({ key, fit, isReused });
    return fit;
  }

  async remember<T>(name: string, inputs: unknown, work: () => Promise<T>): Promise<T> {
    const key = await this.keyOf([name, inputs]);
    this.earlierAnalyses ??= this.read(CACHE_FILE, (path) => readStored(path, "cache") as Map<string, unknown>);
    const result = this.earlierAnalyses?.has(key) ? (this.earlierAnalyses.get(key) as T) : await work();
    this.recollection.analyses.set(key, result);
    return result;
  }

  private keyOf(inputs: unknown): Promise<string> {
    return digestLater(() => pack([BUILD, this.settings, inputs], WITHOUT_PLACES));
  }

  /** A file that is missing, damaged or of another format only means that the work is done again. */
  private read<T>(file: string, open: (path: string) => T): T | undefined {
    const path = this.folder === undefined ? undefined : join(this.folder, file);
    try {
      return path !== undefined && existsSync(path) ? open(path) : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
}
