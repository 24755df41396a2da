// The spec's `map:` section: the borders on which to draw each region's effects.
import { toPath } from "../read-path.ts";
import type { Located } from "../spec.ts";
import type { Field } from "../yaml-file.ts";

export interface MapDefinition {
  readonly file: string;
  readonly name?: string;
  readonly by?: string;
  readonly rename?: Readonly<Record<string, string>>;
}

export interface MapSpec {
  readonly file: Located<string>;
  /** The property of a feature that holds its name. */
  readonly name?: Located<string>;
  /** The grouping whose levels those names are. */
  readonly by?: Located<string>;
  /** From a name in the map to the level that it stands for. */
  readonly rename: readonly { readonly from: Located<string>; readonly to: Located<string> }[];
}

/** The section is a path, or a set of keys. */
export function toMap(section: Field | undefined): MapSpec | undefined {
  if (!section || section.value === null) return undefined;
  if (typeof section.value === "string") return { file: toPath(section), rename: [] };
  const rename = (section.get("rename")?.entries ?? []).map(({ key, text }) => ({ from: key, to: text }));
  return {
    file: toPath(section.required("file")),
    name: section.get("name")?.text,
    by: section.get("by")?.text,
    rename,
  };
}
