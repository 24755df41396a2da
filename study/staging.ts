// Replaces one set of files in a folder by another, so that a failure or an interruption leaves one whole set.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";

const STAGING_NAME = /^\.tildefit-staging-(\d+)-\w{6}$/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

type Move = readonly [from: string, to: string];

/** New files, which wait in a hidden folder until all are written. Paths are relative to the folder. */
export class Staging {
  /** In the order written. */
  readonly sizes: Record<string, number> = {};
  private readonly folder: string;
  private readonly hidden: string;

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true });
    removeAbandoned(folder);
    this.folder = folder;
    this.hidden = mkdtempSync(join(folder, `.tildefit-staging-${process.pid}-`));
  }

  write(file: string, slices: Iterable<string | Uint8Array>): void {
    const path = join(this.hidden, file);
    mkdirSync(dirname(path), { recursive: true });
    this.sizes[file] = 0;
    for (const slice of slices) {
      const bytes = typeof slice === "string" ? Buffer.from(slice) : slice;
      appendFileSync(path, bytes);
      this.sizes[file] += bytes.length;
    }
  }

  /**
   * Moves the `earlier` files into a new numbered folder, which it returns, and the new files into their place.
   * The last file of a set leaves first and arrives last, so where it is found, its whole set is there.
   */
  swap(earlier: readonly string[]): string {
    const { folder, hidden } = this;
    let number = 1;
    while (existsSync(join(folder, `earlier-${number}`))) number++;
    const shelf = join(folder, `earlier-${number}`);
    moveAllOrNone([
      ...earlier.toReversed().map((file): Move => [join(folder, file), join(shelf, file)]),
      ...Object.keys(this.sizes).map((file): Move => [join(hidden, file), join(folder, file)]),
    ]);
    return shelf;
  }

  discard(): void {
    rmSync(this.hidden, { recursive: true, force: true });
  }
}

function moveAllOrNone(moves: readonly Move[]): void {
  const done: Move[] = [];
  try {
    for (const [from, to] of moves) {
      mkdirSync(dirname(to), { recursive: true });
      renameSync(from, to);
      done.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of done.toReversed()) renameSync(to, from);
    throw error;
  }
}

/** A run that was killed while it wrote could not remove its hidden folder. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const owner = STAGING_NAME.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Lets synchronous `work` finish before Ctrl-C or a request to stop takes effect. */
export async function withoutInterruption<T>(work: () => T): Promise<T> {
  const held = new Set<NodeJS.Signals>();
  const hold = (signal: NodeJS.Signals) => held.add(signal);
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return work();
  } finally {
    // Signals arrive when the event loop polls, which it is sure to do between two immediates.
    await setImmediate();
    await setImmediate();
    for (const signal of SIGNALS) process.off(signal, hold);
    for (const signal of held) if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }
}
