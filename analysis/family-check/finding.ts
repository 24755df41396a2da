// What one test of a family's definition found.
import type { Span } from "../../core/problem.ts";
import type { Check } from "../fit.ts";

export interface FamilyFinding extends Check {
  /** The part of the definition at fault. */
  readonly place?: Span;
}

export const passed = (name: string, finding: string): FamilyFinding => ({ name, severity: "pass", finding });
