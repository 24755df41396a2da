// The frame of a file that tildefit reads back: a line of JSON that says what it is, then packed data.
import { crc32 } from "node:zlib";
import { refuse } from "../core/problem.ts";
import { readBytes } from "./files.ts";
import { pack, unpack } from "./pack.ts";
import { PROGRAM } from "./results.ts";
import { VERSION } from "./version.ts";

const FORMAT = 1;
const HEADER_START = `{"program":"${PROGRAM}",`;

export type Holding = "saved fit" | "cache";

export function storedSlices(holds: Holding, value: unknown): Uint8Array[] {
  const slices = pack(value);
  const checksum = slices.reduce((sum, slice) => (slice.length > 0 ? crc32(slice, sum) : sum), 0);
  const header = { program: PROGRAM, holds, format: FORMAT, version: VERSION, crc32: hex(checksum) };
  return [Buffer.from(`${JSON.stringify(header)}\n`), ...slices];
}

const hex = (checksum: number): string => checksum.toString(16).padStart(8, "0");

export function readStored(path: string, holds: Holding): unknown {
  const bytes = readBytes(path, holds);
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = whole.indexOf("\n") + 1;
  const header = headerOf(whole.toString("utf8", 0, start));
  if (header?.holds !== holds) {
    refuse({ file: path }, `This is not a ${holds}.`, "A run saves each model as fits/MODEL.fit in its output folder.");
  }
  if (header.format !== FORMAT) {
    refuse(
      { file: path },
      `This ${holds} is from tildefit ${header.version}.`,
      "Open it with that version or a later one.",
    );
  }
  const body = whole.subarray(start);
  if (hex(crc32(body)) !== header.crc32) {
    refuse({ file: path }, `This ${holds} is cut short or damaged.`, "Copy it again, or run its spec again.");
  }
  return unpack(body);
}

function headerOf(line: string): Record<string, unknown> | undefined {
  try {
    return line.startsWith(HEADER_START) ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
