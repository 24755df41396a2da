// The worker threads of one run.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { JobOf, Reply, ResultOf, Task } from "./tasks.ts";

/** The default number of chains, which is how many threads are worth starting before the models have been built. */
export const USUAL_CHAINS = 4;

/** Whatever carries out tasks, one at a time. */
export interface Runner {
  run(task: Task, job: unknown): Promise<unknown>;
  close(): Promise<void>;
}

class Thread implements Runner {
  private readonly worker: Worker;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private fault: Reply | undefined;

  constructor() {
    const script = createRequire(import.meta.url).resolve("#worker");
    // The host program's flags, such as a loader or --eval, are not for our script.
    this.worker = new Worker(script, { execArgv: [] });
    this.worker.on("message", (reply: Reply) => this.waiting.shift()?.(reply));
    this.worker.on("error", (error) => this.fail(error));
    this.worker.on("exit", () => this.fail(new Error("A worker thread stopped before its work was done")));
  }

  private fail(error: unknown): void {
    this.fault ??= { error };
    for (const settle of this.waiting.splice(0)) settle(this.fault);
  }

  async run(task: Task, job: unknown): Promise<unknown> {
    const reply =
      this.fault ??
      (await new Promise<Reply>((settle) => {
        this.worker.postMessage({ task, job });
        this.waiting.push(settle);
      }));
    if ("error" in reply) throw reply.error;
    return reply.result;
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}

export class Workers {
  /** How many threads may usefully run at once. */
  readonly cores: number;
  private readonly start: () => Runner;
  private readonly threads: Runner[] = [];

  /** A thread starts with its first task, or earlier through `prepare`. */
  constructor(cores = availableParallelism(), start: () => Runner = () => new Thread()) {
    this.start = start;
    this.cores = cores;
  }

  /** Starts the first threads now, so that they load while the caller reads and compiles. */
  prepare(): void {
    this.grow(this.ready);
  }

  private grow(count: number): void {
    while (this.threads.length < count) this.threads.push(this.start());
  }

  /** The threads that have a core each, of those that are started or usually would be. */
  get ready(): number {
    return Math.min(this.cores, Math.max(USUAL_CHAINS, this.threads.length));
  }

  /** Runs a task on each of `count` threads, from number `first` on. */
  onEach<T extends Task>(
    count: number,
    task: T,
    jobFor: (thread: number) => JobOf<T>,
    first = 0,
  ): Promise<ResultOf<T>[]> {
    this.grow(first + count);
    const runs = this.threads.slice(first, first + count).map((thread, at) => thread.run(task, jobFor(first + at)));
    return Promise.all(runs) as Promise<ResultOf<T>[]>;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }
}
