// The routines on which blocked Cholesky factors, solves and inverses are built, in SIMD. Most work is in the product.
import {
  add,
  advance,
  type Code,
  get,
  integer,
  Locals,
  laneSum,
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
const [PAIRS, COLUMNS] = [4, 2];

/** to = from ± a × bᵀ, for the addresses of two tiles and of two panels that are `depth` (at least 1) columns long. */
export type TileProduct = (to: number, from: number, a: number, b: number, depth: number) => void;

/** The exports, which take addresses in bytes. */
export interface TileRoutines {
  readonly addProduct: TileProduct;
  readonly subtractProduct: TileProduct;
  readonly copyTile: (to: number, from: number) => void;
  readonly factoriseTile: (tile: number) => void;
  readonly divideTile: (to: number, triangle: number) => void;
  readonly addMargins: (rows: number, columns: number, tile: number) => void;
}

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

const bytesOf = (count: number, each: number): Code => ["i32.mul", get(count), integer(each)];
const splat = (address: Code): Code => ["v128.load64_splat", 0, address];

/** A tile's column, held in registers. */
function columnIn(locals: Locals) {
  const pairs = Array.from({ length: COLUMN_BYTES / PAIR_BYTES }, () => locals.take("v128"));
  const factor = locals.take("v128");
  const pairAt = (address: number, at: number): Code => ["v128.load", at * PAIR_BYTES, get(address)];
  const update = (change: (own: Code, at: number) => Code): Code[] =>
    pairs.map((pair, at) => set(pair, change(get(pair), at)));
  return {
    pairAt,
    update,
    load: (address: number): Code[] => update((_, at) => pairAt(address, at)),
    store: (address: number): Code[] =>
      pairs.map((pair, at) => ["v128.store", at * PAIR_BYTES, get(address), get(pair)]),
    subtract: (address: number, times: Code): Code[] => [
      set(factor, times),
      ...update((own, at) => sub(own, mul(pairAt(address, at), get(factor)))),
    ],
    divide: (by: Code): Code[] => [set(factor, by), ...update((own) => ["f64x2.div", own, get(factor)])],
  };
}

const repeatWhile = (local: number, end: Code, body: readonly Code[]): Code => [
  "if",
  ["i32.lt_u", get(local), end],
  repeatUntil(local, end, body),
];

/** The Cholesky factor, in place. What lies above the diagonal means nothing, and a bad pivot gives NaN. */
function tileFactor(): WasmFunction {
  const locals = new Locals("i32");
  const tile = 0;
  const [row, own, earlier] = Array.from({ length: 3 }, () => locals.take("i32"));
  const column = columnIn(locals);
  const step = [
    set(own, plus(get(tile), bytesOf(row, SIDE))),
    set(earlier, get(tile)),
    ...column.load(own),
    repeatWhile(earlier, get(own), [
      ...column.subtract(earlier, splat(plus(get(earlier), get(row)))),
      advance(earlier, COLUMN_BYTES),
    ]),
    ...column.store(own),
    ...column.divide(["f64x2.sqrt", splat(plus(get(own), get(row)))]),
    ...column.store(own),
    advance(row, NUMBER_BYTES),
  ];
  return { ...locals.define("factoriseTile", [repeatUntil(row, integer(COLUMN_BYTES), step)]), isExported: true };
}

/** Multiplies the tile at `to` on the right by the inverse of a lower triangle, from the last column to the first. */
function tileDivision(): WasmFunction {
  const locals = new Locals("i32", "i32");
  const [to, triangle] = [0, 1];
  const [row, own, later, pivot, entry] = Array.from({ length: 5 }, () => locals.take("i32"));
  const column = columnIn(locals);
  const step: Code[] = [
    advance(row, -NUMBER_BYTES),
    set(own, plus(get(to), bytesOf(row, SIDE))),
    set(pivot, plus(get(triangle), bytesOf(row, SIDE + 1))),
    set(entry, get(pivot)),
    set(later, plus(get(own), integer(COLUMN_BYTES))),
    ...column.load(own),
    repeatWhile(later, plus(get(to), integer(SIDE * COLUMN_BYTES)), [
      advance(entry, NUMBER_BYTES),
      ...column.subtract(later, splat(get(entry))),
      advance(later, COLUMN_BYTES),
    ]),
    ...column.divide(splat(get(pivot))),
    ...column.store(own),
    ["br_if", 0, get(row)],
  ];
  return { ...locals.define("divideTile", [set(row, integer(COLUMN_BYTES)), ["loop", ...step]]), isExported: true };
}

/** Adds the sums along a tile's rows to one vector, and those along its columns to another, which may be the same. */
function tileMargins(): WasmFunction {
  const locals = new Locals("i32", "i32", "i32");
  const [rows, columns, tile] = [0, 1, 2];
  const [end, total] = [locals.take("i32"), locals.take("v128")];
  const sums = columnIn(locals);
  const pairs = Array.from({ length: COLUMN_BYTES / PAIR_BYTES }, (_, at) => sums.pairAt(tile, at));
  const body = [
    set(end, plus(get(columns), integer(COLUMN_BYTES))),
    repeatUntil(columns, get(end), [
      ...sums.update((own, at) => add(own, pairs[at])),
      set(
        total,
        pairs.reduce((sum, pair) => add(sum, pair)),
      ),
      ["f64.store", 0, get(columns), ["f64.add", ["f64.load", 0, get(columns)], laneSum(total)]],
      advance(tile, COLUMN_BYTES),
      advance(columns, NUMBER_BYTES),
    ]),
    ...sums.update((own, at) => add(own, sums.pairAt(rows, at))),
    ...sums.store(rows),
  ];
  return { ...locals.define("addMargins", body), isExported: true };
}

export const tileRoutines = (): WasmFunction[] => [
  tileProduct("addProduct", add),
  tileProduct("subtractProduct", sub),
  tileCopy(),
  tileFactor(),
  tileDivision(),
  tileMargins(),
];
