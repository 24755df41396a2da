// The words and signs of formulas and expressions, as Chevrotain tokens.
import { createToken, type IToken, Lexer } from "chevrotain";
import type { Span } from "../core/problem.ts";
import type { Excerpt } from "./excerpt.ts";

const NAME = /(?:[\p{L}_]|\.+[\p{L}_])[\p{L}\p{M}\p{N}_.]*/uy;
const KEYWORDS = ["and", "or", "not"];

// Chevrotain drops the `u` flag from a token's pattern, so names need a matcher of their own.
function matchName(text: string, offset: number): RegExpExecArray | null {
  NAME.lastIndex = offset;
  return NAME.exec(text);
}

/** Whether a name can be written without backticks. */
export const isPlainName = (name: string): boolean => matchName(name, 0)?.[0] === name && !KEYWORDS.includes(name);

export const Infix = createToken({ name: "Infix", pattern: Lexer.NA });
export const Prefix = createToken({ name: "Prefix", pattern: Lexer.NA });
export const Name = createToken({ name: "Name", pattern: Lexer.NA });
export const Numeral = createToken({ name: "Numeral", pattern: /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/ });
export const Text = createToken({ name: "Text", pattern: /"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'/ });
export const Open = createToken({ name: "Open", pattern: "(" });
export const Close = createToken({ name: "Close", pattern: ")" });
export const Comma = createToken({ name: "Comma", pattern: "," });
export const Equals = createToken({ name: "Equals", pattern: "=" });
export const Tilde = createToken({ name: "Tilde", pattern: "~" });
/** Signs of other languages that would otherwise be read as a row of ours. */
export const Foreign = createToken({ name: "Foreign", pattern: /%in%|%[/*]?%|\/\/|[=!]==|<>|~=|=[<>]|::/ });
/** Any other character, so that lexing never fails. */
export const Stray = createToken({ name: "Stray", pattern: /[\ud800-\udbff][\udc00-\udfff]|``|\S/ });
const PlainName = createToken({ name: "PlainName", pattern: matchName, line_breaks: false, categories: Name });

/** In the order in which the lexer tries them. */
export const VOCABULARY = [
  Infix,
  Prefix,
  Name,
  createToken({ name: "Space", pattern: /\s+/, group: Lexer.SKIPPED }),
  Foreign,
  createToken({ name: "Operator", pattern: /\*\*|&&|\|\||[<>=!]=|[*/^%<>&|:]/, categories: Infix }),
  createToken({ name: "Sign", pattern: /[+-]/, categories: [Infix, Prefix] }),
  createToken({ name: "Connective", pattern: /and|or/, longer_alt: PlainName, categories: Infix }),
  createToken({ name: "Not", pattern: /not/, longer_alt: PlainName, categories: Prefix }),
  createToken({ name: "QuotedName", pattern: /`(?:\\[\s\S]|[^`\\])+`/, categories: Name }),
  Numeral,
  PlainName,
  Text,
  Open,
  Close,
  Comma,
  Equals,
  Tilde,
  Stray,
];

export interface Token extends IToken {
  readonly span: Span;
}

let lexer: Lexer | undefined;

export function tokenize(excerpt: Excerpt): Token[] {
  // Safe mode skips an analysis of the patterns that costs more at start-up than it saves on texts this short.
  lexer ??= new Lexer(VOCABULARY, { positionTracking: "onlyOffset", safeMode: true, skipValidations: true });
  return lexer.tokenize(excerpt.text).tokens.map((token) => ({
    ...token,
    span: excerpt.spanOf(token.startOffset, token.startOffset + token.image.length),
  }));
}

/** What a name or a text token stands for. A backslash escapes only a quotation mark or a backslash. */
export const unquote = ({ image }: IToken): string =>
  /^["'`]/.test(image) ? image.slice(1, -1).replace(/\\([\\"'`])/g, "$1") : image;

export const quote = (text: string, mark: '"' | "`"): string =>
  mark + text.replaceAll("\\", "\\\\").replaceAll(mark, `\\${mark}`) + mark;
