// Tells the caller how far worker threads have got.
import type { Counter } from "./tasks.ts";

export interface Progress {
  readonly model: string;
  readonly phase: string;
  readonly done: number;
  readonly total: number;
}

/** Runs `work`, which raises the counter to about `total`. */
export type Tracker = <T>(phase: string, total: number, work: (counter: Counter) => Promise<T>) => Promise<T>;

export const MILLISECONDS_BETWEEN_REPORTS = 100;

export function trackerFor(model: string, onProgress?: (progress: Progress) => void): Tracker {
  return async (phase, total, work) => {
    const counter = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const report = (): void => onProgress?.({ model, phase, done: Math.min(Atomics.load(counter, 0), total), total });
    const timer = setInterval(report, MILLISECONDS_BETWEEN_REPORTS);
    try {
      return await work(counter);
    } finally {
      clearInterval(timer);
    }
  };
}
