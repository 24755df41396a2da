// Random streams that are found by name, so that what is drawn for one label does not depend on the other labels.
import { Random } from "../../core/random.ts";

export function keyedRandom(seed: number, ...names: readonly (string | number)[]): Random {
  const key = JSON.stringify(names);
  // Three UTF-16 units fit in one key, so no two names share a stream.
  const words: number[] = [key.length];
  for (let at = 0; at < key.length; at += 3) {
    words.push(key.charCodeAt(at) + 2 ** 16 * (key.charCodeAt(at + 1) || 0) + 2 ** 32 * (key.charCodeAt(at + 2) || 0));
  }
  return new Random(seed, ...words);
}

/** Fisher and Yates's shuffle, in place. */
export function shuffle<T extends Int32Array | Float64Array>(values: T, random: Random): T {
  for (let last = values.length - 1; last > 0; last--) {
    const other = Math.floor(random.uniform() * (last + 1));
    const value = values[last];
    values[last] = values[other];
    values[other] = value;
  }
  return values;
}
