// The report, with its tables, figures and methods as files for a manuscript.
import type { Study } from "../analysis/fit.ts";
import { Collector } from "../report/manuscript/collector.tsx";
import { latexTable, latexText } from "../report/manuscript/latex.ts";
import { methodsOf } from "../report/methods/study.ts";
import { renderReport } from "../report/render.tsx";
import { toCsv } from "./csv.ts";
import { MANUSCRIPT_FOLDER, REPORT_FILE } from "./output-folder.ts";

/** Each file's text, by its path in the output folder. */
export function reportFiles(study: Study): Map<string, string> {
  const collector = new Collector();
  const page = renderReport(study, collector);
  const methods = methodsOf(study);
  const captions = [...collector.figures].map(([name, { caption }]) => `figure-${name}.svg\n${caption}`);
  const paragraphs = (texts: readonly string[]): string => `${texts.join("\n\n")}\n`;
  const files: [string, string][] = [
    ["methods.txt", paragraphs(methods)],
    ["methods.tex", paragraphs(methods.map(latexText))],
    ["captions.txt", paragraphs(captions)],
  ];
  for (const [name, table] of collector.tables) {
    files.push([`table-${name}.csv`, toCsv(table.cells)], [`table-${name}.tex`, latexTable(name, table)]);
  }
  for (const [name, { svg }] of collector.figures) files.push([`figure-${name}.svg`, svg]);
  return new Map([
    ...files.map(([file, text]) => [`${MANUSCRIPT_FOLDER}/${file}`, text] as const),
    [REPORT_FILE, page],
  ]);
}
