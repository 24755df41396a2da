// Decoding one Parquet column, page by page, into a typed array.
import type { Compressors, FileMetaData, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";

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

function copyCells(
  cells: ArrayLike<Cell | null | undefined>,
  into: Float64Array | Int32Array,
  start: number,
  numberOf: ((cell: Cell) => number) | undefined,
): void {
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    if (cell !== null && cell !== undefined) into[start + at] = numberOf ? numberOf(cell) : (cell as number);
  }
}

/** Writes `numberOf` each present cell. A dictionary's entries are converted once, and not in every row that uses them. */
export function readCells(
  { bytes, metadata, schema, compressors }: ParquetFile,
  field: SchemaTree,
  into: Float64Array | Int32Array,
  numberOf: (cell: Cell) => number,
): void {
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
    let dictionary: number[] | undefined;
    while (row < end) {
      const header = parquetHeader(reader);
      const page = header.data_page_header ?? header.data_page_header_v2;
      if (!(header.compressed_page_size >= 0) || (page && page.num_values > end - row))
        throw new Error("a page is damaged");
      const { data = [] } = readPage(reader, header, decoder, dictionary, 0);
      if (!page) {
        dictionary = Array.from(convert(data, decoder) as ArrayLike<Cell>, numberOf);
        continue;
      }
      const isConverted = dictionary !== undefined && page.encoding.endsWith("_DICTIONARY");
      copyCells(data, into, row, isConverted ? undefined : numberOf);
      row += page.num_values;
    }
  }
}
