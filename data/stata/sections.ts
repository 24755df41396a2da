// Splitting a Stata file into its variables, data, long strings and value labels, as Stata's "help dta" lays them out.
import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { refuse } from "../../core/problem.ts";
import { Cursor, refuseDamaged } from "./cursor.ts";

export type NumberType = "byte" | "int" | "long" | "float" | "double";

export interface Variable {
  readonly name: string;
  readonly type: NumberType | "str" | "strL";
  /** Where the variable lies within an observation, in bytes. */
  readonly offset: number;
  readonly width: number;
  /** The display format, which is all that marks a date. */
  readonly format: string;
  readonly labelSet: string;
}

export interface Sections {
  readonly file: string;
  readonly isLittleEndian: boolean;
  readonly isUnicode: boolean;
  readonly variables: readonly Variable[];
  readonly rowCount: number;
  readonly rowWidth: number;
  readonly data: Uint8Array;
  readonly labelSets: ReadonlyMap<string, ReadonlyMap<number, string>>;
  /** The text of a field, up to its first zero byte. */
  decode(field: Uint8Array): string;
  /** The text that a strL cell points to. */
  longString(reference: Uint8Array): string;
}

/** The widths in bytes that differ between formats. `reference` is the variable's share of a strL cell's eight. */
const OLD = { variables: 2, rows: 4, title: 1, type: 1, name: 33, format: 49, description: 81, reference: 4 };
const UNICODE = { variables: 2, rows: 8, title: 2, type: 2, name: 129, format: 57, description: 321, reference: 2 };
const WIDTHS = new Map([
  [113, { ...OLD, format: 12 }],
  [114, OLD],
  [115, OLD],
  [117, { ...OLD, type: 2 }],
  [118, UNICODE],
  [119, { ...UNICODE, variables: 4, reference: 3 }],
]);

const NUMBER_TYPES = [
  { type: "byte", width: 1, oldCode: 251, code: 65530 },
  { type: "int", width: 2, oldCode: 252, code: 65529 },
  { type: "long", width: 4, oldCode: 253, code: 65528 },
  { type: "float", width: 4, oldCode: 254, code: 65527 },
  { type: "double", width: 8, oldCode: 255, code: 65526 },
] as const;
const STRL_CODE = 32768;
const OPENING_TAG = "<stata_dta>";
const TITLE_AND_TIMESTAMP_WIDTH = 81 + 18;
const MAP_WIDTH = 14 * 8;

/** Untagged formats open with their number, a byte order of 1 or 2, and the file type 1. */
export function isStata(bytes: Uint8Array): boolean {
  const isUntagged = bytes[0] >= 102 && bytes[0] <= 115 && bytes[1] <= 2 && bytes[2] === 1;
  return isUntagged || new Cursor("", bytes).accept(OPENING_TAG);
}

/** Formats from 117 on hold the same sections as the older ones, in the same order, but between tags. */
class SectionReader {
  private readonly cursor: Cursor;
  private readonly isTagged: boolean;
  private readonly isUnicode: boolean;
  private readonly widths: typeof OLD;
  private readonly decoder: { decode(bytes: Uint8Array): string };

  constructor(file: string, bytes: Uint8Array) {
    this.cursor = new Cursor(file, bytes);
    this.isTagged = this.cursor.accept(`${OPENING_TAG}<header>`);
    const release = this.within("release", "header", () =>
      this.isTagged ? Number(String.fromCharCode(...this.cursor.take(3))) : this.cursor.unsigned(1),
    );
    if (!(release >= 102) || this.isTagged !== release > 115) refuseDamaged(file, "its header has no format number");
    this.widths =
      WIDTHS.get(release) ??
      refuse(
        { file },
        `${file} is in Stata's format ${release}, and only formats 113 to 119 can be read.`,
        'In Stata, write it again with "saveold, version(14)", or export it as CSV.',
      );
    this.isUnicode = release >= 118;
    this.decoder = new TextDecoder(this.isUnicode ? "utf-8" : "windows-1252");
  }

  read(): Sections {
    const { cursor } = this;
    const { variableCount, rowCount } = this.readHeader();
    const variables = this.readVariables(variableCount);
    const rowWidth = variables.reduce((total, { width }) => total + width, 0);
    this.skipCharacteristics();
    const data = this.within("data", "observations", () => cursor.take(rowCount * rowWidth));
    const longString = this.readLongStrings();
    const labelSets = this.within("value_labels", "value labels", () => this.readLabelSets());
    if (this.isTagged) cursor.expect("</stata_dta>");
    const { file, isLittleEndian } = cursor;
    const { isUnicode, decode } = this;
    return { file, isLittleEndian, isUnicode, variables, rowCount, rowWidth, data, labelSets, decode, longString };
  }

  private readonly decode = (field: Uint8Array): string => {
    const end = field.indexOf(0);
    return this.decoder.decode(end < 0 ? field : field.subarray(0, end));
  };

  private within<T>(tag: string, section: string, read: () => T): T {
    this.cursor.section = section;
    if (this.isTagged) this.cursor.expect(`<${tag}>`);
    const result = read();
    if (this.isTagged) this.cursor.expect(`</${tag}>`);
    return result;
  }

