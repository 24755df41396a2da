// A text to parse, with the way back from its offsets to the source that the user wrote.
import type { Span } from "../core/problem.ts";

/** `text` differs from the source where YAML has folded lines or resolved escapes. */
export interface Excerpt {
  readonly text: string;
  spanOf(start: number, end: number): Span;
}

export function toExcerpt(input: Excerpt | Span | string): Excerpt {
  if (typeof input === "string") {
    return toExcerpt({ source: { name: "expression", text: input }, start: 0, end: input.length });
  }
  if ("spanOf" in input) return input;
  return {
    text: input.source.text.slice(input.start, input.end),
    spanOf: (start, end) => ({ source: input.source, start: input.start + start, end: input.start + end }),
  };
}

export const spanning = (first: Span, last: Span): Span => ({
  source: first.source,
  start: first.start,
  end: last.end,
});

export const textOf = (span: Span): string => span.source.text.slice(span.start, span.end);
