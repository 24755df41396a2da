// Writes the binary format. An assembler library takes a tenth of a whole fit for this, so tests use one as a check.
import { type Code, type LocalType, OPCODES, type WasmFunction, type WasmModule } from "./code.ts";

const TYPE_CODES: Record<LocalType, number> = { i32: 0x7f, f64: 0x7c, v128: 0x7b };
const SECTIONS = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const EMPTY_BLOCK = 0x40;
const END = 0x0b;

function unsigned(bytes: number[], value: number): number[] {
  let rest = value;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
  return bytes;
}

function signed(bytes: number[], value: number): void {
  let rest = value | 0;
  for (; rest > 0x3f || rest < -0x40; rest >>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest & 0x7f);
}

function instruction(bytes: number[], code: Code): void {
  const opcode = OPCODES[code[0]][0];
  const immediates = OPCODES[code[0]][1];
  if (immediates === "block") {
    const firstInBody = code[0] === "if" ? 2 : 1;
    if (code[0] === "if") instruction(bytes, code[1] as Code);
    bytes.push(opcode, EMPTY_BLOCK);
    for (let at = firstInBody; at < code.length; at++) instruction(bytes, code[at] as Code);
    bytes.push(END);
    return;
  }
  for (let at = 1; at < code.length; at++) if (typeof code[at] !== "number") instruction(bytes, code[at] as Code);
  if (opcode > 0xff) {
    bytes.push(opcode >> 8);
    unsigned(bytes, opcode & 0xff);
  } else bytes.push(opcode);
  // The alignment is only a hint, and we promise none.
  if (immediates === "memory" || immediates === "memoryLane") bytes.push(0);
  if (immediates === "signed") signed(bytes, code[1] as number);
  else if (immediates !== "none") unsigned(bytes, code[1] as number);
  if (immediates === "memoryLane") bytes.push(code[2] as number);
}

const sized = (bytes: number[]): number[] => unsigned([], bytes.length).concat(bytes);
const list = (items: number[][]): number[] => unsigned([], items.length).concat(...items);
const text = (name: string): number[] => sized([...new TextEncoder().encode(name)]);
const types = (names: readonly LocalType[]): number[] => sized(names.map((name) => TYPE_CODES[name]));
const section = (name: keyof typeof SECTIONS, items: number[][]): number[] =>
  [SECTIONS[name]].concat(sized(list(items)));

function functionBody({ locals, body }: WasmFunction): number[] {
  const bytes = unsigned([], locals.length);
  for (const type of locals) bytes.push(1, TYPE_CODES[type]);
  for (const code of body) instruction(bytes, code);
  bytes.push(END);
  return sized(bytes);
}

export function encode({ functions, memory }: WasmModule): Uint8Array<ArrayBuffer> {
  const limits = unsigned(unsigned([memory.isShared ? 3 : 1], memory.pages), memory.mostPages);
  const signatures = functions.map(({ params, result }) => [0x60, ...types(params), ...types(result ? [result] : [])]);
  const exported = functions.flatMap(({ name, isExported }, at) =>
    isExported ? [unsigned([...text(name), 0], at)] : [],
  );
  return Uint8Array.from(
    HEADER.concat(
      section("type", signatures),
      section("import", [[...text("env"), ...text("memory"), 2, ...limits]]),
      section(
        "function",
        functions.map((_, at) => unsigned([], at)),
      ),
      section("export", exported),
      section("code", functions.map(functionBody)),
    ),
  );
}
