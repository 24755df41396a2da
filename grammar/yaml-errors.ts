// Explains YAML's errors and traps in a spec's terms, with the quoted form as the fix where there is one.
import type { Scalar, YAMLError } from "yaml";
import { refuse, type Source, type Span } from "../core/problem.ts";
import { textOf } from "./excerpt.ts";

const SPLIT = "Inside braces, YAML splits this value at its comma.";

function quoted(text: string): string {
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

function refuseUnquoted(value: Span, message: string): never {
  refuse(value, message, `Put it in quotes: ${quoted(textOf(value))}`);
}

/** The value that its writer meant to start here: up to the end of the line, or of its entry when in braces. */
function intendedValue(source: Source, start: number, inBraces: boolean): Span {
  const line = source.text.slice(start).split(/\s#|[\r\n]/, 1)[0];
  let depth = 0;
  let length = line.length;
  for (const { 0: piece, index } of inBraces ? line.matchAll(/`[^`]*`|"[^"]*"|[(),}]/g) : []) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "}" || (piece === "," && depth <= 0)) {
      length = index;
      break;
    }
  }
  return { source, start, end: start + line.slice(0, length).trimEnd().length };
}

const isBalanced = (text: string): boolean => text.split("(").length === text.split(")").length;

/** `{b: normal(0, 1)}` is valid YAML, with the two keys `b` and `1)`. */
export function checkNotSplit(value: Scalar, span: Span): void {
  const thousands = /^\d{1,3}(,\d{3})+(?=\s*[,}])/.exec(span.source.text.slice(span.start))?.[0];
  if (thousands) {
    refuse({ ...span, end: span.start + thousands.length }, SPLIT, `Write ${thousands.replaceAll(",", "")}.`);
  }
  if (value.type !== "PLAIN" || isBalanced(textOf(span))) return;
  const intended = intendedValue(span.source, span.start, true);
  if (intended.end > span.end && isBalanced(textOf(intended))) {
    refuseUnquoted(intended, SPLIT);
  }
}

/** YAML reports an open quote where it gave up looking, which may be many lines on. */
export function checkQuoteClosed({ type }: Scalar, span: Span): void {
  const typed = textOf(span);
  if (!type?.startsWith("QUOTE") || typed.slice(1).endsWith(typed[0])) return;
  refuse(
    intendedValue(span.source, span.start, false),
    `This ${typed[0]} is never closed.`,
    `Add the closing ${typed[0]}.`,
  );
}

/** Text copied from a web page has spaces that YAML takes for letters, and then it misreads the whole layout. */
export function checkLayoutSpaces(source: Source): void {
  const match = /^ *(?:[\w.-]+:|(?=.[^\S\r\n]{0,80}[\w.-]{1,80}:\s))[\u00a0\u2000-\u200a\u202f\u3000]/m.exec(
    source.text,
  );
  if (!match) return;
  const end = match.index + match[0].length;
  refuse({ source, start: end - 1, end }, "This is a no-break or a wide space.", "Replace it with an ordinary space.");
}

/** YAML would take the `!` of `filter: ! x` for a tag, and drop it in silence. */
export function refuseTag(value: Span): never {
  const start = value.source.text.lastIndexOf("!", value.start - 1);
  refuse(
    { source: value.source, start, end: start + 1 },
    'YAML reads a value that starts with "!" as a tag.',
    'Write "not" for a negation, as in not (x > 0). Put any other such value in quotes.',
  );
}

export function refuseYamlError(source: Source, { code, pos: [start, end], message }: YAMLError): never {
  const span = { source, start, end: Math.min(end, source.text.length) };
  const before =
    source.text
      .slice(0, start)
      .split(/[\r\n]/)
      .at(-1) ?? "";
  if (code === "TAB_AS_INDENT") refuse(span, "YAML does not allow tabs as indentation.", "Indent with spaces.");
  if (code === "MULTIPLE_DOCS") {
    refuse({ source, start, end: start + 3 }, "A second YAML document starts here.", "Keep one spec in each file.");
  }
  if (code === "BAD_DQ_ESCAPE") refuseBackslash(span);
  if (code === "NON_STRING_KEY") refuse(span, "A key must be plain text.", "Put it in quotes.");
  if (source.text.startsWith("```", start)) {
    refuse({ source, start, end: start + 3 }, "This is Markdown's fence, not YAML.", "Remove both lines of ```.");
  }
  if (code === "BAD_SCALAR_START" && source.text[start] === "`") refuseBacktick(source, start, before);

  const key = /^\s*[^\s{[#][^:{[]*: +/.exec(before);
  if (key) {
    const value = intendedValue(source, start - before.length + key[0].length, false);
    const typed = textOf(value);
    if (/^[@%*>|]/.test(typed)) refuseUnquoted(value, `In YAML, this value cannot start with "${typed[0]}".`);
    if (code === "UNEXPECTED_TOKEN" && /^["'[]/.test(typed)) {
      refuseUnquoted(value, `YAML takes this value to end at its closing ${typed[0] === "[" ? "bracket" : "quote"}.`);
    }
    if (code === "BLOCK_AS_IMPLICIT_KEY" && /:(\s|$)/.test(typed)) {
      refuseUnquoted(value, "YAML reads the colon in this value as the start of another key.");
    }
    if (code === "BLOCK_AS_IMPLICIT_KEY") {
      refuse(value, "The line after this value is indented as if it continued it.", "Align it with this line's key.");
    }
  }
  if (code === "MULTILINE_IMPLICIT_KEY" || message.startsWith("Implicit map keys")) {
    refuse(
      intendedValue(source, start, false),
      'This line is not of the form "key: value".',
      "Put a colon and a space after the key. A line that continues a value must be indented further than its key.",
    );
  }
  refuse(
    span,
    `This is not valid YAML: ${message[0].toLowerCase()}${message.slice(1)}.`,
    'Write each entry as "key: value", indent entries that belong together alike, and close all quotes and braces.',
  );
}

export function refuseBackslash(span: Span): never {
  refuse(
    span,
    "Inside double quotes, YAML reads a backslash as an escape.",
    "Use single quotes, or forward slashes in a path.",
  );
}

function refuseBacktick(source: Source, start: number, before: string): never {
  const value = intendedValue(source, start, before.includes("{") || /,\s*$/.test(before));
  const key = /^`([^`]*)`(?=\s*:(\s|$))/.exec(textOf(value));
  if (key) {
    refuse(
      { source, start, end: start + key[0].length },
      "In YAML, no key may start with a backtick.",
      `Put it in quotes instead: ${quoted(key[1])}`,
    );
  }
  refuseUnquoted(value, "In YAML, no value may start with a backtick.");
}
