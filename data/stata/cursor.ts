// Stepping through a Stata file's bytes, with every step checked against the end of the file.
import { refuse } from "../../core/problem.ts";

export function refuseDamaged(file: string, detail: string): never {
  refuse({ file }, `${file} is a damaged Stata file: ${detail}.`, "Download or save it again.");
}

export class Cursor {
  readonly file: string;
  isLittleEndian = true;
  /** What is being read, for messages. */
  section = "header";
  private readonly bytes: Uint8Array;
  private position = 0;

  constructor(file: string, bytes: Uint8Array) {
    this.file = file;
    this.bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.position === this.bytes.length;
  }

  take(length: number): Uint8Array {
    if (length > this.bytes.length - this.position) refuseDamaged(this.file, `it ends inside its ${this.section}`);
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  /** `count` fields of one width. */
  takeFields(count: number, width: number): Uint8Array[] {
    const block = this.take(count * width);
    return Array.from({ length: count }, (_, at) => block.subarray(at * width, (at + 1) * width));
  }

  unsigned(width: number): number {
    return this.unsignedIn(this.take(width));
  }

  unsignedIn(field: Uint8Array): number {
    const shiftIn = (total: number, byte: number) => total * 256 + byte;
    return this.isLittleEndian ? field.reduceRight(shiftIn, 0) : field.reduce(shiftIn, 0);
  }

  /** Steps over the ASCII `marker` if it comes next. */
  accept(marker: string): boolean {
    const isNext = [...marker].every((letter, at) => this.bytes[this.position + at] === letter.charCodeAt(0));
    if (isNext) this.position += marker.length;
    return isNext;
  }

  expect(marker: string): void {
    if (this.accept(marker)) return;
    this.take(marker.length);
    refuseDamaged(this.file, `the marker ${marker} is not where it should be`);
  }
}
