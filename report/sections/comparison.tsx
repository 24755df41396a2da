// Several models side by side: their coefficients, their predictive checks and their accuracy.
import { groups } from "d3-array";
import type { JSX } from "preact";
import type { Fit, Study } from "../../analysis/fit.ts";
import { drawsByName } from "../../analysis/named-draws.ts";
import { priorOnlySlopes } from "../../analysis/prior-only.ts";
import type { Model } from "../../compiler/model/model.ts";
import { listed, sentences } from "../format.ts";
import { Figure } from "../layout.tsx";
import { Histogram } from "../plots/histogram.tsx";
import { type OverlaidEstimate, Overlay } from "../plots/overlay.tsx";
import { CHAIN_COLOURS } from "../plots/theme.ts";
import { ElpdDifferences } from "./elpd.tsx";
import { SideBySide } from "./side-by-side.tsx";
import { isPlotted, phraseOf, ROUNDING_RULE } from "./statistics.tsx";

/** More columns would not fit on paper, so further models go in further tables. */
const MOST_MODELS_PER_TABLE = 5;
const MOST_OVERLAYS = 12;

/** Slopes compare where this is the same. A lognormal's identity link is not a normal's, though both have that name. */
function scaleOf({ response, family, predictors: [{ link, parameter }] }: Model): string {
  const isOwnScale = family.support === "real" || (family.mean?.kind === "name" && family.mean.name === parameter);
  if (link !== "identity") return `the ${link} scale of ${response.label}`;
  return isOwnScale
    ? `the scale of ${response.label} itself`
    : `the scale of the ${family.name.value} ${parameter} of ${response.label}`;
}

const haveSameRows = ({ rows: a }: Model, { rows: b }: Model): boolean =>
  a.count === b.count && a.records.every((record, row) => record === b.records[row]);

export function Comparison({ study: { fits, elpd } }: { study: Study }): JSX.Element {
  const scales = groups(fits, ({ model }) => scaleOf(model));
  const tableCount = Math.ceil(fits.length / MOST_MODELS_PER_TABLE);
  const perTable = Math.ceil(fits.length / tableCount);
  return (
    <section id="comparison">
      <h2>Models side by side</h2>
      {scales.length > 1 && (
        <p>
          <b>These models are not all on one scale.</b> Compare the size of a coefficient only between models with the
          same response and the same link.
        </p>
      )}
      {!fits.every(({ model }) => haveSameRows(model, fits[0].model)) && (
        <p>
          <b>These models do not all use the same rows,</b> so a difference between them may come from the rows and not
          from the model.
        </p>
      )}
      {Array.from({ length: tableCount }, (_, table) => (
        <SideBySide fits={fits.slice(table * perTable, (table + 1) * perTable)} all={fits} />
      ))}
      {scales.map(([scale, members]) => (
        <Overlays scale={scale} fits={members} />
      ))}
      <PredictiveChecks fits={fits} />
      {elpd && <ElpdDifferences {...elpd} />}
    </section>
  );
}

function Overlays({ scale, fits }: { scale: string; fits: readonly Fit[] }): JSX.Element | null {
  const estimates = fits.flatMap((fit, at) => {
    if (fit.verdict.severity === "failure") return [];
    const { slopes, totals } = fit.model.predictors[0];
    const drawsOf = fit.kind === "bayes" ? drawsByName(fit.draws) : undefined;
    const priorOnly = priorOnlySlopes(fit.model);
    const colour = CHAIN_COLOURS[at % CHAIN_COLOURS.length];
    return [...slopes.map(({ coefficient }) => coefficient), ...totals].flatMap(
      ({ name }): (OverlaidEstimate & { name: string })[] => {
        const estimate = fit.summaries.get(name);
        const hasInterval = estimate && estimate.upper > estimate.lower && !priorOnly.includes(name);
        return hasInterval ? [{ name, model: fit.model.name, colour, estimate, draws: drawsOf?.(name) }] : [];
      },
    );
  });
  const shared = groups(estimates, ({ name }) => name).filter(([, entries]) => entries.length > 1);
  if (shared.length === 0) return null;
  const has = (draws: boolean): boolean => estimates.some((entry) => (entry.draws !== undefined) === draws);
  return (
    <Figure
      caption={sentences(
        `The slopes that models share, on ${scale}.`,
        has(true) && "A posterior is shaded over its 95% interval, which is repeated below with the median.",
        has(false) && "A fit by maximum likelihood shows its estimate and 95% confidence interval.",
        shared.length > MOST_OVERLAYS && `These are the first ${MOST_OVERLAYS} of ${shared.length}.`,
      )}
    >
      {shared.slice(0, MOST_OVERLAYS).map(([name, entries]) => (
        <Overlay name={name} estimates={entries} />
      ))}
    </Figure>
  );
}

/** One figure for each statistic that models of one response share. */
function PredictiveChecks({ fits }: { fits: readonly Fit[] }): JSX.Element {
  const entries = fits.flatMap(({ model, checks }) =>
    (checks?.statistics ?? [])
      .filter(isPlotted)
      .map((statistic) => ({ model, statistic, isRounded: checks?.isRounded })),
  );
  const shared = groups(entries, ({ model, statistic }) => JSON.stringify([model.response.label, statistic.name]))
    .map(([, members]) => members)
    .filter((members) => members.length > 1);
  return (
    <>
      {shared.length > 0 && <h3>Predictive checks</h3>}
      {shared.map((members) => {
        const among = members.map(({ statistic }) => statistic);
        const missed = members.filter(({ statistic }) => statistic.miss).map(({ model }) => model.name);
        const label = phraseOf(among[0]);
        const caption = sentences(
          `The ${among[0].expression ? `statistic ${label}, ${among[0].expression},` : label} of ${members[0].model.response.label} in each model's simulations, on one axis.`,
          missed.length === 0
            ? "Every model reproduces it."
            : `The observed value is outside the 95% range of ${listed(missed)}.`,
          members.some(({ isRounded }) => isRounded) && ROUNDING_RULE,
        );
        return (
          <Figure caption={caption}>
            {members.map(({ model, statistic }) => (
              <Histogram title={model.name} label={label} statistic={statistic} among={among} />
            ))}
          </Figure>
        );
      })}
    </>
  );
}
