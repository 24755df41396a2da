// WebAssembly from random graphs: its values, and its bytes against an independent assembler.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compile as assemble } from "watr";
import { emitWasm } from "../../../compiler/wasm/emit.ts";
import { encode } from "../../../compiler/wasm/encode.ts";
import { printModule } from "../../../compiler/wasm/print.ts";
import { runOnCpu } from "../back-ends.ts";
import { expectValues, kernelsOf, randomGraph, recipes, runs } from "../graph/random-graphs.ts";

test("the module keeps every value of a random graph", () => {
  fc.assert(
    fc.property(recipes, (recipe) => {
      const graph = randomGraph(recipe);
      expectValues(runOnCpu(kernelsOf(graph), "values", graph.vectors), graph, "double");
    }),
    runs(150),
  );
});

/** Reads the binary format from the front. */
class Reader {
  rest: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.rest = bytes;
  }

  take(length: number): Uint8Array {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }

  unsigned(): number {
    const [byte] = this.take(1);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.unsigned();
  }

  list<T>(entry: () => T): T[] {
    return Array.from({ length: this.unsigned() }, entry);
  }

  sized(): Reader {
    return new Reader(this.take(this.unsigned()));
  }
}

const SECTIONS = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

/** A module apart from two choices that an assembler is free to make: merging equal signatures, and runs of locals. */
function contentsOf(bytes: Uint8Array) {
  const file = new Reader(bytes);
  const header = hex(file.take(8));
  const sections = new Map<number, Reader>();
  while (file.rest.length > 0) sections.set(file.unsigned(), file.sized());
  const [types, imports, functions, exports, code] = Object.values(SECTIONS).map((id) => sections.get(id));
  const signatures = types.list(() => [types.take(1), types.sized().rest, types.sized().rest].map(hex));
  return {
    header,
    imports: hex(imports.rest),
    exports: hex(exports.rest),
    signatures: functions.list(() => signatures[functions.unsigned()]),
    bodies: code
      .list(() => code.sized())
      .map((body) => ({
        locals: body.list(() => Array(body.unsigned()).fill(hex(body.take(1)))).flat(),
        instructions: hex(body.rest),
      })),
  };
}

test("the encoder writes what watr assembles from the printed module", () => {
  fc.assert(
    fc.property(recipes, (recipe) => {
      const { module } = emitWasm(kernelsOf(randomGraph(recipe)), 2);
      expect(contentsOf(encode(module))).toEqual(contentsOf(assemble(printModule(module))));
    }),
    runs(15),
  );
});
