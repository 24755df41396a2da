// Finds a fit's draws and summaries by parameter name.
import type { Draws } from "./fit.ts";

/** A look-up from a name to that parameter's draws, chain after chain. The draws are not copied. */
export function drawsByName(draws: Draws): (name: string) => Float64Array {
  const positions = new Map(draws.names.map((name, position) => [name, position]));
  const count = draws.chains * draws.perChain;
  return (name) => {
    const position = positions.get(name);
    if (position === undefined) throw new Error(`The fit has no draws of ${name}.`);
    return draws.values.subarray(position * count, (position + 1) * count);
  };
}

export function summaryOf<T>(fit: { readonly summaries: ReadonlyMap<string, T> }, name: string): T {
  const summary = fit.summaries.get(name);
  if (!summary) throw new Error(`The fit has no summary of ${name}.`);
  return summary;
}
