// Writes numbers as decimal text straight into bytes. Each function returns the position after its text.

export const MOST_BYTES_EXACT = "-0.0000012345678901234567".length;
export const MOST_BYTES_ROUNDED = "-1.2345678e-100".length;

const MINUS = 0x2d;
const POINT = 0x2e;
/** "0.00" and "0000" as big-endian words. */
const ZERO_POINT_ZEROS = 0x302e3030;
const ZEROS = 0x30303030;

/** Magnitudes in this range are written without an exponent. */
const LEAST_PLAIN = 1e-5;
const MOST_PLAIN = 9_999_999;
/** The factors that bring a plain number to eight digits, by its number of decimals. */
const POWERS_OF_TEN = Float64Array.from({ length: 14 }, (_, power) => Number(`1e${power}`));

const LEAST_POWER_OF_TWO = Math.floor(Math.log2(LEAST_PLAIN));
const POWERS_OF_TWO = Math.ceil(Math.log2(MOST_PLAIN)) - LEAST_POWER_OF_TWO;
const EXPONENT_BIAS = 1023;
/** By a plain number's power of two, the decimals that give eight digits, or nine past a power of ten. */
const DECIMALS = new Int8Array(POWERS_OF_TWO).map(
  (_, index) => 7 - Math.floor((index + LEAST_POWER_OF_TWO) * Math.log10(2)),
);

const FOUR_DIGITS = fourDigitWords();
const bits = new DataView(new ArrayBuffer(8));

function fourDigitWords(): Int32Array {
  const pairs = Int32Array.from({ length: 100 }, (_, pair) => (Math.floor(pair / 10) << 8) | (pair % 10));
  const words = new Int32Array(10_000);
  for (let high = 0; high < 100; high++) {
    const top = ZEROS | (pairs[high] << 16);
    for (let low = 0; low < 100; low++) words[100 * high + low] = top | pairs[low];
  }
  return words;
}

function writeText(out: DataView, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) out.setUint8(at + index, text.charCodeAt(index));
  return at + text.length;
}

/** The shortest text that reads back as the same number, with R's spelling of infinity. */
export function writeExact(out: DataView, at: number, value: number): number {
  return writeText(out, at, Number.isFinite(value) ? String(value) : String(value).replace("Infinity", "Inf"));
}

/** Eight significant digits of `values[index]`. The number comes in its array, because as an argument it would be boxed. */
export function writeRounded(out: DataView, start: number, values: Float64Array, index: number): number {
  const value = values[index];
  const size = Math.abs(value);
  if (!(size >= LEAST_PLAIN && size <= MOST_PLAIN)) return writeUnusual(out, start, value);
  // Signs and magnitudes are unpredictable, so arithmetic stands in for branches.
  bits.setFloat64(0, value, true);
  const highWord = bits.getInt32(4, true);
  out.setUint8(start, MINUS);
  const at = start + (highWord >>> 31);
  let decimals = DECIMALS[((highWord >>> 20) & 0x7ff) - EXPONENT_BIAS - LEAST_POWER_OF_TWO];
  decimals -= +(size * POWERS_OF_TEN[decimals] >= 99_999_999.5);
  const digits = (size * POWERS_OF_TEN[decimals] + 0.5) | 0;
  const highDigits = (digits / 10_000) | 0;

  // Below 1 the digits follow "0." and zeros. Otherwise they start one place late, and the whole part moves up.
  const end = at + 2 + Math.max(decimals, 7);
  out.setInt32(at, ZERO_POINT_ZEROS);
  out.setInt32(at + 4, ZEROS);
  out.setInt32(end - 8, FOUR_DIGITS[highDigits]);
  out.setInt32(end - 4, FOUR_DIGITS[digits - 10_000 * highDigits]);
  if (decimals < 8) {
    const point = end - decimals - 1;
    for (let place = at; place < point; place++) out.setUint8(place, out.getUint8(place + 1));
    out.setUint8(point, POINT);
  }
  return end;
}

function writeUnusual(out: DataView, at: number, value: number): number {
  return value === 0 || !Number.isFinite(value)
    ? writeExact(out, at, value)
    : writeText(out, at, value.toExponential(7));
}
