// WebAssembly as trees, limited to the instructions that our kernels use.

/** The immediates that follow an opcode. A memory access has its offset, then its lane if it has one. */
export type Immediates = "none" | "unsigned" | "signed" | "memory" | "lane" | "memoryLane" | "block";

const SIMD = 0xfd00;

export const OPCODES = {
  loop: [0x03, "block"],
  if: [0x04, "block"],
  br_if: [0x0d, "unsigned"],
  call: [0x10, "unsigned"],
  select: [0x1b, "none"],
  "local.get": [0x20, "unsigned"],
  "local.set": [0x21, "unsigned"],
  "local.tee": [0x22, "unsigned"],
  "i32.load": [0x28, "memory"],
  "f64.load": [0x2b, "memory"],
  "f64.store": [0x39, "memory"],
  "i32.const": [0x41, "signed"],
  "i32.eqz": [0x45, "none"],
  "i32.lt_u": [0x49, "none"],
  "f64.gt": [0x64, "none"],
  "i32.add": [0x6a, "none"],
  "i32.sub": [0x6b, "none"],
  "i32.mul": [0x6c, "none"],
  "i32.and": [0x71, "none"],
  "i32.shr_u": [0x76, "none"],
  "f64.add": [0xa0, "none"],
  "f64.mul": [0xa2, "none"],
  "f64.convert_i32_s": [0xb7, "none"],
  "v128.load": [SIMD + 0x00, "memory"],
  "v128.load64_splat": [SIMD + 0x0a, "memory"],
  "v128.store": [SIMD + 0x0b, "memory"],
  "f64x2.splat": [SIMD + 0x14, "none"],
  "f64x2.extract_lane": [SIMD + 0x21, "lane"],
  "f64x2.eq": [SIMD + 0x47, "none"],
  "f64x2.lt": [SIMD + 0x49, "none"],
  "f64x2.le": [SIMD + 0x4b, "none"],
  "v128.not": [SIMD + 0x4d, "none"],
  "v128.and": [SIMD + 0x4e, "none"],
  "v128.or": [SIMD + 0x50, "none"],
  "v128.xor": [SIMD + 0x51, "none"],
  "v128.bitselect": [SIMD + 0x52, "none"],
  "v128.any_true": [SIMD + 0x53, "none"],
  "v128.load64_lane": [SIMD + 0x57, "memoryLane"],
  "v128.store64_lane": [SIMD + 0x5b, "memoryLane"],
  "v128.load64_zero": [SIMD + 0x5d, "memory"],
  "f64x2.floor": [SIMD + 0x75, "none"],
  "i64x2.shl": [SIMD + 0xcb, "none"],
  "i64x2.shr_u": [SIMD + 0xcd, "none"],
  "i64x2.add": [SIMD + 0xce, "none"],
  "i64x2.sub": [SIMD + 0xd1, "none"],
  "f64x2.sqrt": [SIMD + 0xef, "none"],
  "f64x2.add": [SIMD + 0xf0, "none"],
  "f64x2.sub": [SIMD + 0xf1, "none"],
  "f64x2.mul": [SIMD + 0xf2, "none"],
  "f64x2.div": [SIMD + 0xf3, "none"],
  "f64x2.pmin": [SIMD + 0xf6, "none"],
  "f64x2.pmax": [SIMD + 0xf7, "none"],
} as const satisfies Record<string, readonly [number, Immediates]>;

export type Opcode = keyof typeof OPCODES;

/** An instruction with its immediates (numbers) and operands. A block's operands are its body, after an `if`'s test. */
export type Code = readonly [Opcode, ...(number | Code)[]];

export type LocalType = "i32" | "f64" | "v128";

export interface WasmFunction {
  readonly name: string;
  readonly isExported?: boolean;
  readonly params: readonly LocalType[];
  readonly result?: LocalType;
  /** Numbered after the parameters. They start at zero. */
  readonly locals: readonly LocalType[];
  readonly body: readonly Code[];
}

/** Functions call each other by position. They share one imported memory, `env.memory`. */
export interface WasmModule {
  readonly functions: readonly WasmFunction[];
  readonly memory: { readonly pages: number; readonly mostPages: number; readonly isShared: boolean };
}

export const PAGE_BYTES = 65536;
export const NUMBER_BYTES = 8;
export const PAIR_BYTES = 16;

export const get = (local: number): Code => ["local.get", local];
export const set = (local: number, value: Code): Code => ["local.set", local, value];
export const integer = (value: number): Code => ["i32.const", value];
export const advance = (local: number, step: number): Code => set(local, ["i32.add", get(local), integer(step)]);
export const add = (x: Code, y: Code): Code => ["f64x2.add", x, y];
export const sub = (x: Code, y: Code): Code => ["f64x2.sub", x, y];
export const mul = (x: Code, y: Code): Code => ["f64x2.mul", x, y];
export const lane = (pair: Code, which: number): Code => ["f64x2.extract_lane", which, pair];
export const laneSum = (local: number): Code => ["f64.add", lane(get(local), 0), lane(get(local), 1)];

/** Runs the body, then again while `local` is below `end`. */
export const repeatUntil = (local: number, end: Code, body: readonly Code[]): Code => [
  "loop",
  ...body,
  ["br_if", 0, ["i32.lt_u", get(local), end]],
];

/** Hands out a function's locals. */
export class Locals {
  readonly types: LocalType[] = [];
  readonly params: readonly LocalType[];

  constructor(...params: LocalType[]) {
    this.params = params;
  }

  take(type: LocalType): number {
    return this.params.length + this.types.push(type) - 1;
  }

  /** Appends the evaluation of a pair to `code`, and returns the way to read it. */
  keep(code: Code[], pair: Code): Code {
    const local = this.take("v128");
    code.push(set(local, pair));
    return get(local);
  }

  define(name: string, body: readonly Code[]): WasmFunction {
    return { name, params: this.params, locals: this.types, body };
  }
}
