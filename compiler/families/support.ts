// The values that each kind of response may take.
import type { Support } from "../../grammar/sections/family.ts";

interface Values {
  readonly lower: number;
  readonly upper: number;
  readonly isDiscrete: boolean;
  readonly holds: (y: number) => boolean;
  readonly words: string;
}

const continuous = (lower: number, upper: number, words: string): Values => ({
  lower,
  upper,
  isDiscrete: false,
  holds: (y) => y > lower && y < upper,
  words,
});

const whole = (lower: number, upper: number, words: string): Values => ({
  lower,
  upper,
  isDiscrete: true,
  holds: (y) => y >= lower && y <= upper && Number.isSafeInteger(y),
  words,
});

/** Those of `ordinal` are the ranks of the response's values. */
export const SUPPORTS: Record<Support, Values> = {
  real: continuous(-Infinity, Infinity, "a number"),
  positive: continuous(0, Infinity, "a number above 0"),
  unit: continuous(0, 1, "a number strictly between 0 and 1"),
  count: whole(0, Infinity, "a count (0, 1, 2 and so on)"),
  binary: whole(0, 1, "0 or 1"),
  ordinal: whole(1, Infinity, "one of a few ordered numbers"),
};

export const isDiscrete = (support: Support): boolean => SUPPORTS[support].isDiscrete;
