// Which rows a model used, and which it dropped and why.
import { group } from "d3-array";
import type { JSX } from "preact";
import type { DataRecord } from "../../analysis/fit.ts";
import type { Model, Rows } from "../../compiler/model/model.ts";
import { counted, formatCount, listed } from "../format.ts";
import { Message } from "../layout.tsx";

const MOST_RUNS_IN_VIEW = 80;
const MOST_RUNS_LISTED = 2000;
const MOST_PATTERNS_LISTED = 40;

interface Props {
  readonly model: Model;
  readonly data: DataRecord;
  /** How many of the model's rows a fit by maximum likelihood left out. */
  readonly separated?: number;
}

export function RowsUsed({ model, data, separated = 0 }: Props): JSX.Element {
  const { dropped } = model.rows;
  const count = model.rows.count - separated;
  const filtered = data.rowsInFile - data.rowsAfterFilter;
  return (
    <>
      <p>
        The model uses {count === data.rowsInFile ? "all" : `${formatCount(count)} of the`}{" "}
        {counted(data.rowsInFile, "row")} of {data.file}.
        {filtered > 0 && ` The spec's filter removed ${formatCount(filtered)}.`}
        {separated > 0 && ` Separation left out ${formatCount(separated)}, which the model predicts with certainty.`}
        {dropped.length === 0
          ? " None was dropped for a missing value."
          : ` ${counted(dropped.length, "row")} ${dropped.length === 1 ? "was" : "were"} dropped for a missing value:`}
      </p>
      {dropped.length > 0 && <Dropped rows={model.rows} />}
      {model.notes.map((note) => (
        <p>
          <Message text={note} />
        </p>
      ))}
    </>
  );
}

function Dropped({ rows: { dropped, unit } }: { rows: Rows }): JSX.Element {
  const patterns = [...group(dropped, ({ missing }) => listed(missing))].sort((a, b) => b[1].length - a[1].length);
  const unlisted = patterns.slice(MOST_PATTERNS_LISTED).flatMap(([, rows]) => rows).length;
  return (
    <ul>
      {patterns.slice(0, MOST_PATTERNS_LISTED).map(([columns, rows]) => {
        const runs = runsOf(rows.map(({ number }) => number));
        const cut = runs.length > MOST_RUNS_LISTED ? " and later ones" : "";
        const places = `${unit}${rows.length > 1 ? "s" : ""} ${runs.slice(0, MOST_RUNS_LISTED).join(", ")}${cut}`;
        return (
          <li>
            {formatCount(rows.length)} without {columns}
            {runs.length <= MOST_RUNS_IN_VIEW ? (
              `: ${places}`
            ) : (
              <details>
                <summary>List them</summary>
                {places}
              </details>
            )}
          </li>
        );
      })}
      {unlisted > 0 && <li>{formatCount(unlisted)} without other combinations of columns</li>}
    </ul>
  );
}

/** 3, 4, 5, 9 becomes "3–5" and "9". */
function runsOf(numbers: readonly number[]): string[] {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, run) => (start === ends[run] ? `${start}` : `${start}–${ends[run]}`));
}
