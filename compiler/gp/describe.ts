// A process as equations, in the symbols of the parameter table.
import type { Equation, Piece } from "../model/describe.ts";
import { isStationary, STATIONARY } from "./kernels.ts";
import type { GpFactor, GpTerm } from "./process.ts";

const plain = (text: string): Piece => ({ text, role: "plain" });

function symbol(name: string): Piece {
  const split = name.indexOf("_");
  return { text: name.slice(0, split), role: "symbol", subscript: name.slice(split + 1) };
}

/** `functions` is the size of the basis, if there is one. */
export function gpEquations(term: GpTerm, functions?: number): { summand: Piece[]; model: Equation[] } {
  const summand: Piece[] = [{ text: term.label, role: "data" }];
  const nameOf = ({ kernel, inputs }: GpFactor): Piece => {
    const read =
      inputs.length === term.inputs.length ? "" : `(${inputs.map((at) => term.inputs[at].label).join(", ")})`;
    return { text: `${isStationary(kernel) ? kernel : "x·x′"}${read}`, role: "word" };
  };
  const products = term.products.flatMap(({ amplitude, factors }, at) => {
    const parts = [...(amplitude ? [symbol(amplitude.name)] : []), ...factors.map((own) => nameOf(term.factors[own]))];
    return parts.flatMap((part, which) => (which > 0 ? [plain("·"), part] : at > 0 ? [plain(" + "), part] : [part]));
  });
  const kernels = term.factors.flatMap((factor): Equation[] => {
    if (!isStationary(factor.kernel)) return [];
    const stem = factor.relevances[0].name.slice(0, -term.inputs[factor.inputs[0]].label.length);
    const distance = [
      plain(", r² = Σ "),
      symbol(`${stem}d`),
      plain("·Δ"),
      { ...plain(""), subscript: "d" },
      plain("²"),
    ];
    const right = [plain(STATIONARY[factor.kernel].text), ...distance];
    return [{ left: [nameOf(factor)], relation: "=", right, note: "Δ is the gap between two rows in input d" }];
  });
  const how = functions === undefined ? "exact" : `approximated by ${functions} basis functions`;
  const process: Equation = {
    left: summand,
    relation: "~",
    right: [{ text: "gaussian_process", role: "word" }, plain("(0, "), ...products, plain(")")],
    note: `${how}, on ${term.inputs.length} standardised ${term.inputs.length === 1 ? "input" : "inputs"} x`,
  };
  return { summand, model: [process, ...kernels] };
}
