// A projection's figures as text, for the page and the terminal alike.
import type { Change, Projected, Projection } from "../analysis/scenarios/scenario.ts";
import { counted, formatEstimate, formatSignificant, formatToPlace, listed, NO_VALUE, spreadOf } from "./format.ts";

export function formatProjected(figure: Projected, isSigned = false): { estimate: string; interval: string } {
  const text = (value: number): string => {
    const rounded = formatEstimate(value, spreadOf(figure));
    // However wide an interval is, a figure keeps its sign and its first digit.
    const digits = /[1-9]/.test(rounded) ? rounded : formatSignificant(value, 1);
    return isSigned && value > 0 ? `+${digits}` : digits;
  };
  return { estimate: text(figure.estimate), interval: `${text(figure.lower)} to ${text(figure.upper)}` };
}

export const SOURCES = { parameters: "parameters", climate_model: "climate model", noise: "noise" } as const;
export type Source = keyof typeof SOURCES;

export const sourcesIn = ({ climate_models }: Projection): Source[] =>
  Object.keys(climate_models).length > 0 ? ["parameters", "climate_model", "noise"] : ["parameters", "noise"];

export const shareOf = ({ variance }: Change, source: Source): number =>
  variance[source] / (variance.parameters + variance.climate_model + variance.noise);

export const formatShare = (share: number): string =>
  Number.isNaN(share) ? NO_VALUE : `${formatToPlace(100 * share, 0)}%`;

/** The total, a line at a time. */
export function projectionSentences(projection: Projection): string[] {
  const { total, response } = projection;
  const { expected, simulated, rows } = total;
  const [change, realised] = [expected.change, simulated.change].map((figure) => formatProjected(figure, true));
  const percent = expected.percent ? `, or ${formatProjected(expected.percent, true).estimate}%` : "";
  const shares = sourcesIn(projection).map((source) => `${formatShare(shareOf(total, source))} ${SOURCES[source]}`);
  return [
    `Over ${counted(Math.round(rows), "row")}, the expected total of ${response} is ${formatProjected(expected.baseline).estimate} in the baseline. It changes by ${change.estimate} (95% interval ${change.interval})${percent}.`,
    `The simulated change runs from ${realised.interval}, and is a rise in ${formatShare(simulated.share_rising)} of the draws.`,
    `Its variance is ${listed(shares)}.`,
  ];
}
