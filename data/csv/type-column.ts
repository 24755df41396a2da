// Deciding whether a column holds numbers, dates or labels.
import type { TextColumn, UncheckedColumn } from "../../core/table.ts";
import { printName } from "../../grammar/print.ts";
import { labelByIndex, textColumn, withLabelFaults } from "../labels.ts";
import { type Cells, cellFault, labelsHint } from "./cells.ts";
import { hasShortYear, readDate } from "./date-spellings.ts";
import { distinctCells } from "./distinct-cells.ts";
import { spelledNumbers } from "./number-column.ts";
import { looksNumeric, readTruth, spellsMissing } from "./number-spellings.ts";
import { plainNumbers } from "./plain-numbers.ts";

/** Whether half of the present cells pass, or most distinct ones do, since one stray word may fill most rows. */
function mostly({ codes, labels }: TextColumn, passes: (label: string) => boolean): boolean {
  const votes = labels.map((label): number => (spellsMissing(label) ? 0 : passes(label) ? 1 : -1));
  if (!votes.includes(1)) return false;
  const byLabel = votes.reduce((total, vote) => total + vote);
  return byLabel > 0 || codes.reduce((total, code) => total + (code < 0 ? 0 : votes[code]), 0) >= 0;
}

const looksLikeDate = (label: string): boolean =>
  Boolean(readDate(label, "day first") ?? readDate(label, "month first")) || hasShortYear(label);

/** Seasons such as 2010-11 and 2012-13 look like months until the twelfth year. */
function holdsSeasons(labels: readonly string[]): boolean {
  return labels.every(
    (label) => /^\d{4}[-/]\d\d$/.test(label) && (Number(label.slice(0, 4)) + 1) % 100 === Number(label.slice(5)),
  );
}

function dateColumn(cells: Cells, written: TextColumn): UncheckedColumn {
  const { labels } = written;
  const dayFirst = labels.map((label) => readDate(label, "day first"));
  const monthFirst = labels.map((label) => readDate(label, "month first"));
  const provesDayFirst = dayFirst.some((date, code) => date && !monthFirst[code]);
  const provesMonthFirst = monthFirst.some((date, code) => date && !dayFirst[code]);
  const dates = labels.map((_, code) => {
    if (provesDayFirst !== provesMonthFirst) return (provesDayFirst ? dayFirst : monthFirst)[code];
    const isOpen = dayFirst[code] && monthFirst[code] && dayFirst[code] !== monthFirst[code];
    return isOpen ? undefined : (dayFirst[code] ?? monthFirst[code]);
  });
  const column = labelByIndex(written.codes.slice(), labels.length, (code) => dates[code]);
  const complaints = labels.map((label, code) => {
    if (dates[code] || spellsMissing(label)) return undefined;
    if (dayFirst[code]) return `which could be ${dayFirst[code]} or ${monthFirst[code]}`;
    return hasShortYear(label) ? "a date without its century" : "among dates";
  });
  if (!complaints.some(Boolean)) return column;
  const fix = `Write dates as YYYY-MM-DD, and leave missing ones empty. ${labelsHint(cells)}`;
  const faults = Array.from(written.codes, (code, row) => {
    const complaint = complaints[code];
    return complaint === undefined ? undefined : cellFault(cells, row, complaint, fix);
  });
  return { ...column, faults };
}

/** R's write.csv quotes every label, so that its bare NA is a missing value and "NA" is Namibia. */
function quotesEveryLabel(cells: Cells, { codes, labels }: TextColumn): boolean {
  const isLabel = (code: number) => code >= 0 && labels[code] !== "NA";
  return codes.some(isLabel) && codes.every((code, row) => !isLabel(code) || cells.isQuoted(row));
}

function withoutMissingMarks(cells: Cells, written: TextColumn): TextColumn {
  const marks = ["#N/A", "<NA>"];
  const isBareNaMissing = written.labels.includes("NA") && quotesEveryLabel(cells, written);
  if (!isBareNaMissing && !marks.some((mark) => written.labels.includes(mark))) return written;
  return textColumn(cells.rowCount, (row) => {
    const label = written.labels[written.codes[row]];
    return marks.includes(label) || (isBareNaMissing && label === "NA" && !cells.isQuoted(row)) ? undefined : label;
  });
}

/** Among short codes, NA is surely one more. Among other labels it may well mean a missing value. */
function cautionAboutMissing({ name }: Cells, labels: readonly string[]): string | undefined {
  const doubtful = labels.find((label) => /^(?:NA|N\/A|n\/a|NaN|nan|NULL|null|\.|-)$/.test(label));
  if (doubtful === undefined || labels.every((label) => /^[A-Z][A-Z\d]{1,2}$/.test(label))) return undefined;
  return `"${doubtful}" in the column "${name}" is read as a label. If it means a missing value, empty those cells or use na_if(${printName(name)}, "${doubtful}").`;
}

function cautionAboutTwins({ name }: Cells, labels: readonly string[]): string | undefined {
  const spellings = new Map<string, string>();
  // Shorter labels may be codes whose case matters, such as the genotypes Aa and aa.
  for (const label of labels.filter(({ length }) => length > 2)) {
    const folded = label.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
    const twin = spellings.get(folded);
    if (twin)
      return `"${twin}" and "${label}" in the column "${name}" are read as two labels. If they are one, correct the file.`;
    spellings.set(folded, label);
  }
  return undefined;
}

/** The cells as labels, whatever they look like. */
export function labelColumn(cells: Cells, written = distinctCells(cells)): UncheckedColumn & TextColumn {
  return withLabelFaults(
    withoutMissingMarks(cells, written),
    (label) => label.includes("\ufffd"),
    (row) =>
      cellFault(
        cells,
        row,
        "with a letter that is not UTF-8 text",
        'Save the file as UTF-8: in Excel, choose "CSV UTF-8".',
      ),
  );
}

export function typeColumn(cells: Cells): UncheckedColumn {
  const plain = plainNumbers(cells);
  if (plain) return plain;
  const written = distinctCells(cells);
  if (mostly(written, (label) => looksNumeric(label) || !Number.isNaN(readTruth(label)))) {
    return spelledNumbers(cells, written.codes, written.labels);
  }
  if (mostly(written, looksLikeDate) && !holdsSeasons(written.labels)) return dateColumn(cells, written);
  const column = labelColumn(cells, written);
  return { ...column, caution: cautionAboutMissing(cells, column.labels) ?? cautionAboutTwins(cells, column.labels) };
}
