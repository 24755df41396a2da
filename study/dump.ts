// Each stage of the compiler as text.
import { compile } from "../compiler/compile.ts";
import { compileSingle } from "../compiler/compile-single.ts";
import { covarianceOf } from "../compiler/gp/covariance.ts";
import { tileKernels } from "../compiler/gp/tile-kernels.ts";
import { printProgram } from "../compiler/graph/print.ts";
import { printKernels } from "../compiler/kernel/print.ts";
import type { Model } from "../compiler/model/model.ts";
import { emitWasm } from "../compiler/wasm/emit.ts";
import { printModule } from "../compiler/wasm/print.ts";
import { printWgsl } from "../compiler/wgsl/emit.ts";
import { refuse } from "../core/problem.ts";
import { printExpression, printFormula } from "../grammar/print.ts";
import { hasExactGp } from "./check-gp.ts";
import type { CheckedModel } from "./load.ts";

export const STAGES = ["formula", "model", "graph", "simplified", "gradient", "kernels", "wasm", "wgsl"] as const;
export type Stage = (typeof STAGES)[number];

const LONGEST_LIST_SHOWN = 12;

const PRINTERS: Record<Stage, (checked: CheckedModel) => string> = {
  formula: ({ entry }) =>
    printFormula(entry.formula) + (entry.family ? `\nfamily: ${printExpression(entry.family)}` : ""),
  model: ({ model }) => printModel(model),
  graph: ({ model }) => printProgram(compile(model).posterior.density),
  simplified: ({ model }) => printProgram(compile(model).simplified),
  gradient: ({ model }) => printProgram(compile(model).gradient),
  kernels: ({ model }) => printKernels(compile(model).kernels),
  wasm: ({ model }) => printModule(emitWasm(compile(model).kernels, 1).module),
  wgsl: ({ model }) => printWgsl(compileSingle(compile(model))),
};

/** An exact process has no graph of its density: only its covariance is compiled. */
const GP_PRINTERS: Partial<typeof PRINTERS> = {
  formula: PRINTERS.formula,
  model: PRINTERS.model,
  kernels: ({ model }) => printKernels(tileKernels(covarianceOf(model))),
  wasm: ({ model }) => printModule(emitWasm(tileKernels(covarianceOf(model)), 1).module),
};

export function dumpStage(checked: CheckedModel, stage: Stage): string {
  const print =
    (hasExactGp(checked.model) ? GP_PRINTERS : PRINTERS)[stage] ??
    refuse(
      checked.entry.formula.span,
      `An exact Gaussian process has no stage "${stage}".`,
      `Its stages are ${Object.keys(GP_PRINTERS).join(", ")}.`,
    );
  return print(checked);
}

/** JSON, with the family by its name, and what has an entry for each row or level by its length. */
function printModel(model: Model): string {
  const abridge = (_key: string, value: unknown): unknown => {
    if (value instanceof Float64Array || value instanceof Int32Array) return `${value.length} numbers`;
    if (value instanceof Map) return Object.fromEntries(value);
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    const isLong = Array.isArray(value) && value.length > LONGEST_LIST_SHOWN && typeof value[0] === "string";
    return isLong ? [value[0], `${value.length - 2} more`, value.at(-1)] : value;
  };
  const rows = { ...model.rows, dropped: model.rows.dropped.length };
  return JSON.stringify({ ...model, family: model.family.name.value, rows }, abridge, 2);
}
