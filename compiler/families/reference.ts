// The built-in families as a Markdown table, made from their definitions.
import { printExpression } from "../../grammar/print.ts";
import type { FamilyParameterSpec, FamilySpec } from "../../grammar/spec.ts";
import { BRMS_NAMES, BUILT_IN_FAMILIES, familyNamed } from "./catalogue.ts";
import { rescaledText } from "./links.ts";
import { transformOf } from "./range.ts";

function parameterText(parameter: FamilyParameterSpec): string {
  const { name, prior, isThresholds } = parameter;
  const { link, bounds } = transformOf(parameter);
  const linked = link === "identity" ? name.value : `${link}(${rescaledText(name.value, bounds)})`;
  const shown = isThresholds ? `thresholds with the link \`${parameter.link.value}\`` : `\`${linked}\``;
  return prior ? `${shown}, \`${printExpression(prior)}\`` : shown;
}

export function familyTable(): string[] {
  const rows = [...BUILT_IN_FAMILIES.keys()].map((name) => {
    const { description, support, parameters, data } = familyNamed(name) as FamilySpec;
    const spellings = [name, ...[...BRMS_NAMES].flatMap(([other, meant]) => (meant === name ? [other] : []))];
    return [
      spellings.map((spelling) => `\`${spelling}\``).join(", "),
      description,
      [support, ...data.map((argument) => `\`${argument.name.value}\``)].join(", with "),
      parameters.map(parameterText).join("; "),
    ];
  });
  const headings = ["Family", "For", "Support", "Parameters, with default links and priors"];
  return [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}
