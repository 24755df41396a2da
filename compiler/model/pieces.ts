// The pieces that equations are put together from.
import type { Piece } from "./describe.ts";

const LONGEST_RUN_SHOWN = 6;

export const plain = (text: string): Piece => ({ text, role: "plain" });
export const joined = (items: Piece[][], separator: string): Piece[] =>
  items.flatMap((item, position) => (position === 0 ? item : [plain(separator), ...item]));
export const tuple = (items: Piece[][]): Piece[] => [plain("("), ...joined(items, ", "), plain(")")];
export const applied = (name: string, args: Piece[][]): Piece[] => [{ text: name, role: "word" }, ...tuple(args)];
export const elided = (items: Piece[][]): Piece[][] =>
  items.length > LONGEST_RUN_SHOWN ? [items[0], items[1], [plain("…")], items[items.length - 1]] : items;
export const numberText = (value: number): string => String(Number(value.toPrecision(10)));

/** `b_TA` becomes b with the subscript TA. */
export function symbol(name: string): Piece[] {
  const split = name.indexOf("_");
  return [{ text: name.slice(0, split), role: "symbol", subscript: name.slice(split + 1) }];
}

export function runsOf<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run !== undefined && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
