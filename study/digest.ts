// SHA-256, off the path to the first draw.
import { setImmediate } from "node:timers/promises";

/** Waits a turn, so that the chains are under way before the hash's code loads. */
export async function digestLater(slices: () => Iterable<Uint8Array>): Promise<string> {
  await setImmediate();
  const hash = (await import("node:crypto")).createHash("sha256");
  for (const slice of slices()) hash.update(slice);
  return hash.digest("hex");
}
