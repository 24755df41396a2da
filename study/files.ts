// Opens the user's files, and turns what the operating system refuses into plain messages.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { type Place, refuse, type Source, suggest } from "../core/problem.ts";

/** The system's reason, such as "permission denied". An error that is not the system's is our bug, and goes on up. */
export function reasonOf(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  if (errno === undefined) throw error;
  return getSystemErrorMap().get(errno)?.[1] ?? `system error ${errno}`;
}

/** `what` is the file's role, as in "table", and `place` is where its path was typed. */
export function readBytes(path: string, what: string, place?: Place): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") refuse(place, `The ${what} ${path} does not exist.`, fixFor(path));
    if (code === "EISDIR") refuse(place, `${path} is a folder, not a ${what}.`, `Give the path of the ${what}'s file.`);
    if (code === "ERR_FS_FILE_TOO_LARGE") refuse(place, `The ${what} ${path} is over 2 GB.`, "Use a smaller file.");
    refuse(place, `The ${what} ${path} cannot be read: ${reasonOf(error)}.`, "Check its path and its permissions.");
  }
}

export function readSource(path: string, what: string, place?: Place): Source {
  const bytes = readBytes(path, what, place);
  // Windows PowerShell writes UTF-16 with this mark.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  try {
    return { name: path, text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    refuse(
      { file: path },
      `The ${what} is not UTF-8 text.`,
      `Check that this file is the ${what}, and save it as UTF-8.`,
    );
  }
}

function fixFor(missing: string): string {
  const extension = extname(missing);
  const general = "Check the path. In a spec it starts from the spec's folder, and elsewhere from the working folder.";
  try {
    const alike = readdirSync(dirname(missing)).filter((name) => name.endsWith(extension));
    return alike.length > 0 ? suggest(basename(missing), alike, "files in that folder") : general;
  } catch {
    return general;
  }
}
