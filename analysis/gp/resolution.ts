// Whether a basis had enough functions for the length scales that the data asked for.
import type { Model } from "../../compiler/model/model.ts";
import type { Check, Summary } from "../fit.ts";

export function checkResolution({ predictors }: Model, summaries: ReadonlyMap<string, Summary>): Check[] {
  const bases = predictors.flatMap((predictor) => predictor.bases.flatMap(({ gp }) => gp ?? []));
  return bases.map(({ term, spectrum: { resolved, k } }): Check => {
    const name = "Basis";
    const rough = [...resolved].filter(([parameter, most]) => (summaries.get(parameter)?.median ?? 0) > most);
    if (rough.length === 0) {
      return { name, severity: "pass", finding: `The basis of ${term.label} resolves its length scales.` };
    }
    return {
      name,
      severity: "warning",
      finding: `${term.label} varies faster than its basis can follow (${rough.map(([parameter]) => parameter).join(", ")}), so fine detail is smoothed away.`,
      advice: `Use more basis functions, as in \`gp(…, k = ${Math.ceil(1.5 * k)})\`.`,
    };
  });
}
