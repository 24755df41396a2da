// Sums of coefficients that are reported beside them: the cumulative effect of lags, and the effect between groups.
import { group } from "d3-array";
import type { Context } from "./context.ts";
import type { Slope, Total } from "./model.ts";
import { shapeColumns } from "./shape-columns.ts";
import type { Bundle } from "./shorthands.ts";

/** In an interaction there is one total for each column of the partner. */
export function totalsOf(bundle: Bundle, slopes: readonly Slope[], prefix: string, context: Context): Total[] {
  const { base, members, span: _, ...summed } = bundle;
  const keys = new Set(members.map(({ key }) => key));
  const found = slopes.flatMap(({ term, coefficient }) => {
    const parts = context.parts.get(term) ?? [];
    const own = parts.filter(({ variable }) => keys.has(variable.key));
    return own.length === 1
      ? { name: coefficient.name, own: own[0], others: parts.filter((part) => part !== own[0]) }
      : [];
  });
  if (found.length === 0) return [];
  // The fit has learned the shape by now, so no values are needed.
  const labels = (base.shape ? shapeColumns(base, base.shape, new Float64Array(0), context.frame) : [base]).map(
    ({ label }) => (bundle.kind === "lags" ? `cumulative(${label})` : `between(${label}, by = ${bundle.by})`),
  );
  const byLabel = group(found, ({ own, others }) =>
    [labels[own.position], ...others.map(({ label }) => label).sort()].join(":"),
  );
  return [...byLabel]
    .filter(([, summands]) => summands.length === members.length)
    .map(([label, summands]) => ({
      name: `b_${prefix}${label}`,
      ...summed,
      input: base.label,
      of: summands.map(({ name }) => name),
    }));
}
