// Runs a model's refits: one on each thread when they are many and small, and otherwise one after another.
import { setImmediate } from "node:timers/promises";
import type { Fit } from "../analysis/fit.ts";
import type { Job } from "../analysis/validation/plan.ts";
import { type Assignment, Refitter } from "../analysis/validation/refitter.ts";
import type { Fold, SubsetFit } from "../analysis/validation/validation.ts";
import type { Model } from "../compiler/model/model.ts";
import { fitModel } from "./fit-model.ts";
import { trackerFor } from "./progress.ts";
import type { Session } from "./session.ts";
import { threadsInMemory } from "./thread-room.ts";
import { USUAL_CHAINS } from "./workers.ts";

/** Least squares on fewer rows than this, over all jobs, is done before the threads have loaded the compiler. */
const LEAST_ROWS_SHARED = 2000;

const cellsOf = ({ rows, predictors }: Model): number =>
  rows.count *
  (1 + predictors.flatMap(({ slopes, bases }) => [...slopes, ...bases.flatMap(({ columns }) => columns)]).length);

/** The results follow `jobs`, and are the same on any number of threads. */
export function runRefits(session: Session, assignment: Assignment, fit: Fit, jobs: readonly Job[], phase: string) {
  const { workers, file, whole, backend, onProgress } = session;
  const room = threadsInMemory(file.bytes.length, fit, cellsOf(fit.model));
  const threads = Math.min(workers.cores, jobs.length, room);
  const isOnGpu = fit.kind === "bayes" && fit.backend === "gpu";
  // One fit that runs alone keeps about as many threads busy as it has chains.
  const isShared =
    !isOnGpu &&
    threads > 1 &&
    (fit.kind === "ml"
      ? fit.model.rows.count * jobs.length >= LEAST_ROWS_SHARED
      : threads >= Math.min(workers.cores, USUAL_CHAINS));

  return trackerFor(fit.model.name, onProgress)(phase, jobs.length, async (done) => {
    const results: (Fold | SubsetFit)[] = [];
    if (isShared) {
      const claimed = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      const shares = await workers.onEach(threads, "refit", () => ({ assignment, file, jobs, claimed, done }));
      for (const [at, result] of shares.flat()) results[at] = result;
      return results;
    }
    const refitter = new Refitter(assignment, whole, (model, seed) =>
      fitModel(assignment.entry, model, { seed, backend: isOnGpu ? backend : "cpu" }, workers),
    );
    for (const job of jobs) {
      results.push(await refitter.run(job));
      Atomics.add(done, 0, 1);
      // A fit that never waits would leave no turn for the progress report.
      await setImmediate();
    }
    return results;
  });
}
