// Keeps users' text from moving a terminal's cursor, changing its colours or reordering its line.

const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** One line for a terminal. Each character becomes one character, so columns keep their numbers. */
export const printable = (line: string): string =>
  line.replace(UNPRINTABLE, (character) => (character === "\t" ? " " : "\ufffd"));
