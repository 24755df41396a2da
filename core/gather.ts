// Taking some entries of a typed array.

/** The entries at `positions`, in that order. */
export function gather<T extends Uint8Array | Int32Array | Float64Array>(from: T, positions: Int32Array): T {
  const into = new (from.constructor as new (length: number) => T)(positions.length);
  for (let at = 0; at < positions.length; at++) into[at] = from[positions[at]];
  return into;
}
