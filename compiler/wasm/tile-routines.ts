// The one matrix product on which blocked Cholesky factors, solves and inverses are built, in SIMD.
import {
  add,
  advance,
  type Code,
  get,
  integer,
  Locals,
  mul,
  NUMBER_BYTES,
  PAIR_BYTES,
  repeatUntil,
  set,
  sub,
  type WasmFunction,
} from "./code.ts";

/** A panel has this many rows, and lies column after column. A tile is a square panel. */
export const SIDE = 16;
export const TILE_SIZE = SIDE * SIDE;
const COLUMN_BYTES = SIDE * NUMBER_BYTES;
/** The sums held in registers: with their operands they fit in the 16 of x86-64. */
const [PAIRS, COLUMNS] = [2, 4];

/** to = from ± a × bᵀ, for the addresses of two tiles and of two panels that are `depth` (at least 1) columns long. */
export type TileProduct = (to: number, from: number, a: number, b: number, depth: number) => void;

const plus = (x: Code, y: Code): Code => ["i32.add", x, y];

function tileProduct(name: string, combine: typeof add): WasmFunction {
  const locals = new Locals("i32", "i32", "i32", "i32", "i32");
  const [to, from, a, b, depth] = [0, 1, 2, 3, 4];
  const [row, column, corner, left, right, end] = Array.from({ length: 6 }, () => locals.take("i32"));
  const sums = Array.from({ length: PAIRS * COLUMNS }, (_, at) => {
    const [pair, across] = [at % PAIRS, Math.floor(at / PAIRS)];
    return { local: locals.take("v128"), pair, across, offset: pair * PAIR_BYTES + across * COLUMN_BYTES };
  });

  const step: Code[] = [];
  const lefts = Array.from({ length: PAIRS }, (_, at) => locals.keep(step, ["v128.load", at * PAIR_BYTES, get(left)]));
  for (let across = 0; across < COLUMNS; across++) {
    // Loaded just before its use, so that it holds a register only briefly.
    const factor = locals.keep(step, ["v128.load64_splat", across * NUMBER_BYTES, get(right)]);
    for (const { local, pair } of sums.filter((sum) => sum.across === across)) {
      step.push(set(local, combine(get(local), mul(lefts[pair], factor))));
    }
  }
  step.push(advance(left, COLUMN_BYTES), advance(right, COLUMN_BYTES));

  const patch = [
    set(corner, plus(get(row), ["i32.mul", get(column), integer(SIDE)])),
    ...sums.map(({ local, offset }) => set(local, ["v128.load", offset, plus(get(from), get(corner))])),
    set(left, plus(get(a), get(row))),
    set(right, plus(get(b), get(column))),
    set(end, plus(get(left), ["i32.mul", get(depth), integer(COLUMN_BYTES)])),
    repeatUntil(left, get(end), step),
    ...sums.map(({ local, offset }): Code => ["v128.store", offset, plus(get(to), get(corner)), get(local)]),
  ];
  const strip = [
    set(row, integer(0)),
    repeatUntil(row, integer(COLUMN_BYTES), [...patch, advance(row, PAIRS * PAIR_BYTES)]),
    advance(column, COLUMNS * NUMBER_BYTES),
  ];
  return { ...locals.define(name, [repeatUntil(column, integer(COLUMN_BYTES), strip)]), isExported: true };
}

/** A call from JavaScript costs less than the checks of a typed array's own copy. */
function tileCopy(): WasmFunction {
  const locals = new Locals("i32", "i32");
  const [to, from] = [0, 1];
  const moves = Array.from({ length: (SIDE * COLUMN_BYTES) / PAIR_BYTES }, (_, pair): Code => {
    const offset = pair * PAIR_BYTES;
    return ["v128.store", offset, get(to), ["v128.load", offset, get(from)]];
  });
  return { ...locals.define("copyTile", moves), isExported: true };
}

export const tileRoutines = (): WasmFunction[] => [
  tileProduct("addProduct", add),
  tileProduct("subtractProduct", sub),
  tileCopy(),
];
