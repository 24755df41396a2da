// exp and log over a stretch of memory, in SIMD. A short loop of its own keeps many pairs in flight at once.
import {
  add,
  advance,
  type Code,
  get,
  integer,
  Locals,
  mul,
  PAIR_BYTES,
  repeatUntil,
  sub,
  type WasmFunction,
} from "./code.ts";
import type { Layout } from "./layout.ts";

export const ROUTINES = ["exp", "expm1", "log", "log1p"] as const;
export type Routine = (typeof ROUTINES)[number];

// Near-minimax fits with errors under 10⁻¹⁵: (eʳ − 1 − r)/r² for |r| ≤ ½ log 2, and (2 artanh(s)/s − 2)/s² in s².
const EXP_SERIES = [
  0.5, 0.1666666666664829, 0.04166666666665136, 0.008333333353729397, 0.0013888888905881542, 0.00019841208732536384,
  2.4801536388690766e-5, 2.762511557828763e-6, 2.761380686153829e-7,
];
const LOG_SERIES = [
  0.6666666666666208, 0.400000000112122, 0.2857142413651635, 0.22222862476849542, 0.18140185202493248,
  0.166219470901774,
];
// log 2 in two parts. The first has so few digits that its product with an exponent is exact.
const LN2_HIGH = 0.693145751953125;
const LN2_LOW = 1.4286068203094173e-6;
const EXPONENT_BIAS = 1023;
const MANTISSA_BITS = 52;
const BITS_OF_ONE = 0x3ff0000000000000n;
const BITS_OF_ROOT_HALF = 0x3fe6a09e667f3bcdn;
const EXPONENT_MASK = 0xfff0000000000000n;

/** The means of writing one loop body. */
interface Writer {
  constant(value: number | bigint): Code;
  keep(pair: Code): Code;
  /** The pair, replaced by `fallback` in the lanes where `isOrdinary` fails. Only then is `fallback` worked out. */
  unless(isOrdinary: Code, pair: Code, fallback: Code): Code;
}

/** Estrin's scheme, whose chain of dependent operations is shorter than Horner's. `square` is x². */
function polynomial(w: Writer, x: Code, square: Code, coefficients: readonly Code[]): Code {
  const halved: Code[] = [];
  for (let at = 0; at < coefficients.length; at += 2) {
    halved.push(at + 1 < coefficients.length ? add(coefficients[at], mul(coefficients[at + 1], x)) : coefficients[at]);
  }
  return halved.reduceRight((higher, lower) => add(lower, mul(w.keep(higher), square)));
}

/** eˣ as scale·(1 + rest). At the clamps the scale's bits are exactly those of 0 and of infinity. */
function splitExp(w: Writer, x: Code, highest: number): { scale: Code; rest: Code } {
  const clamped = w.keep(["f64x2.pmin", ["f64x2.pmax", x, w.constant(-709.1)], w.constant(highest)]);
  // Adding 1.5·2⁵² rounds to a whole number and leaves it, biased, in the lowest bits.
  const rounder = w.constant(1.5 * 2 ** MANTISSA_BITS + EXPONENT_BIAS);
  const rounded = w.keep(add(mul(clamped, w.constant(Math.LOG2E)), rounder));
  const k = w.keep(sub(rounded, rounder));
  const r = w.keep(sub(sub(clamped, mul(k, w.constant(LN2_HIGH))), mul(k, w.constant(LN2_LOW))));
  const square = w.keep(mul(r, r));
  const rest = add(r, mul(square, polynomial(w, r, square, EXP_SERIES.map(w.constant))));
  return { scale: w.keep(["i64x2.shl", rounded, integer(MANTISSA_BITS)]), rest };
}

/** log x, where `fraction` gives x/2ᵏ − 1 from the bits of 2ᵏ, and k puts x/2ᵏ between √½ and √2. */
function logarithm(w: Writer, x: Code, fraction: (powerBits: Code) => Code): Code {
  const carried = w.keep(["i64x2.add", x, w.constant(BITS_OF_ONE - BITS_OF_ROOT_HALF)]);
  const biased: Code = ["v128.or", ["i64x2.shr_u", carried, integer(MANTISSA_BITS)], w.constant(2 ** MANTISSA_BITS)];
  const k = sub(biased, w.constant(2 ** MANTISSA_BITS + EXPONENT_BIAS));
  const f = w.keep(fraction(["v128.and", carried, w.constant(EXPONENT_MASK)]));
  const s = w.keep(["f64x2.div", f, add(f, w.constant(2))]);
  const z = w.keep(mul(s, s));
  const series = polynomial(w, z, w.keep(mul(z, z)), [2, ...LOG_SERIES].map(w.constant));
  const isOrdinary: Code = ["v128.and", ["f64x2.lt", w.constant(0), x], ["f64x2.lt", x, w.constant(Infinity)]];
  // The root is infinite at infinity, and NaN below zero.
  const extreme: Code = ["v128.bitselect", w.constant(-Infinity), ["f64x2.sqrt", x], ["f64x2.eq", x, w.constant(0)]];
  return w.unless(isOrdinary, add(mul(k, w.constant(Math.LN2)), mul(s, series)), extreme);
}

const BODIES: Record<Routine, (w: Writer, x: Code) => Code> = {
  exp(w, x) {
    const { scale, rest } = splitExp(w, x, 710);
    return mul(scale, add(rest, w.constant(1)));
  },
  expm1(w, x) {
    const { scale, rest } = splitExp(w, x, 709.4);
    return add(mul(scale, rest), sub(scale, w.constant(1)));
  },
  log: (w, x) =>
    logarithm(w, x, (power) => sub(["i64x2.add", ["i64x2.sub", x, power], w.constant(BITS_OF_ONE)], w.constant(1))),
  // Scaling x itself, and not the rounded 1 + x, keeps the digits of a small x.
  log1p: (w, x) =>
    logarithm(w, w.keep(add(x, w.constant(1))), (power) => {
      const inverse = w.keep(["i64x2.sub", w.constant(2n * BITS_OF_ONE), power]);
      return add(mul(x, inverse), sub(inverse, w.constant(1)));
    }),
};

/** A function of (source address, destination address, bytes). */
export function routine(name: Routine, layout: Layout): WasmFunction {
  const locals = new Locals("i32", "i32", "i32");
  const [source, destination, end] = [0, 1, 2];
  const before: Code[] = [["local.set", end, ["i32.add", get(end), get(source)]]];
  const body: Code[] = [];
  const constants = new Map<number | bigint, Code>();
  const writer: Writer = {
    constant(value) {
      if (!constants.has(value)) constants.set(value, locals.keep(before, layout.constant(value)));
      return constants.get(value) as Code;
    },
    keep: (pair) => locals.keep(body, pair),
    unless(isOrdinary, pair, fallback) {
      const result = locals.take("v128");
      const mask = writer.keep(["v128.not", isOrdinary]);
      body.push(["local.set", result, pair]);
      body.push([
        "if",
        ["v128.any_true", mask],
        ["local.set", result, ["v128.bitselect", fallback, get(result), mask]],
      ]);
      return get(result);
    },
  };
  const result = BODIES[name](writer, writer.keep(["v128.load", 0, get(source)]));
  body.push(["v128.store", 0, get(destination), result], advance(source, PAIR_BYTES), advance(destination, PAIR_BYTES));
  return locals.define(name, [...before, repeatUntil(source, get(end), body)]);
}
