// The ways in which people write numbers, truth values and missing values.

export type DecimalMark = "." | ",";

const UNGROUPED = {
  ".": /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ",": /^[+-]?(?:\d+(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i,
};
// Groups of three digits under one thousands mark, or India's groups of two before the last three.
const GROUPED = {
  ".": /^[+-]?[1-9](?:\d{0,2}([,\s'’])\d{3}(?:\1\d{3})*|\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.\s'’])\d{3}(?:\1\d{3})*(?:,\d*)?$/,
};
const THOUSANDS_MARKS = { ".": /[,\s'’]/g, ",": /[.\s'’]/g };

/** The cell's value under one decimal mark, or NaN. */
export function readNumber(cell: string, mark: DecimalMark): number {
  if (mark === "." && UNGROUPED["."].test(cell)) return Number(cell);
  // Typeset tables have a true minus sign.
  const signed = cell.replace(/^[−–]/, "-");
  if (!UNGROUPED[mark].test(signed) && !GROUPED[mark].test(signed)) return Number.NaN;
  return Number(signed.replace(THOUSANDS_MARKS[mark], "").replace(",", "."));
}

/** The only decimal mark under which the cell is a number, if there is just one. */
export function provenMark(cell: string): DecimalMark | undefined {
  const withPoint = !Number.isNaN(readNumber(cell, "."));
  const withComma = !Number.isNaN(readNumber(cell, ","));
  if (withPoint === withComma) return undefined;
  return withPoint ? "." : ",";
}

const DECORATION =
  /^[\s(<>≤≥~='+−-]*(?:\p{Sc}|(?:USD|EUR|GBP|CHF)\s)?\s*|(?:\s?(?:\p{Sc}|USD|EUR|GBP|CHF|[%)*+-])){1,3}$/gu;

/** Whether a reader would take the cell for a number, even one that we cannot use, like 12%, $5, (3) or <0.1. */
export function looksNumeric(cell: string): boolean {
  const bare = cell.replace(DECORATION, "");
  return !Number.isNaN(readNumber(bare, ".")) || !Number.isNaN(readNumber(bare, ","));
}

/** 1, 0 or NaN. T, F, yes and no stay labels, because they may be codes. */
export function readTruth(cell: string): number {
  if (/^true$/i.test(cell)) return 1;
  return /^false$/i.test(cell) ? 0 : Number.NaN;
}

const MISSING = /^(?:|n\/?a|n\.a\.|#n\/a|#na|<na>|-?nan|nat|null|none|\\n|\.{1,3}|\.[a-z]|--?|[–—?])$/i;

/** Whether the cell is a missing value among numbers or dates. Among labels, most of these spellings are labels. */
export const spellsMissing = (cell: string): boolean => MISSING.test(cell);
