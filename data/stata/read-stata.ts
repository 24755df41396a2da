// Turning a Stata file's variables into columns.
import type { Place } from "../../core/problem.ts";
import type { LazyColumn, Origin, Table, TextColumn, UncheckedColumn } from "../../core/table.ts";
import { fileTable, lazyColumn } from "../columns.ts";
import { textColumn, withLabelFaults } from "../labels.ts";
import { isoText, labelNumbers, restoreDecimals } from "../stored-numbers.ts";
import { type NumberType, readSections, type Sections, type Variable } from "./sections.ts";

/** The 27 missing values, `.` and `.a` to `.z`, lie at the top of each type's range. */
const STORAGE: Record<NumberType, { firstMissing: number; read(view: DataView, at: number, little: boolean): number }> =
  {
    byte: { firstMissing: 101, read: (view, at) => view.getInt8(at) },
    int: { firstMissing: 32_741, read: (view, at, little) => view.getInt16(at, little) },
    long: { firstMissing: 2_147_483_621, read: (view, at, little) => view.getInt32(at, little) },
    float: { firstMissing: 2 ** 127, read: (view, at, little) => view.getFloat32(at, little) },
    double: { firstMissing: 2 ** 1023, read: (view, at, little) => view.getFloat64(at, little) },
  };

function readNumbers(
  { data, rowCount, rowWidth, isLittleEndian }: Sections,
  type: NumberType,
  offset: number,
): Float64Array {
  const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const { firstMissing, read } = STORAGE[type];
  const values = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const value = read(view, row * rowWidth + offset, isLittleEndian);
    values[row] = Number.isFinite(value) && value < firstMissing ? value : Number.NaN;
  }
  return type === "float" ? restoreDecimals(values) : values;
}

const placeOf = (file: string, record: number, column?: string): Place => ({
  file,
  within: `observation ${record + 1}${column === undefined ? "" : `, variable ${column}`}`,
});

// What UTF-8's commonest accented letters and punctuation become when read as Windows text.
const MISREAD_UTF8 = /[ÂÃÄÅÐÑ][\u00a0-\u00bf]|â€/;

function withoutGarbledLabels({ file, isUnicode }: Sections, name: string, column: TextColumn): UncheckedColumn {
  return withLabelFaults(
    column,
    (label) => (isUnicode ? label.includes("\ufffd") : MISREAD_UTF8.test(label)),
    (row, label) => () => ({
      message: `The variable "${name}" has "${label}", whose letters are not in the encoding of its file's format.`,
      fix: isUnicode
        ? 'Convert the file with Stata\'s "unicode translate".'
        : "Save the file in the format of Stata 14 or later, which holds Unicode.",
      place: placeOf(file, row, name),
    }),
  );
}

function readStrings(sections: Sections, { name, type, offset, width }: Variable): UncheckedColumn {
  const read = type === "strL" ? sections.longString : sections.decode;
  const column = textColumn(sections.rowCount, (row) => {
    const start = row * sections.rowWidth + offset;
    return read(sections.data.subarray(start, start + width)).trim() || undefined;
  });
  return withoutGarbledLabels(sections, name, column);
}

const EPOCH = Date.UTC(1960, 0, 1);
const DAY = 86_400_000;

/** Milliseconds since 1970 for each display format that marks a date, and the length of its ISO text. */
const CALENDARS = [
  { format: /^%-?t?d/, length: 10, time: (days: number) => EPOCH + days * DAY },
  { format: /^%-?tm/, length: 7, time: (months: number) => Date.UTC(1960, Math.floor(months)) },
  { format: /^%-?tc/, length: 23, time: (milliseconds: number) => EPOCH + milliseconds },
];

/** The same text as a date in a CSV gets. Undefined unless the variable holds dates within Stata's years 100 to 9999. */
function readDates(format: string, values: Float64Array): TextColumn | undefined {
  const calendar = CALENDARS.find((known) => known.format.test(format));
  if (!calendar) return undefined;
  const dateOf = (value: number) => new Date(calendar.time(value));
  const isInRange = (year: number) => year >= 100 && year <= 9999;
  if (!values.every((value) => Number.isNaN(value) || isInRange(dateOf(value).getUTCFullYear()))) return undefined;
  return labelNumbers(values, (value) => isoText(dateOf(value), calendar.length));
}

/** Codes stay numbers, as they are in Stata's own models. Their labels are there for the asking, as with `decode`. */
function numberVariable(
  sections: Sections,
  { name, offset, format, labelSet }: Variable,
  type: NumberType,
): LazyColumn {
  return lazyColumn(
    () => {
      const values = readNumbers(sections, type, offset);
      return readDates(format, values) ?? { kind: "number", values };
    },
    () => {
      const values = readNumbers(sections, type, offset);
      const labels = sections.labelSets.get(labelSet);
      const column =
        readDates(format, values) ?? labelNumbers(values, (value) => labels?.get(value)?.trim() || String(value));
      return withoutGarbledLabels(sections, name, column);
    },
  );
}

export function readStata(file: string, bytes: Uint8Array): Table {
  const sections = readSections(file, bytes);
  const columns = new Map<string, LazyColumn>();
  for (const variable of sections.variables) {
    const { name, type } = variable;
    const strings = () => readStrings(sections, variable);
    columns.set(
      name,
      type === "str" || type === "strL" ? lazyColumn(strings, strings) : numberVariable(sections, variable, type),
    );
  }
  const origin: Origin = {
    file,
    unit: "observation",
    numberOf: (record) => record + 1,
    placeOf: (record, column) =>
      placeOf(file, record, column !== undefined && columns.has(column) ? column : undefined),
  };
  return fileTable(sections.rowCount, columns, origin);
}
