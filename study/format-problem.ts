// A user's mistake as text: the file, line and column, the marked text, and the fix.
import type { Problem, Span } from "../core/problem.ts";
import { printable } from "./printable.ts";

const LINES_ABOVE = 2;
const WIDEST_LINE = 110;
const SHOWN_BEFORE_MARK = 50;
const LONGEST_SENTENCE = 1000;

/** Plain text that is safe for a terminal. */
export async function formatProblem({ message, fix, place }: Problem): Promise<string> {
  const error = `error: ${sentence(message)}`;
  const advice = `fix: ${sentence(fix)}`;
  if (place === undefined) return `${error}\n${advice}`;
  if ("file" in place) {
    return `${printable(place.within ? `${place.file}, ${place.within}` : place.file)}: ${error}\n${advice}`;
  }
  const { line, column, shown } = locate(place);
  const frame = await drawFrame(shown, line, column, place.end - place.start);
  return `${printable(place.source.name)}:${line}:${column + 1}: ${error}\n\n${frame}\n\n${advice}`;
}

/** A message may quote a cell of any length. */
function sentence(text: string): string {
  const half = LONGEST_SENTENCE / 2;
  return printable(text.length > LONGEST_SENTENCE ? `${text.slice(0, half)}…${text.slice(-half)}` : text);
}

/** `line` counts from 1 and `column` from 0. `shown` ends with the span's first line. A huge table is never split. */
function locate({ source: { text }, start }: Span): { line: number; column: number; shown: string[] } {
  const lineEnd = /\r\n?|\n/g;
  const starts = [0];
  let line = 1;
  let found = lineEnd.test(text);
  for (; found && lineEnd.lastIndex <= start; found = lineEnd.test(text)) {
    starts[line++ % (LINES_ABOVE + 1)] = lineEnd.lastIndex;
  }
  const shown = text.slice(Math.min(...starts), found ? lineEnd.lastIndex : undefined).split(lineEnd);
  return { line, column: start - Math.max(...starts), shown: shown.slice(0, starts.length) };
}

async function drawFrame(lines: readonly string[], line: number, column: number, length: number): Promise<string> {
  const { codeFrameColumns } = await import("@babel/code-frame");
  const marked = lines[lines.length - 1];
  const markEnd = Math.min(column + length, marked.length);
  const from = markEnd < WIDEST_LINE ? 0 : Math.max(0, column - SHOWN_BEFORE_MARK);
  const to = from + WIDEST_LINE;
  const clipped = lines.map((text) => {
    const visible = text.slice(from, to) + (text.length > to ? "…" : "");
    return printable(from > 0 ? `…${visible.slice(1)}` : visible);
  });
  const at = (offset: number) => ({ line, column: Math.max(column, Math.min(offset, to)) - from + 1 });
  // A variable, because the package's published types lack `startLine`.
  const options = { linesAbove: LINES_ABOVE, startLine: line - lines.length + 1 };
  return codeFrameColumns(clipped.join("\n"), { start: at(column), end: at(markEnd) }, options);
}
