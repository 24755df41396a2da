// Keeps model names safe as file names, as in draws/NAME.csv, on Linux, macOS and Windows.
import { refuse } from "../core/problem.ts";
import { LIMITS } from "./limits.ts";
import type { Located } from "./spec.ts";

const SAFE_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\.|$)/i;

export function checkModelNames(names: readonly Located<string>[]): void {
  const nameOfFile = new Map<string, string>();
  for (const { value, span } of names) {
    const message = `"${value}" cannot name a model, because the name is also a file's.`;
    if (value.length > LIMITS.modelNameLength) {
      refuse(span, `A model's name may have at most ${LIMITS.modelNameLength} characters.`, "Shorten it.");
    }
    if (!SAFE_NAME.test(value)) {
      refuse(span, message, 'Use letters, digits and "_", and after the first character also "-" and ".".');
    }
    if (WINDOWS_DEVICE.test(value)) refuse(span, message, "Windows reserves this name: choose another.");
    // Upper case, because it merges more letters than lower case does: σ and ς.
    const file = value.normalize().toUpperCase();
    const twin = nameOfFile.get(file);
    if (twin !== undefined) {
      refuse(span, `The models "${twin}" and "${value}" would share one file on macOS and Windows.`, "Rename one.");
    }
    nameOfFile.set(file, value);
  }
}
