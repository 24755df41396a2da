// Digests of bytes, off the path to the first draw.
import { setImmediate } from "node:timers/promises";

/** Waits a turn, so that the chains are under way before the hash's code loads. */
const cryptoLater = () => setImmediate().then(() => import("node:crypto"));

export async function sha256Later(bytes: Uint8Array): Promise<string> {
  return (await cryptoLater()).createHash("sha256").update(bytes).digest("hex");
}

const FIXED_KEY = new Uint8Array(16);
const FIXED_NONCE = new Uint8Array(12);

/**
 * GMAC, which reads columns several times as fast as SHA-256. Its key is no secret, so a match could be forged, as a saved
 * fit itself could. By chance, two different inputs of up to 64 GB match less than once in 2⁹⁶ times.
 */
export async function digestLater(slices: () => Iterable<Uint8Array>): Promise<string> {
  const mac = (await cryptoLater()).createCipheriv("aes-128-gcm", FIXED_KEY, FIXED_NONCE);
  for (const slice of slices()) mac.setAAD(slice);
  mac.final();
  return mac.getAuthTag().toString("hex");
}
