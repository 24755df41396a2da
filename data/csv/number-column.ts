// Reading a column as numbers or truth values, under one decimal mark.
import type { Fault, UncheckedColumn } from "../../core/table.ts";
import { type Cells, cellFault, labelsHint } from "./cells.ts";
import {
  type DecimalMark,
  looksNumeric,
  provenMark,
  readNumber,
  readTruth,
  spellsMissing,
} from "./number-spellings.ts";

/** The mark that most of the column's clear cells use. */
function columnMark(labels: readonly string[]): DecimalMark | undefined {
  const marks = labels.map(provenMark).filter((mark) => mark !== undefined);
  if (marks.length === 0) return undefined;
  return 2 * marks.filter((mark) => mark === ",").length > marks.length ? "," : ".";
}

interface Complaint {
  readonly complaint: string;
  readonly fix: string;
}

function readCell(cell: string, cells: Cells, provenByColumn: DecimalMark | undefined): number | Complaint {
  const withPoint = readNumber(cell, ".");
  const withComma = readNumber(cell, ",");
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) {
    return looksNumeric(cell)
      ? {
          complaint: "which is not a plain number",
          fix: `Write the number alone, without a unit or a symbol. ${labelsHint(cells)}`,
        }
      : {
          complaint: "among numbers",
          fix: `Correct the cell, or empty it if the value is missing. ${labelsHint(cells)}`,
        };
  }
  const mark = withPoint === withComma ? "." : (provenByColumn ?? cells.fileMark(cell));
  if (!mark) {
    return {
      complaint: `which could be ${withPoint} or ${withComma}`,
      fix: "Save the file with commas between cells, points before decimals and no thousands marks.",
    };
  }
  const value = mark === "." ? withPoint : withComma;
  if (Number.isFinite(value)) return value;
  return Number.isNaN(value)
    ? {
        complaint: `but its other numbers have a decimal ${mark === "." ? "point" : "comma"}`,
        fix: "Use one decimal mark throughout the column.",
      }
    : { complaint: "which is too large for a number", fix: `Correct the cell. ${labelsHint(cells)}` };
}

/** Long identifiers round to the same number, which would merge their groups. */
function withoutMergedIdentifiers(labels: readonly string[], readings: (number | Complaint)[], cells: Cells) {
  const seen = new Set<number>();
  return readings.map((reading, code) => {
    if (typeof reading !== "number" || !/^[1-9]\d{15,}$/.test(labels[code])) return reading;
    if (seen.has(reading)) {
      return { complaint: "which has too many digits to tell it from another of its numbers", fix: labelsHint(cells) };
    }
    seen.add(reading);
    return reading;
  });
}

/** Any column of numbers, given its distinct cells. Those that cannot be read become faults. */
export function spelledNumbers(cells: Cells, codes: Int32Array, labels: readonly string[]): UncheckedColumn {
  const mark = columnMark(labels);
  const isTruthColumn = labels.every((label) => !looksNumeric(label) || label === "0" || label === "1");
  const read = labels.map((label) => {
    if (spellsMissing(label)) return Number.NaN;
    return isTruthColumn && !Number.isNaN(readTruth(label)) ? readTruth(label) : readCell(label, cells, mark);
  });
  const readings = withoutMergedIdentifiers(labels, read, cells);
  const values = new Float64Array(cells.rowCount).fill(Number.NaN);
  let faults: (Fault | undefined)[] | undefined;
  for (let row = 0; row < values.length; row++) {
    if (codes[row] < 0) continue;
    const reading = readings[codes[row]];
    if (typeof reading === "number") values[row] = reading;
    else {
      faults ??= new Array(values.length);
      faults[row] = cellFault(cells, row, reading.complaint, reading.fix);
    }
  }
  return { kind: "number", values, faults, hasSpellings: true };
}
