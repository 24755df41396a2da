// The sampler's own vector arithmetic in SIMD. Vectors are given by address, and are padded with zeros to whole blocks.
import {
  add,
  advance,
  type Code,
  get,
  integer,
  Locals,
  type LocalType,
  lane,
  laneSum,
  mul,
  NUMBER_BYTES,
  PAIR_BYTES,
  repeatUntil,
  set,
  sub,
  type WasmFunction,
} from "./code.ts";

/** Four pairs at a time keep the adders busy. */
export const BLOCK = 8;
export const WARP_KNEE = 2;
const OFFSETS = [0, 1, 2, 3].map((pair) => pair * PAIR_BYTES);

/** Each takes the vectors' length in bytes first. */
export interface VectorRoutines {
  copy(bytes: number, to: number, from: number): void;
  /** to = base + a ∘ b */
  product(bytes: number, to: number, base: number, a: number, b: number): void;
  /** momentum = from + factor × (gradient + position). Returns its squared length. */
  kick(bytes: number, momentum: number, from: number, position: number, gradient: number, factor: number): number;
  /** Turns each pair of a position and its momentum through an angle, as the flow of a standard normal does. */
  rotate(bytes: number, to: number, position: number, momentum: number, cos: number, sin: number): void;
  /** to = y + skew ∘ root, and root = √(y² + WARP_KNEE). The slope runs from 1 − skew to 1 + skew. */
  warp(bytes: number, to: number, root: number, y: number, skew: number): void;
  /** Takes a gradient back through the warp, and adds that of its log Jacobian. Returns the Jacobian. */
  unwarp(bytes: number, gradient: number, root: number, y: number, skew: number): number;
  /** to = base + Σ weights[r] × rows[r], over at least one row. `to` may be `base`. */
  combine(bytes: number, to: number, base: number, rows: number, weights: number, weightsEnd: number): void;
  /**
   * Writes the summed momentum of two adjacent stretches of a trajectory, and returns 1 unless it has turned back:
   * as a whole, or over either stretch with the first point of the other (Betancourt 2017, with Stan's later checks).
   */
  join(
    bytes: number,
    to: number,
    sumA: number,
    firstA: number,
    lastA: number,
    sumB: number,
    firstB: number,
    lastB: number,
  ): number;
}

const plus = (x: Code, y: Code): Code => ["i32.add", x, y];

/** A routine that walks along the vectors whose addresses are its parameters 1 to `vectors`. */
function walker(vectors: number, ...others: LocalType[]) {
  const locals = new Locals(...Array<LocalType>(vectors + 1).fill("i32"), ...others);
  const at = locals.take("i32");
  return {
    locals,
    at,
    load: (vector: number, offset: number): Code => ["v128.load", offset, plus(get(vector), get(at))],
    store: (vector: number, offset: number, pair: Code): Code => [
      "v128.store",
      offset,
      plus(get(vector), get(at)),
      pair,
    ],
    walk: (body: Code[], bytes = BLOCK * NUMBER_BYTES): Code => repeatUntil(at, get(0), [...body, advance(at, bytes)]),
  };
}

function copy(): WasmFunction {
  const { locals, load, store, walk } = walker(2);
  return locals.define("copy", [walk(OFFSETS.map((offset) => store(1, offset, load(2, offset))))]);
}

function product(): WasmFunction {
  const { locals, load, store, walk } = walker(4);
  const body = OFFSETS.map((offset) => store(1, offset, add(load(2, offset), mul(load(3, offset), load(4, offset)))));
  return locals.define("product", [walk(body)]);
}

function kick(): WasmFunction {
  const { locals, load, store, walk } = walker(4, "f64");
  const code: Code[] = [];
  const factor = locals.keep(code, ["f64x2.splat", get(5)]);
  const squares = OFFSETS.map(() => locals.take("v128"));
  const body: Code[] = [];
  for (const [pair, offset] of OFFSETS.entries()) {
    const moved = locals.keep(body, add(load(2, offset), mul(factor, add(load(3, offset), load(4, offset)))));
    body.push(store(1, offset, moved), set(squares[pair], add(get(squares[pair]), mul(moved, moved))));
  }
  code.push(walk(body), set(squares[0], squares.map(get).reduce(add)), laneSum(squares[0]));
  return { ...locals.define("kick", code), result: "f64" };
}