  private readHeader(): { variableCount: number; rowCount: number } {
    const { cursor, widths } = this;
    this.within("byteorder", "header", () => {
      cursor.isLittleEndian = !cursor.accept(this.isTagged ? "MSF" : "\x01");
      if (cursor.isLittleEndian) cursor.expect(this.isTagged ? "LSF" : "\x02");
    });
    if (!this.isTagged) cursor.take(2);
    const variableCount = this.within("K", "header", () => cursor.unsigned(widths.variables));
    const rowCount = this.within("N", "header", () => cursor.unsigned(widths.rows));
    if (this.isTagged) {
      this.within("label", "header", () => cursor.take(cursor.unsigned(widths.title)));
      this.within("timestamp", "header", () => cursor.take(cursor.unsigned(1)));
      cursor.expect("</header>");
      // Reading in order needs no map, and checks every tag on the way.
      this.within("map", "header", () => cursor.take(MAP_WIDTH));
    } else cursor.take(TITLE_AND_TIMESTAMP_WIDTH);
    if (variableCount === 0)
      refuse({ file: cursor.file }, `${cursor.file} has no variables.`, "Save it again with its data.");
    return { variableCount, rowCount };
  }

  private typeOf(code: number): Pick<Variable, "type" | "width"> {
    if (code >= 1 && code <= (this.isTagged ? 2045 : 244)) return { type: "str", width: code };
    if (code === STRL_CODE) return { type: "strL", width: 8 };
    const numeric = NUMBER_TYPES.find((known) => code === (this.isTagged ? known.code : known.oldCode));
    return numeric ?? refuseDamaged(this.cursor.file, `a variable has the unknown type ${code}`);
  }

  private readVariables(count: number): Variable[] {
    const { cursor, widths } = this;
    const fields = (tag: string, width: number, length = count) =>
      this.within(tag, "list of variables", () => cursor.takeFields(length, width));
    const types = fields("variable_types", widths.type);
    const names = fields("varnames", widths.name).map(this.decode);
    fields("sortlist", widths.variables, count + 1);
    const formats = fields("formats", widths.format).map(this.decode);
    const labelSets = fields("value_label_names", widths.name).map(this.decode);
    fields("variable_labels", widths.description);
    if (new Set(names).size < count) refuseDamaged(cursor.file, "two variables have the same name");
    let end = 0;
    return types.map((code, at) => {
      const { type, width } = this.typeOf(cursor.unsignedIn(code));
      end += width;
      return { name: names[at], type, offset: end - width, width, format: formats[at], labelSet: labelSets[at] };
    });
  }

  private skipCharacteristics(): void {
    const { cursor } = this;
    this.within("characteristics", "notes", () => {
      while (this.isTagged ? cursor.accept("<ch>") : cursor.unsigned(1) !== 0) {
        cursor.take(cursor.unsigned(4));
        if (this.isTagged) cursor.expect("</ch>");
      }
      if (!this.isTagged) cursor.take(4);
    });
  }

  /** Long strings are stored once, under the variable and the observation where each first occurs. */
  private readLongStrings(): Sections["longString"] {
    const { cursor, widths } = this;
    const strings = new Map([["0,0", ""]]);
    this.within("strls", "long strings", () => {
      while (this.isTagged && cursor.accept("GSO")) {
        const key = `${cursor.unsigned(4)},${cursor.unsigned(widths.rows)}`;
        cursor.take(1);
        strings.set(key, this.decode(cursor.take(cursor.unsigned(4))));
      }
    });
    return (reference) => {
      const variable = cursor.unsignedIn(reference.subarray(0, widths.reference));
      const observation = cursor.unsignedIn(reference.subarray(widths.reference));
      return (
        strings.get(`${variable},${observation}`) ?? refuseDamaged(cursor.file, "one of its long strings is missing")
      );
    };
  }

  private readLabelSets(): Map<string, Map<number, string>> {
    const { cursor, widths } = this;
    const sets = new Map<string, Map<number, string>>();
    while (this.isTagged ? cursor.accept("<lbl>") : !cursor.isAtEnd) {
      const length = cursor.unsigned(4);
      const name = this.decode(cursor.take(widths.name));
      cursor.take(3);
      const [count, textLength] = [cursor.unsigned(4), cursor.unsigned(4)];
      if (length !== 8 + 8 * count + textLength)
        refuseDamaged(cursor.file, "the lengths in its value labels do not add up");
      const [offsets, values] = [cursor.takeFields(count, 4), cursor.takeFields(count, 4)];
      const text = cursor.take(textLength);
      const labelOf = (at: number) => this.decode(text.subarray(cursor.unsignedIn(offsets[at])));
      sets.set(name, new Map(values.map((value, at) => [cursor.unsignedIn(value) | 0, labelOf(at)])));
      if (this.isTagged) cursor.expect("</lbl>");
    }
    return sets;
  }
}

export const readSections = (file: string, bytes: Uint8Array): Sections => new SectionReader(file, bytes).read();
