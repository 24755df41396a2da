// A module in WebAssembly's text format, for `check --dump`.
import { type Code, OPCODES, type WasmFunction, type WasmModule } from "./code.ts";

function printCode(code: Code, indent: string, functions: readonly WasmFunction[]): string {
  const [op, ...rest] = code;
  const immediates = OPCODES[op][1];
  const inner = `${indent}  `;
  const parts = rest.map((part, at) => {
    if (typeof part !== "number") return printCode(part, inner, functions);
    if (op === "call") return `$${functions[part].name}`;
    return at === 0 && immediates.startsWith("memory") ? `offset=${part} align=1` : String(part);
  });
  if (op === "if") return `(if ${parts[0]} (then\n${inner}${parts.slice(1).join(`\n${inner}`)}))`;
  return `(${[op, ...parts].join(op === "loop" ? `\n${inner}` : " ")})`;
}

export function printModule({ functions, memory }: WasmModule): string {
  const lines = functions.flatMap(({ name, isExported, params, result, locals, body }) => [
    `  (func $${name}${isExported ? ` (export "${name}")` : ""} (param ${params.join(" ")})${result ? ` (result ${result})` : ""}`,
    `    (local ${locals.join(" ")})`,
    ...body.map((code) => `    ${printCode(code, "    ", functions)}`),
    "  )",
  ]);
  const limits = `${memory.pages} ${memory.mostPages}${memory.isShared ? " shared" : ""}`;
  return ["(module", `  (import "env" "memory" (memory ${limits}))`, ...lines, ")"].join("\n");
}