function rotate(): WasmFunction {
  const { locals, load, store, walk } = walker(3, "f64", "f64");
  const code: Code[] = [];
  const [cos, sin] = [4, 5].map((factor) => locals.keep(code, ["f64x2.splat", get(factor)]));
  const body: Code[] = [];
  for (const offset of OFFSETS) {
    const [position, momentum] = [2, 3].map((vector) => locals.keep(body, load(vector, offset)));
    body.push(
      store(1, offset, add(mul(cos, position), mul(sin, momentum))),
      store(3, offset, sub(mul(cos, momentum), mul(sin, position))),
    );
  }
  return locals.define("rotate", [...code, walk(body)]);
}

/** A whole number in both lanes. */
const splat = (value: number): Code => ["f64x2.splat", ["f64.convert_i32_s", integer(value)]];

function warp(): WasmFunction {
  const { locals, load, store, walk } = walker(4);
  const code: Code[] = [];
  const knee = locals.keep(code, splat(WARP_KNEE));
  const body: Code[] = [];
  const y = locals.keep(body, load(3, 0));
  const root = locals.keep(body, ["f64x2.sqrt", add(mul(y, y), knee)]);
  body.push(store(1, 0, add(y, mul(load(4, 0), root))), store(2, 0, root));
  return locals.define("warp", [...code, walk(body, PAIR_BYTES)]);
}

function unwarp(): WasmFunction {
  const { locals, load, store, walk } = walker(4);
  const jacobian = locals.take("v128");
  const code = [set(jacobian, splat(1))];
  const [one, knee] = [1, WARP_KNEE].map((value) => locals.keep(code, splat(value)));
  const body: Code[] = [];
  const [root, skew] = [2, 4].map((vector) => locals.keep(body, load(vector, 0)));
  // The slope is rise/root, and the derivative of its logarithm is knee·skew/(root²·rise). One division serves both.
  const rise = locals.keep(body, add(root, mul(skew, load(3, 0))));
  const both = locals.keep(body, mul(root, rise));
  const inverse = locals.keep(body, ["f64x2.div", one, mul(root, both)]);
  const slope = locals.keep(body, mul(mul(rise, both), inverse));
  body.push(
    store(1, 0, add(mul(load(1, 0), slope), mul(mul(knee, skew), inverse))),
    set(jacobian, mul(get(jacobian), slope)),
  );
  code.push(walk(body, PAIR_BYTES), ["f64.mul", lane(get(jacobian), 0), lane(get(jacobian), 1)]);
  return { ...locals.define("unwarp", code), result: "f64" };
}

function combine(): WasmFunction {
  const { locals, at, load, store, walk } = walker(3, "i32", "i32");
  const [row, weight] = [locals.take("i32"), locals.take("i32")];
  const sums = OFFSETS.map(() => locals.take("v128"));
  const perRow: Code[] = [];
  const factor = locals.keep(perRow, ["v128.load64_splat", 0, get(weight)]);
  perRow.push(
    ...sums.map((sum, pair) => set(sum, add(get(sum), mul(factor, ["v128.load", OFFSETS[pair], get(row)])))),
    set(row, plus(get(row), get(0))),
    advance(weight, NUMBER_BYTES),
  );
  return locals.define("combine", [
    walk([
      ...sums.map((sum, pair) => set(sum, load(2, OFFSETS[pair]))),
      set(row, plus(get(3), get(at))),
      set(weight, get(4)),
      repeatUntil(weight, get(5), perRow),
      ...sums.map((sum, pair) => store(1, OFFSETS[pair], get(sum))),
    ]),
  ]);
}

function join(): WasmFunction {
  const { locals, load, store, walk } = walker(7);
  const body: Code[] = [];
  const [sumA, firstA, lastA, sumB, firstB, lastB] = [2, 3, 4, 5, 6, 7].map((vector) =>
    locals.keep(body, load(vector, 0)),
  );
  const stretches = [
    [add(sumA, sumB), firstA, lastB],
    [add(sumA, firstB), firstA, firstB],
    [add(sumB, lastA), lastA, lastB],
  ];
  const projections = stretches.flatMap(([momentum, ...ends], which) => {
    const sum = locals.keep(body, momentum);
    if (which === 0) body.push(store(1, 0, sum));
    return ends.map((end) => {
      const projection = locals.take("v128");
      body.push(set(projection, add(get(projection), mul(sum, end))));
      return projection;
    });
  });
  const zero = get(locals.take("f64"));
  const goesOn = projections.reduce<Code>(
    (all, projection) => ["i32.and", all, ["f64.gt", laneSum(projection), zero]],
    integer(1),
  );
  return { ...locals.define("join", [walk(body, PAIR_BYTES), goesOn]), result: "i32" };
}

export const vectorRoutines = (): WasmFunction[] =>
  [copy(), product(), kick(), rotate(), warp(), unwarp(), combine(), join()].map((routine) => ({
    ...routine,
    isExported: true,
  }));
