// A projection's figures as text, for the page and the terminal alike.
import type { Change, Projected, Projection } from "../analysis/scenarios/scenario.ts";
import { counted, formatEstimate, formatToPlace, listed, NO_VALUE, spreadOf } from "./format.ts";

export function formatProjected(figure: Projected, isSigned = false): { estimate: string; interval: string } {
  const text = (value: number): string => {
    const digits = formatEstimate(value, spreadOf(figure));
    return isSigned && value > 0 && /[1-9∞]/.test(digits) ? `+${digits}` : digits;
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

/** The total in three sentences. */
export function projectionSentences(projection: Projection): string[] {
  const { total, response } = projection;
  const { expected, simulated, rows } = total;
  const [change, realised] = [expected.change, simulated.change].map((figure) => formatProjected(figure, true));
  const percent = expected.percent ? `, or ${formatProjected(expected.percent, true).estimate}%,` : "";
  const shares = sourcesIn(projection).map((source) => `${formatShare(shareOf(total, source))} ${SOURCES[source]}`);
  return [
    `Over ${counted(Math.round(rows), "row")}, the expected total of ${response} changes by ${change.estimate}${percent} from ${formatProjected(expected.baseline).estimate} (95% interval ${change.interval}).`,
    `The simulated change runs from ${realised.interval}, and is a rise in ${formatShare(simulated.share_rising)} of the draws.`,
    `Its variance is ${listed(shares)}.`,
  ];
}
