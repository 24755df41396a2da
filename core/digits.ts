// The digits of numbers in messages and reports. Intl is avoided: it is slow to start, and depends on the machine.

/** Separates the thousands of a number, or of its printed digits: 20,000. */
export const withCommas = (number: number | string): string =>
  String(number).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

/** Up to a multiple of 10^`place`, so that a figure over its limit never prints as the limit itself. */
export const roundUp = (value: number, place: number): number => Math.ceil(value / 10 ** place - 1e-9) * 10 ** place;

/** As in "1 row" and "2,808 rows". */
export const counted = (count: number, noun: string): string => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
