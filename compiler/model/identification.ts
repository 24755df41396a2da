// Says which coefficients the data cannot tell apart: a note where a proper prior decides, an error where none does.
import { refuse, type Span } from "../../core/problem.ts";
import { type Dependence, findDependences, type MeasuredColumn } from "./collinearity.ts";
import type { Parameter, Slope } from "./model.ts";

export type MeasuredSlope = Slope & MeasuredColumn;

const MOST_NOTES = 5;
const MOST_LABELS = 6;

export const isFlat = ({ prior }: Parameter): boolean => prior.kind === "flat";
export const isFree = ({ prior }: Parameter): boolean => prior.kind !== "constant";

export function checkIdentified(
  slopes: readonly MeasuredSlope[],
  intercept: Parameter | undefined,
  span: Span,
  notes: string[],
): void {
  // The posterior is improper exactly when the coefficients with flat priors can move together unnoticed.
  // Centring takes the intercept out of every slope, whatever the intercept's own prior.
  const isCentred = slopes.some(({ centre }) => centre !== 0);
  const flat = slopes.filter(({ coefficient }) => isFlat(coefficient));
  const hasFlatLevel = intercept !== undefined && (isCentred || isFlat(intercept));
  const [improper] = findDependences(flat, hasFlatLevel);
  if (improper !== undefined) {
    refuse(
      span,
      `${finding(improper, flat)}, so under a flat prior ${flat[improper.column].coefficient.name} has no posterior.`,
      "Remove the term, or give it a proper prior such as cauchy(0, 1).",
    );
  }

  const free = slopes.filter(({ coefficient }) => isFree(coefficient));
  const dependences = findDependences(free, intercept !== undefined && (isCentred || isFree(intercept)));
  for (const dependence of dependences.slice(0, MOST_NOTES)) {
    const { name } = free[dependence.column].coefficient;
    const outcome =
      dependence.on.length === 0
        ? `the data say nothing about ${name}, which only repeats its prior`
        : "the data cannot tell their coefficients apart, and only the priors do";
    notes.push(`${finding(dependence, free)}, so ${outcome}. Consider removing it.`);
  }
  if (dependences.length > MOST_NOTES) {
    const rest = dependences.slice(MOST_NOTES).map(({ column }) => free[column].label);
    notes.push(`These columns are constant or collinear too: ${listed(rest)}.`);
  }
}

export const listed = (labels: readonly string[]): string =>
  labels.slice(0, MOST_LABELS).join(", ") +
  (labels.length > MOST_LABELS ? ` and ${labels.length - MOST_LABELS} more` : "");

function finding({ column, on }: Dependence, slopes: readonly MeasuredSlope[]): string {
  const { label, spread } = slopes[column];
  if (on.length === 0) return `${label} is ${Number(spread.mean.toFixed(10))} in every row used`;
  return `${label} is collinear with ${listed(on.map((other) => slopes[other].label))}`;
}
