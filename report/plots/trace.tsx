// One parameter's draws in order, chain by chain.
import { range } from "d3-array";
import type { JSX } from "preact";
import { domainAround } from "./axes.ts";
import { polyline } from "./paths.ts";
import { type LegendEntry, Plot } from "./plot.tsx";
import { Stroke } from "./stroke.tsx";
import { CHAIN_COLOURS } from "./theme.ts";

const MOST_STRETCHES = 70;
const STRETCHES_IN_ALL_CHAINS = 560;
const MOST_CHAINS_IN_LEGEND = 4;

/** The positions of the lowest and highest draw in each stretch. Keeping every tenth draw would lose most excursions. */
export function thinKeepingExtremes(chain: Float64Array, stretches: number): number[] {
  const length = Math.ceil(chain.length / stretches);
  const kept: number[] = [];
  for (let start = 0; start < chain.length; start += length) {
    let lowest = start;
    let highest = start;
    for (let draw = start + 1; draw < Math.min(start + length, chain.length); draw++) {
      if (chain[draw] < chain[lowest]) lowest = draw;
      if (chain[draw] > chain[highest]) highest = draw;
    }
    kept.push(Math.min(lowest, highest));
    if (lowest !== highest) kept.push(Math.max(lowest, highest));
  }
  return kept;
}

const colourOf = (chain: number): string => CHAIN_COLOURS[chain % CHAIN_COLOURS.length];

export function Trace({ title, draws, chains }: { title: string; draws: Float64Array; chains: number }): JSX.Element {
  const perChain = draws.length / chains;
  const stretches = Math.min(MOST_STRETCHES, Math.ceil(STRETCHES_IN_ALL_CHAINS / chains));
  const traces = range(chains).map((chain) => {
    const values = draws.subarray(chain * perChain, (chain + 1) * perChain);
    return thinKeepingExtremes(values, stretches).map((draw) => ({ draw: draw + 1, value: values[draw] }));
  });
  const legend = range(chains <= MOST_CHAINS_IN_LEGEND ? chains : 0).map(
    (chain): LegendEntry => ({ text: `Chain ${chain + 1}`, colour: colourOf(chain), mark: "line" }),
  );
  return (
    <Plot
      title={title}
      x={{ label: "Draw after warm-up", domain: [0, perChain], wholeNumbers: true }}
      y={{ label: "Value", domain: domainAround(traces.flat().map(({ value }) => value)) }}
      height={96}
      legend={legend}
    >
      {({ x, y }) =>
        traces.map((trace, chain) => (
          <Stroke
            path={polyline(trace.map(({ draw, value }) => [x(draw), y(value)]))}
            colour={colourOf(chain)}
            width={0.7}
            opacity={0.75}
          />
        ))
      }
    </Plot>
  );
}
