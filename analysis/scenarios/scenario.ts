// What a scenario gives, as plain data that is keyed as in results.json.

export const NO_ADAPTATION = "A projection assumes no adaptation: outcomes respond as they did in the fitted rows.";

/** `estimate` is the mean over the draws. For an expected value under `ml`, it is the value at the estimates. */
export interface Projected {
  readonly estimate: number;
  readonly median: number;
  /** The ends of the 95% interval. */
  readonly lower: number;
  readonly upper: number;
  /** Only where that value lies outside the interval. `estimate` is then the median. */
  readonly mean?: number;
}

export interface Contrast {
  readonly baseline: Projected;
  readonly scenario: Projected;
  readonly change: Projected;
  /** The share of the draws in which the change is above 0. */
  readonly share_rising: number;
}

/** Of the response, added up over some rows. */
export interface Change {
  /** The rows of the scenario, to whose number the baseline is scaled. */
  readonly rows: number;
  /** `percent` needs a baseline that is positive in every draw. */
  readonly expected: Contrast & { readonly percent?: Projected };
  readonly simulated: Contrast;
  /** The variance of the simulated change, by its source. */
  readonly variance: { readonly parameters: number; readonly climate_model: number; readonly noise: number };
}

/** A column that the formula reads. */
export interface Input {
  /** Its means. */
  readonly baseline: number;
  readonly scenario: number;
  readonly fitted_range: readonly [least: number, greatest: number];
  readonly scenario_range: readonly [least: number, greatest: number];
  readonly share_outside: number;
}

/** One model under one scenario. */
export interface Projection {
  readonly response: string;
  readonly draws: number;
  readonly total: Change;
  /** What `units` are grouped by, if by anything. */
  readonly by?: string;
  readonly units: Readonly<Record<string, Change>>;
  /** The total under each, if there are several. */
  readonly climate_models: Readonly<Record<string, Change>>;
  readonly inputs: Readonly<Record<string, Input>>;
  readonly notes: readonly string[];
}

export interface Scenario {
  /** What is compared with what, in full sentences. */
  readonly description: string;
  readonly assumption: string;
  readonly models: Readonly<Record<string, Projection>>;
  /** The models that can predict none of its rows, each with a sentence that says why. */
  readonly not_projected: Readonly<Record<string, string>>;
}

export type Scenarios = Readonly<Record<string, Scenario>>;

const NOTABLE_SHARE = 0.05;

/** Under a log link, a few rows far outside can carry the whole total. */
export function isExtrapolated({
  fitted_range: [low, high],
  scenario_range: [least, greatest],
  share_outside,
}: Input): boolean {
  return share_outside >= NOTABLE_SHARE || Math.max(low - least, greatest - high) > (high - low) / 2;
}
