// Reads a path that a spec gives.
import { refuse } from "../core/problem.ts";
import { textOf } from "./excerpt.ts";
import type { Located } from "./spec.ts";
import { refuseBackslash } from "./yaml-errors.ts";
import type { Field } from "./yaml-file.ts";

export function toPath(field: Field): Located<string> {
  const { span } = field;
  const value = field.text.value.trim();
  if (value === "") refuse(span, `"${field.key.value}" is empty.`, "Give the path of a file, relative to the spec.");
  if (/\p{Cc}/u.test(value)) {
    // "C:\new\table.csv" is valid YAML, with a line break and a tab in it.
    if (textOf(span).startsWith('"')) refuseBackslash(span);
    refuse(span, "This path holds a line break or a control character.", "Write the path on one line.");
  }
  return { value, span };
}
