// Maps the characters of a YAML scalar's value back to where they stand in the file.
import { parse, type Scalar } from "yaml";
import type { Span } from "../core/problem.ts";
import { type Excerpt, textOf } from "./excerpt.ts";

const DOUBLE_QUOTED = /\\(?:x.{2}|u.{4}|U.{8}|\S)|\\\s|\S/g;
const SINGLE_QUOTED = /''|\S/g;
const UNQUOTED = /\S/g;

/**
 * Folding and indentation change only white space, so the nth visible character of the value is the nth visible
 * character or escape of the file. `span` covers the scalar with its quotes or its block header.
 */
export function scalarExcerpt(scalar: Scalar, span: Span): Excerpt {
  // `source` is the text before YAML gave it a type: "1.50" and not 1.5.
  const text = scalar.source ?? "";
  const written = visibleCharacters(scalar, span);
  const spans = new Map<number, Span>();
  for (const { index } of text.matchAll(UNQUOTED)) spans.set(index, written[spans.size]);
  return {
    text,
    spanOf: (start, end) => ({
      source: span.source,
      start: spans.get(start)?.start ?? span.start,
      end: spans.get(end - 1)?.end ?? span.end,
    }),
  };
}

function visibleCharacters({ type }: Scalar, span: Span): Span[] {
  const raw = textOf(span);
  const isBlock = type === "BLOCK_FOLDED" || type === "BLOCK_LITERAL";
  const opening = isBlock ? raw.search(/[\r\n]|$/) : Number(type !== "PLAIN");
  const pattern = type === "QUOTE_DOUBLE" ? DOUBLE_QUOTED : type === "QUOTE_SINGLE" ? SINGLE_QUOTED : UNQUOTED;
  return [...raw.slice(opening).matchAll(pattern)].flatMap(({ 0: piece, index }) => {
    const start = span.start + opening + index;
    const count = piece.length > 1 && piece !== "''" ? visibleLength(piece) : 1;
    return Array<Span>(count).fill({ source: span.source, start, end: start + piece.length });
  });
}

/** An escape may stand for white space, for one character or for a surrogate pair. */
const visibleLength = (sequence: string): number =>
  /\s/.test(sequence) ? 0 : (parse(`"${sequence}"`) as string).trim().length;
