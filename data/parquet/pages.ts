// Decoding one Parquet column, page by page, into a typed array.
import type { Compressors, FileMetaData, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { readDictionaryPage } from "./dictionary-page.ts";

export interface ParquetFile {
  readonly file: string;
  readonly bytes: Uint8Array;
  readonly metadata: FileMetaData;
  readonly schema: SchemaTree;
  readonly rowCount: number;
  readonly compressors?: Compressors;
}

/** A present value. Dates and times are milliseconds since 1970. */
export type Cell = number | bigint | boolean | string;

const MILLISECONDS_PER_DAY = 86_400_000;

const PARSERS: typeof DEFAULT_PARSERS = {
  ...DEFAULT_PARSERS,
  dateFromDays: (days) => days * MILLISECONDS_PER_DAY,
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (micros) => Number(micros / 1000n),
  timestampFromNanoseconds: (nanos) => Number(nanos / 1_000_000n),
  jsonFromBytes: DEFAULT_PARSERS.stringFromBytes,
};

/** NaN stands for a null. */
function copyCells(
  cells: ArrayLike<Cell | null | undefined>,
  into: Float64Array,
  numberOf: (cell: Cell) => number,
): void {
  if (cells.length !== into.length) throw new Error("a page is damaged");
  if (cells instanceof Float64Array && numberOf === Number) into.set(cells);
  else {
    for (let at = 0; at < cells.length; at++) {
      const cell = cells[at];
      into[at] = cell === null || cell === undefined ? Number.NaN : numberOf(cell);
    }
  }
}

/** Gives `numberOf` each present cell. A dictionary's entries are converted once, and not in every row that uses them. */
export function readCells(
  { bytes, metadata, schema, rowCount, compressors }: ParquetFile,
  field: SchemaTree,
  numberOf: (cell: Cell) => number,
): Float64Array {
  const values = new Float64Array(rowCount);
  const { element, path } = field;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let row = 0;
  for (const group of metadata.row_groups) {
    const chunk = group.columns.find(({ meta_data }) => meta_data?.path_in_schema[0] === element.name)?.meta_data;
    if (!chunk) throw new Error(`a row group lacks the column ${element.name}`);
    const { type, codec } = chunk;
    const decoder = {
      pathInSchema: path,
      type,
      element,
      schemaPath: [schema, field],
      codec,
      compressors,
      parsers: PARSERS,
    };
    const reader = { view, offset: Number(chunk.dictionary_page_offset || chunk.data_page_offset) };
    const end = row + Number(group.num_rows);
    let dictionary: Float64Array | undefined;
    while (row < end) {
      const header = parquetHeader(reader);
      const page = header.data_page_header ?? header.data_page_header_v2;
      if (!(header.compressed_page_size >= 0) || (page && !(page.num_values >= 0 && page.num_values <= end - row)))
        throw new Error("a page is damaged");
      if (!page) {
        const cells = convert(readPage(reader, header, decoder, undefined, 0).data ?? [], decoder);
        dictionary = new Float64Array(cells.length);
        copyCells(cells, dictionary, numberOf);
        continue;
      }
      const into = values.subarray(row, row + page.num_values);
      row += page.num_values;
      const entries = page.encoding.endsWith("_DICTIONARY") ? dictionary : undefined;
      const isOptional = element.repetition_type === "OPTIONAL";
      if (
        entries &&
        header.data_page_header &&
        (!isOptional || header.data_page_header.definition_level_encoding === "RLE")
      ) {
        const stored = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
        if (
          readDictionaryPage(
            decompressPage(stored, header.uncompressed_page_size, codec, compressors),
            isOptional,
            entries,
            into,
          )
        ) {
          reader.offset += stored.length;
          continue;
        }
      }
      copyCells(readPage(reader, header, decoder, dictionary, 0).data ?? [], into, entries ? Number : numberOf);
    }
  }
  return values;
}
