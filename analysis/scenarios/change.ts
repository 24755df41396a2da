// From the totals of a scenario and of its baseline to the change, and to the sources of its variance.
import { mean } from "d3-array";
import { meanOf, varianceOf } from "../moments.ts";
import { quantile } from "../quantile.ts";
import type { Change, Contrast, Projected } from "./scenario.ts";
import type { Total } from "./totals.ts";

/**
 * One climate model's totals. Where expected values themselves hold chance (the effects of new periods, or simulated
 * earlier responses), there are two runs, which share the draws of the parameters and nothing else.
 */
export type Runs = readonly { readonly baseline: Total; readonly scenario: Total }[];

const average = (values: Float64Array): number => meanOf(values, 0, values.length);
const minus = (left: Float64Array, right: Float64Array): Float64Array => left.map((value, at) => value - right[at]);
const meanSquare = (values: Float64Array): number => average(values.map((value) => value * value));
const medianOf = (values: Float64Array): number => quantile(values.toSorted(), 0.5);

function joined(parts: readonly Float64Array[]): Float64Array {
  const all = new Float64Array(parts.length * parts[0].length);
  for (const [at, part] of parts.entries()) all.set(part, at * part.length);
  return all;
}

function projected(draws: Float64Array, estimate = average(draws)): Projected {
  const sorted = draws.includes(Number.NaN) ? Float64Array.of(Number.NaN) : draws.toSorted();
  const [lower, median, upper] = [0.025, 0.5, 0.975].map((probability) => quantile(sorted, probability));
  // One draw that runs away, as through a lag behind a log link, can carry a mean to any size.
  const isCarried = Number.isFinite(estimate) && lower < upper && (estimate < lower || estimate > upper);
  return isCarried ? { estimate: median, median, lower, upper, mean: estimate } : { estimate, median, lower, upper };
}

function contrast(baseline: Float64Array, scenario: Float64Array, estimates?: readonly [number, number]): Contrast {
  const change = minus(scenario, baseline);
  return {
    baseline: projected(baseline, estimates?.[0]),
    scenario: projected(scenario, estimates?.[1]),
    change: projected(change, estimates && estimates[1] - estimates[0]),
    share_rising: change.filter((value) => value > 0).length / change.length,
  };
}

/**
 * Behind a log link, normal draws of many fixed effects raise a total above its estimate, since exp is convex. One
 * factor on both worlds takes that out, and leaves the sign and the percentage of each draw's change as they are.
 */
export function centred(runs: Runs): Runs {
  return runs.map(({ baseline, scenario }) => {
    const factor = baseline.estimate / medianOf(baseline.expected);
    if (!(factor > 0 && baseline.expected.every((value) => value > 0))) return { baseline, scenario };
    const scaled = ({ expected, simulated, ...rest }: Total): Total => ({
      ...rest,
      expected: expected.map((value) => factor * value),
      simulated: simulated.map((value, draw) => value + (factor - 1) * expected[draw]),
    });
    return { baseline: scaled(baseline), scenario: scaled(scenario) };
  });
}

/** The law of total variance within one climate model. */
function sourcesWithin(runs: Runs): { parameters: number; noise: number } {
  const [first, second] = runs.map(({ baseline, scenario }) => minus(scenario.expected, baseline.expected));
  if (!second) {
    const [{ baseline, scenario }] = runs;
    return {
      parameters: varianceOf(first),
      noise: meanSquare(minus(minus(scenario.simulated, baseline.simulated), first)),
    };
  }
  // What two runs share is their covariance, and half of their squared distance is what they do not.
  const shared = (varianceOf(first) + varianceOf(second) - varianceOf(minus(first, second))) / 2;
  const chance = (world: "baseline" | "scenario") =>
    meanSquare(minus(runs[0][world].simulated, runs[1][world].simulated)) / 2;
  return { parameters: Math.max(0, shared), noise: chance("baseline") + chance("scenario") };
}

/** The climate models count equally. */
export function changeOf(members: readonly Runs[]): Change {
  const estimateOf = (runs: Runs, world: "baseline" | "scenario") =>
    mean(runs, (run) => run[world].estimate) ?? Number.NaN;
  const [baseline, scenario] = (["baseline", "scenario"] as const).map((world) => ({
    estimates: Float64Array.from(members, (runs) => estimateOf(runs, world)),
    expected: joined(
      members.map((runs) =>
        runs[0][world].expected.map((value, draw) => (value + runs[runs.length - 1][world].expected[draw]) / 2),
      ),
    ),
    // From different runs, the two worlds share no chance.
    simulated: joined(members.map((runs) => runs[world === "baseline" ? runs.length - 1 : 0][world].simulated)),
  }));
  const estimates = [average(baseline.estimates), average(scenario.estimates)] as const;
  const percentOf = (before: number, after: number): number => 100 * (after / before - 1);
  const percents = baseline.expected.map((before, draw) => percentOf(before, scenario.expected[draw]));
  const changes = minus(scenario.estimates, baseline.estimates);
  const sources = members.map(sourcesWithin);
  return {
    rows: members[0][0].scenario.rows,
    expected: {
      ...contrast(baseline.expected, scenario.expected, estimates),
      ...(baseline.expected.every((value) => value > 0) && { percent: projected(percents, percentOf(...estimates)) }),
    },
    simulated: contrast(baseline.simulated, scenario.simulated),
    variance: {
      parameters: average(Float64Array.from(sources, ({ parameters }) => parameters)),
      climate_model: meanSquare(minus(changes, changes.slice().fill(average(changes)))),
      noise: average(Float64Array.from(sources, ({ noise }) => noise)),
    },
  };
}
