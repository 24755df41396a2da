// The spec's `panel:`, which says what a row's unit, time and place are.
import { InputError, refuse } from "../../core/problem.ts";
import type { Expression } from "../ast.ts";
import { parseKeys } from "../parse.ts";
import type { Field } from "../yaml-file.ts";

export interface PanelDefinition {
  readonly unit: string;
  readonly time: string;
  readonly lat?: string;
  readonly lon?: string;
}

/** A column's name, which needs no backticks here, or else an expression such as `date(year, month)`. */
export interface PanelColumn {
  readonly text: string;
  readonly expression: Expression;
}

export interface PanelSpec {
  readonly unit: PanelColumn;
  readonly time: PanelColumn;
  readonly lat?: PanelColumn;
  readonly lon?: PanelColumn;
}

function toColumn(field: Field): PanelColumn {
  const text = field.text.value.trim();
  try {
    return { text, expression: parseKeys(field.excerpt) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { text, expression: { kind: "name", name: text, span: field.span } };
  }
}

export function readPanel(panel: Field | undefined): PanelSpec | undefined {
  if (!panel?.value) return undefined;
  const [lat, lon] = [panel.get("lat"), panel.get("lon")];
  if (Boolean(lat) !== Boolean(lon)) {
    refuse((lat ?? lon)?.key.span, "A place needs both lat and lon.", `Add ${lat ? "lon" : "lat"}, or remove this.`);
  }
  return {
    unit: toColumn(panel.required("unit")),
    time: toColumn(panel.required("time")),
    lat: lat && toColumn(lat),
    lon: lon && toColumn(lon),
  };
}
