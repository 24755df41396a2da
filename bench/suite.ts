// What every part of the benchmark shares: its options, and how it prints a table.
import { median } from "d3-array";

export interface SuiteOptions {
  /** The cases asked for by name, or none for all of them. */
  readonly cases: readonly string[];
  readonly seeds: number;
  readonly peers: boolean;
  /** Peers, or cases with slow peers, that run on the first seed only. */
  readonly once: readonly string[];
  /** Where the peers are, or will be installed. */
  readonly peersIn: string;
}

export interface Suite {
  readonly name: string;
  readonly cases: readonly string[];
  run(options: SuiteOptions): void | Promise<void>;
}

export const middle = <T>(runs: readonly T[], figure: (run: T) => number): number => median(runs, figure) as number;
export const shown = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
export const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);

/** The first column holds text, and the others numbers. */
export function printHeadings(headings: readonly string[]): void {
  printRow(headings);
  printRow(headings.map((_, column) => (column === 0 ? "---" : "--:")));
}

/** Shows one run on standard error, so that a long benchmark can be followed. */
export function logged<T>(label: string, run: T): T {
  console.error(`${label}: ${JSON.stringify(run)}`);
  return run;
}
