// Loads a CommonJS bundle through V8's code cache, which saves parsing and compiling it at every start.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

/** A bundle ends with its own hash, and its cache starts with it: V8 checks only that the source has the same length. */
const STAMP_BYTES = 64;

/** The cache is BUNDLE.cache. Without one, or with one from another version of Node, V8 compiles the source. */
export function loadBundle<Exports>(path: string): { exports: Exports; makeCache(): Buffer } {
  const source = readFileSync(path);
  const stamp = source.subarray(-STAMP_BYTES);
  const cache = existsSync(`${path}.cache`) ? readFileSync(`${path}.cache`) : undefined;
  const cachedData = cache?.subarray(0, STAMP_BYTES).equals(stamp) ? cache.subarray(STAMP_BYTES) : undefined;
  // The build leaves only ASCII, which needs no decoding.
  const text = `(function (module, require, __filename) {${source.toString("latin1")}\n})`;
  const script = new Script(text, { filename: path, cachedData });
  const bundle = { exports: {} as Exports };
  script.runInThisContext()(bundle, require, path);
  return { exports: bundle.exports, makeCache: () => Buffer.concat([stamp, script.createCachedData()]) };
}
