// The keys `search`, of a model with gp() under `method: ml`, and `drivers`.
import type { Span } from "../../core/problem.ts";
import type { Expression } from "../ast.ts";
import { toExpression } from "../read-family.ts";
import type { Field } from "../yaml-file.ts";
import type { SearchMethod } from "./search-methods.ts";

export interface SearchDefinition {
  readonly method?: SearchMethod;
  /** How many points are refined by their gradients. */
  readonly starts?: number;
}

export interface SearchSpec extends SearchDefinition {
  readonly span: Span;
}

export interface DriversDefinition {
  /** How many leading inputs get an effect curve. */
  readonly curves?: number;
  readonly totals?: { readonly of?: string; readonly by: string };
}

export interface DriversSpec {
  readonly curves?: number;
  /** Without `of`, the response is added up. */
  readonly totals?: { readonly of?: Expression; readonly by: Expression };
  readonly span: Span;
}

export function readSearch(field: Field | undefined): SearchSpec | undefined {
  return field && { ...(field.value as SearchDefinition | null), span: field.key.span };
}

export function readDrivers(field: Field | undefined): DriversSpec | undefined {
  if (!field) return undefined;
  const totals = field.get("totals");
  return {
    curves: field.get("curves")?.value as number | undefined,
    totals: totals && { of: toExpression(totals.get("of")), by: toExpression(totals.required("by")) as Expression },
    span: field.key.span,
  };
}
