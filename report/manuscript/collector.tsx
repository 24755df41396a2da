// Gathers the page's tables and figures while it renders, so that a manuscript gets exactly what the page shows.
import { type ComponentChildren, createContext, type JSX } from "preact";

export type Cell = string | number | undefined;

export interface ExportedTable {
  readonly caption: string;
  readonly headings: readonly string[];
  readonly isText: readonly boolean[];
  /** As shown. A cell's second line, such as an interval under its estimate, follows a line break. */
  readonly groups: readonly { readonly heading?: string; readonly rows: readonly (readonly string[])[] }[];
  /** The headings, then the rows, with numbers as numbers. */
  readonly cells: readonly (readonly Cell[])[];
}

export interface ExportedFigure {
  readonly caption: string;
  readonly svg: string;
}

const LONGEST_NAME = 50;

export class Collector {
  readonly tables = new Map<string, ExportedTable>();
  readonly figures = new Map<string, ExportedFigure>();
}

/** A file name from the section alone, so that it survives changes elsewhere in the spec. */
export function freeName(section: string, taken: ReadonlyMap<string, unknown>): string {
  const words = section.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const stem = [...words.join("-")].slice(0, LONGEST_NAME).join("");
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

export const Exports = createContext<{ readonly collector: Collector; readonly section: string } | undefined>(
  undefined,
);

/** Names the files of the tables and figures inside it. */
export function Exported({ as, children }: { as: string; children: ComponentChildren }): JSX.Element {
  return (
    <Exports.Consumer>
      {(outer) => <Exports.Provider value={outer && { ...outer, section: as }}>{children}</Exports.Provider>}
    </Exports.Consumer>
  );
}
