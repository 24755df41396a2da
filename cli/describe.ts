// How a spec was read, as lines for the terminal: equations, priors, rows and notes.
import { type CheckedSpec, counted, formatCount, listed, type Model, type ModelRecord, modelRecord } from "../index.ts";

const MOST_DROPPED_LISTED = 10;

export function describeSpec({ spec, data, models }: CheckedSpec): string[] {
  const filtered = spec.filter ? `, of which the filter keeps ${formatCount(data.rowsAfterFilter)}` : "";
  return [
    ...(spec.title?.split("\n") ?? []),
    `Data: ${data.file}, ${counted(data.rowsInFile, "row")}${filtered}`,
    ...(data.panel ? [`Panel: ${data.panel}`] : []),
    ...models.flatMap(({ model }) => describeModel(model)),
  ];
}

function describeModel(model: Model): string[] {
  const { formula, equations, priors, rows, notes } = modelRecord(model);
  const line = ({ text, note }: ModelRecord["priors"][number]) => `    ${text}${note ? `   [${note}]` : ""}`;
  return [
    "",
    `Model ${model.name}: ${formula.replace(/\s*[\r\n]\s*/g, " ")}`,
    "  Equations",
    ...equations.map(line),
    ...(priors.length > 0 ? ["  Priors"] : []),
    ...priors.map(line),
    `  Rows: ${formatCount(rows.used)} used, ${describeDropped(rows)}`,
    ...notes.map((note) => `  Note: ${note}`),
  ];
}

function describeDropped({ dropped, unit }: ModelRecord["rows"]): string {
  if (dropped.length === 0) return "none dropped";
  const columns = listed([...new Set(dropped.flatMap(({ missing }) => missing))]);
  const numbers = dropped.slice(0, MOST_DROPPED_LISTED).map(({ number }) => String(number));
  if (dropped.length > numbers.length) numbers.push(`${formatCount(dropped.length - numbers.length)} more`);
  const places = `${unit}${dropped.length > 1 ? "s" : ""} ${listed(numbers)}`;
  return `${formatCount(dropped.length)} dropped for missing values in ${columns} (${places})`;
}
