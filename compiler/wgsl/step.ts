// A step is the unit of work on a device: tasks that each chain can do in any order.

/** Statements to run for each `chain` and each `task` below `tasks`. The next step may read what any of them wrote. */
export interface Step {
  readonly label: string;
  readonly tasks: number;
  /** Roughly how many operations one chain's tasks take in all. */
  readonly work: number;
  readonly body: readonly string[];
  /** What the body finds in the binding `table`, from `base` on. */
  readonly table?: Uint32Array;
  /** One of several steps with the same body, which share a shader and never a table. */
  readonly isSlab?: boolean;
}

/** The most that one step may ask for. */
export interface StepLimits {
  readonly tableWords: number;
  /** For each chain: the values that wait to be added up, and the operations. */
  readonly stagedWords: number;
  readonly work: number;
}

/** Room in each chain's own space. */
export class Room {
  end: number;

  constructor(start: number) {
    this.end = start;
  }

  take(length: number): number {
    this.end += length;
    return this.end - length;
  }
}

/** A word of the chain's own space. The chains' words lie side by side, so that a device merges their reads. */
export const own = (offset: number, position?: string): string =>
  `own_spaces[(${offset}u${position ? ` + ${position}` : ""}) * STRIDE + chain]`;

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
