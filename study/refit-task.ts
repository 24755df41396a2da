// A worker thread's share of a validation.
import type { Job } from "../analysis/validation/plan.ts";
import { type Assignment, Refitter } from "../analysis/validation/refitter.ts";
import type { Fold, SubsetFit } from "../analysis/validation/validation.ts";
import { openTable } from "../data/read-table.ts";
import { fitModel } from "./fit-model.ts";
import type { Session } from "./session.ts";
import { type Counter, TASKS } from "./tasks.ts";
import { Workers } from "./workers.ts";

export interface RefitJobs {
  readonly assignment: Assignment;
  readonly file: Session["file"];
  readonly jobs: readonly Job[];
  readonly claimed: Counter;
  readonly done: Counter;
}

export type Refitted = [job: number, result: Fold | SubsetFit];

/** Fits whole models on this thread, for whichever jobs it claims first. */
export async function refitClaimed({ assignment, file, jobs, claimed, done }: RefitJobs): Promise<Refitted[]> {
  const here = new Workers(1, () => ({ run: async (task, job) => TASKS[task](job as never), close: async () => {} }));
  const refitter = new Refitter(assignment, await openTable(file.path, file.bytes), (model, seed) =>
    fitModel(assignment.entry, model, { seed, backend: "cpu" }, here),
  );
  const results: Refitted[] = [];
  for (let at = Atomics.add(claimed, 0, 1); at < jobs.length; at = Atomics.add(claimed, 0, 1)) {
    results.push([at, await refitter.run(jobs[at])]);
    Atomics.add(done, 0, 1);
  }
  return results;
}
