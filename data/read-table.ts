// Choosing the reader for a file, by its first bytes.
import { refuse } from "../core/problem.ts";
import type { Table } from "../core/table.ts";
import { readCsv } from "./csv/read-csv.ts";
import { readStata } from "./stata/read-stata.ts";
import { isStata } from "./stata/sections.ts";

const UNREAD_FORMATS = [
  {
    signature: "PK\x03\x04",
    format: "an Excel workbook or a zip archive",
    fix: 'Unzip it, or save the sheet as "CSV UTF-8".',
  },
  { signature: "\xd0\xcf\x11\xe0", format: "an Excel workbook", fix: 'Save the sheet as "CSV UTF-8".' },
  {
    signature: "\x1f\x8b",
    format: "compressed with gzip",
    fix: "Unpack it with gunzip. If it is an R data file, export the table with write.csv.",
  },
  { signature: "ARROW1\0", format: "an Arrow file", fix: "Export the table as CSV." },
  { signature: "$FL2", format: "an SPSS file", fix: "Export the table as CSV or as a Stata file." },
];

/** Reads delimited text or a Stata file. `file` is the name that messages show. */
export function readTable(file: string, bytes: Uint8Array): Table {
  const opening = String.fromCharCode(...bytes.subarray(0, 16));
  const unread = UNREAD_FORMATS.find(({ signature }) => opening.startsWith(signature));
  if (unread)
    refuse({ file }, `${file} is ${unread.format}, and tildefit reads only CSV, Parquet and Stata files.`, unread.fix);
  if (/\.dta$/i.test(file) && !isStata(bytes)) {
    refuse(
      { file },
      `${file} does not start as a Stata file does.`,
      "Download or save it again. If it is text, name it .csv.",
    );
  }
  return withRows(isStata(bytes) ? readStata(file, bytes) : readCsv(file, bytes));
}

function withRows(table: Table): Table {
  const { file } = table.origin;
  if (table.rowCount === 0) {
    refuse({ file }, `${file} has column names but no rows.`, "Point data at a table that has at least one row.");
  }
  return table;
}

/** Like `readTable`, and for Parquet too, whose reader is loaded only for such a file. */
export async function openTable(file: string, bytes: Uint8Array): Promise<Table> {
  const isParquet = (start: number) => String.fromCharCode(...bytes.subarray(start).subarray(0, 4)) === "PAR1";
  // A CSV may start with a column named PAR1, but not with a control character after it.
  if (!(isParquet(0) && (isParquet(-4) || bytes[4] === 0x15)) && !/\.parquet$/i.test(file))
    return readTable(file, bytes);
  const { readParquet } = await import("./parquet/read-parquet.ts");
  return withRows(await readParquet(file, bytes));
}
