// What the fits and the analyses of one run share.
import type { FailedFit, Fit } from "../analysis/fit.ts";
import type { ScenarioPlan } from "../analysis/scenarios/worlds.ts";
import type { Model } from "../compiler/model/model.ts";
import type { Table } from "../core/table.ts";
import type { Located, ModelSpec, Spec } from "../grammar/spec.ts";
import type { Progress } from "./progress.ts";
import type { Workers } from "./workers.ts";

export interface ModelOptions {
  readonly seed: number;
  readonly backend: "auto" | "cpu" | "gpu";
  /** Whether to work out what only a report shows. */
  readonly report?: boolean;
  readonly onProgress?: (progress: Progress) => void;
}

/** Gives nothing if the work stops with an error, which it reports under the name of the `part`. */
export type Attempt = <T>(part: string, work: () => T | Promise<T>) => Promise<T | undefined>;

export interface Session extends ModelOptions {
  readonly spec: Spec;
  /** The table's file, from which another thread can read it again. */
  readonly file: { readonly path: string; readonly bytes: Uint8Array };
  /** The table as read, before `filter` and `derive`. */
  readonly whole: Table;
  /** The filtered rows with their derived columns. */
  readonly table: Table;
  readonly scenarioPlans: readonly ScenarioPlan[];
  readonly workers: Workers;
  /** Opens a file that the spec names. `what` is its role, as in "map". */
  readFile(path: Located<string>, what: string): { path: string; bytes: Uint8Array };
  /** Fits a model of the spec to other rows. */
  refit(entry: ModelSpec, model: Model): Promise<Fit | FailedFit>;
  /**
   * The result of slow `work`, kept between runs. It and `inputs` are plain data. The version, seed and back end are
   * part of the key already, and `inputs` must hold all else that the result depends on.
   */
  remember<T>(name: string, inputs: unknown, work: () => Promise<T>): Promise<T>;
}
