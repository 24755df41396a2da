// Orders rows by whole-number keys, in time proportional to their number.

const DIGIT_BITS = 16;
const DIGITS = 2 ** DIGIT_BITS;

/** The rows by rising key. Rows with equal keys stay as they are in `order`, so calls can be nested. */
export function sortRows(keys: Int32Array, order?: Int32Array): Int32Array {
  let [least, most] = [keys[0], keys[0]];
  for (let row = 0; row < keys.length; row++) {
    if (keys[row] < least) least = keys[row];
    if (keys[row] > most) most = keys[row];
  }
  const byDigit = (shift: number, rows?: Int32Array): Int32Array => {
    const digitOf = (row: number): number => ((keys[row] - least) >>> shift) & (DIGITS - 1);
    const next = new Int32Array(Math.min(DIGITS, most - least + 1) + 1);
    for (let row = 0; row < keys.length; row++) next[digitOf(row) + 1]++;
    for (let digit = 1; digit < next.length; digit++) next[digit] += next[digit - 1];
    const sorted = new Int32Array(keys.length);
    for (let at = 0; at < keys.length; at++) {
      const row = rows ? rows[at] : at;
      sorted[next[digitOf(row)]++] = row;
    }
    return sorted;
  };
  const sorted = byDigit(0, order);
  return most - least < DIGITS ? sorted : byDigit(DIGIT_BITS, sorted);
}
