// The two views of the draws themselves: posterior densities and traces.
import { greatest, least } from "d3-array";
import type { JSX } from "preact";
import type { BayesFit, Summary } from "../../analysis/fit.ts";
import { drawsByName, summaryOf } from "../../analysis/named-draws.ts";
import { formatCount } from "../format.ts";
import { Figure } from "../layout.tsx";
import { parameterGroups, type ShownParameter } from "../parameters.ts";
import { PosteriorDensity } from "../plots/density.tsx";
import { Trace } from "../plots/trace.tsx";

const MOST_DENSITIES = 24;
const MOST_TRACES = 9;

const NOTHING_VARIES = "No parameter in the coefficient table varies over a finite range, so there is nothing to draw.";

const hasSpread = ({ lower, upper }: Summary): boolean => upper > lower && Number.isFinite(upper - lower);

/** Up to `most` parameters that vary. Groups take turns, so that a long factor cannot crowd out the SDs. */
function selection(
  fit: BayesFit,
  most: number,
  except: readonly string[] = [],
): { shown: ShownParameter[]; total: number } {
  const ranked = parameterGroups(fit.model).flatMap(({ rows }) =>
    rows
      .filter(({ name }) => hasSpread(summaryOf(fit, name)) && !except.includes(name))
      .map((parameter, turn) => ({ parameter, turn })),
  );
  const chosen = new Set(ranked.toSorted((a, b) => a.turn - b.turn).slice(0, most));
  return { shown: ranked.filter((entry) => chosen.has(entry)).map(({ parameter }) => parameter), total: ranked.length };
}

export function Densities({ fit }: { fit: BayesFit }): JSX.Element {
  const { shown, total } = selection(fit, MOST_DENSITIES);
  if (total === 0) return <p>{NOTHING_VARIES}</p>;
  const drawsOf = drawsByName(fit.draws);
  return (
    <Figure
      caption={
        <>
          Which values of each parameter are plausible, given the data and the priors: the higher the curve, the more
          so. The shaded part is the 95% interval, the blue line is the mean, and a dashed line marks 0.
          {shown.length < total && ` These are ${shown.length} of the ${formatCount(total)} that the table estimates.`}
        </>
      }
    >
      {shown.map((parameter) => (
        <PosteriorDensity
          name={parameter.name}
          draws={drawsOf(parameter.name)}
          summary={summaryOf(fit, parameter.name)}
          bounds={parameter}
        />
      ))}
    </Figure>
  );
}

/** The worst among all parameters, the levels' deviations included, each with the reason for showing it. */
function worstMixing(fit: BayesFit): Map<string, string> {
  const varying = [...fit.summaries].filter(([, summary]) => hasSpread(summary));
  const byRhat = greatest(varying, ([, { rhat }]) => rhat)?.[0];
  const byEss = least(varying, ([, { ess_bulk }]) => ess_bulk)?.[0];
  const reasons = new Map<string, string>();
  if (byRhat !== undefined) reasons.set(byRhat, "highest R-hat");
  if (byEss !== undefined) reasons.set(byEss, byEss === byRhat ? "worst R-hat and ESS" : "lowest ESS");
  return reasons;
}

export function Traces({ fit }: { fit: BayesFit }): JSX.Element {
  const worst = worstMixing(fit);
  const others = selection(fit, MOST_TRACES - worst.size, [...worst.keys()]).shown;
  const names = [...worst.keys(), ...others.map(({ name }) => name)];
  if (names.length === 0) return <p>{NOTHING_VARIES}</p>;
  const drawsOf = drawsByName(fit.draws);
  return (
    <Figure
      caption={
        <>
          The draws in the order they were made, with a colour for each chain. Healthy chains overlap in one level band;
          a chain that drifts, sticks or keeps apart is a sign of trouble. The parameters that mixed worst come first.
          Each short stretch of a chain is drawn by its lowest and highest draw, so no excursion is hidden.
        </>
      }
    >
      {names.map((name) => (
        <Trace
          title={worst.has(name) ? `${name} (${worst.get(name)})` : name}
          draws={drawsOf(name)}
          chains={fit.draws.chains}
        />
      ))}
    </Figure>
  );
}
