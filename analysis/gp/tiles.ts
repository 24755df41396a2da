// A WebAssembly memory of tiles, with one covariance's kernels and the matrix product. Places count numbers, not bytes.
import type { Covariance } from "../../compiler/gp/covariance.ts";
import { tileKernels } from "../../compiler/gp/tile-kernels.ts";
import type { Buffer } from "../../compiler/kernel/kernel.ts";
import { NUMBER_BYTES, PAGE_BYTES } from "../../compiler/wasm/code.ts";
import { emitWasm, PREPARE } from "../../compiler/wasm/emit.ts";
import { encode } from "../../compiler/wasm/encode.ts";
import { alignTo } from "../../compiler/wasm/layout.ts";
import {
  SIDE,
  TILE_SIZE,
  type TileProduct,
  type TileRoutines,
  tileRoutines,
} from "../../compiler/wasm/tile-routines.ts";

const MOST_PAGES = 2 ** 15;
/** Two panels of this many columns stay in the fastest cache while a tile is worked out. */
const DEPTH_AT_ONCE = 64;

function compile(covariance: Covariance) {
  const kernels = tileKernels(covariance);
  const wasm = emitWasm(kernels, 1);
  const functions = [...wasm.module.functions, ...tileRoutines()];
  const memory = { pages: wasm.module.memory.pages, mostPages: MOST_PAGES, isShared: false };
  return { kernels, wasm, module: new WebAssembly.Module(encode({ functions, memory })) };
}

/** The splits of a study share one module, which V8 then optimises once. */
const compiledByForm = new Map<string, ReturnType<typeof compile>>();

export class Tiles {
  /** The whole memory. `take` replaces it. */
  numbers: Float64Array;
  /** The places of the vectors and results of `tileKernels`. */
  readonly places: Readonly<Record<"statistics" | "amplitudes" | "weights" | "values" | "slopes", number>>;
  readonly runValues: () => void;
  readonly runSlopes: () => void;
  readonly zeros: number;
  readonly identity: number;
  private readonly memory: WebAssembly.Memory;
  private readonly routines: TileRoutines;
  private end: number;

  constructor(covariance: Covariance) {
    const form = JSON.stringify([covariance.factors.map(({ kernel }) => kernel), covariance.products]);
    const compiled = compiledByForm.get(form) ?? compile(covariance);
    compiledByForm.set(form, compiled);
    const { kernels, wasm, module } = compiled;
    this.memory = new WebAssembly.Memory({ initial: wasm.module.memory.pages, maximum: MOST_PAGES });
    const bytes = new Uint8Array(this.memory.buffer);
    for (const { address, values } of wasm.segments) bytes.set(new Uint8Array(values.buffer), address);
    this.numbers = new Float64Array(this.memory.buffer);
    this.end = this.numbers.length;

    const { exports } = new WebAssembly.Instance(module, { env: { memory: this.memory } });
    const [space] = wasm.spaces;
    const runner = (program: string): (() => void) => {
      // A loop as short as a tile is never cut into parts, so a program is one step.
      const step = exports[wasm.steps.get(program)?.[0].name as string] as (...args: number[]) => void;
      return () => step(space, space, 0);
    };
    runner(PREPARE)();
    this.runValues = runner("values");
    this.runSlopes = runner("slopes");
    this.routines = { ...exports } as unknown as TileRoutines;
    const buffers: [string, Buffer][] = [
      ...kernels.vectors,
      ...kernels.programs.map(({ name, result }): [string, Buffer] => [name, result]),
    ];
    const places = buffers.map(([name, { offset }]) => [name, space / NUMBER_BYTES + offset]);
    this.places = Object.fromEntries(places);
    this.zeros = this.take(TILE_SIZE);
    this.identity = this.take(TILE_SIZE);
    for (let at = 0; at < TILE_SIZE; at += SIDE + 1) this.numbers[this.identity + at] = 1;
  }

  /** The place of `count` new zeros. */
  take(count: number): number {
    const place = this.end;
    this.end += alignTo(count, SIDE);
    const missingPages = Math.ceil(((this.end - this.numbers.length) * NUMBER_BYTES) / PAGE_BYTES);
    if (missingPages > 0) {
      this.memory.grow(missingPages);
      this.numbers = new Float64Array(this.memory.buffer);
    }
    return place;
  }

  copy(to: number, from: number): void {
    this.routines.copyTile(to << 3, from << 3);
  }

  /** Replaces a tile's lower triangle by its Cholesky factor. */
  factorise(tile: number): void {
    this.routines.factoriseTile(tile << 3);
  }

  /** Writes the inverse of a tile's lower triangle. */
  invert(to: number, triangle: number): void {
    this.copy(to, this.identity);
    this.routines.divideTile(to << 3, triangle << 3);
  }

  /** Adds the sums along a tile's rows and along its columns to the vectors at these places. */
  addMargins(rows: number, columns: number, tile: number): void {
    this.routines.addMargins(rows << 3, columns << 3, tile << 3);
  }

  /** to = from + a × bᵀ, where the panels a and b are `depth` columns long. */
  add(to: number, from: number, a: number, b: number, depth: number): void {
    this.multiply(this.routines.addProduct, to, from, a, b, depth);
  }

  /** to = from − a × bᵀ */
  subtract(to: number, from: number, a: number, b: number, depth: number): void {
    this.multiply(this.routines.subtractProduct, to, from, a, b, depth);
  }

  private multiply(routine: TileProduct, to: number, from: number, a: number, b: number, depth: number): void {
    if (depth === 0) this.copy(to, from);
    for (let done = 0; done < depth; done += DEPTH_AT_ONCE) {
      const skip = done * SIDE;
      const length = Math.min(DEPTH_AT_ONCE, depth - done);
      routine(to << 3, (done === 0 ? from : to) << 3, (a + skip) << 3, (b + skip) << 3, length);
    }
  }
}
