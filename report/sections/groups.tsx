// Each group level's effects, beside the data that they rest on.

import { range } from "d3-array";
import type { JSX } from "preact";
import type { RegionMap } from "../../analysis/comparison/region-map.ts";
import type { BayesFit } from "../../analysis/fit.ts";
import { type GroupEffects, groupEffects, type LevelEffects } from "../../analysis/group-effects.ts";
import { isDiscrete } from "../../analysis/predictive-statistics.ts";
import type { Model } from "../../compiler/model/model.ts";
import { counted, formatCount, formatSignificant, sentences } from "../format.ts";
import { Figure, Table } from "../layout.tsx";
import { scaleName } from "../link-scale.ts";
import { Name } from "../name.tsx";
import { type EffectProps, LevelRows, LevelStrip, MOST_STROKES, ResponseStrip } from "../plots/levels.tsx";
import { intervalText } from "../plots/region-map.tsx";
import { priorOnlyText } from "../prior-only-text.ts";
import { GroupMaps } from "./map.tsx";

const MOST_LABELLED_LEVELS = 60;
const MOST_TABULATED_LEVELS = 300;
const EXTREMES_TABULATED = 15;
/** A year, a month or a day. */
const DATE = /^(1[5-9]|2[01])\d\d(-\d\d){0,2}$/;

/** A grouping as the page shows it. */
interface View {
  readonly model: Model;
  readonly group: GroupEffects;
  /** Whether the levels are sorted by their first effect, for want of an order of their own. */
  readonly ranked: boolean;
  readonly order: readonly number[];
  /** Events are totalled, and measurements averaged. */
  readonly response: {
    readonly heading: string;
    readonly values: Float64Array;
    readonly format: (value: number) => string;
  };
}

export function Groups({ fit, map }: { fit: BayesFit; map?: RegionMap }): JSX.Element {
  return (
    <>
      {(fit.checks?.groups ?? groupEffects(fit)).map((group) => {
        const view = viewOf(fit.model, group);
        const { grouping, predictor } = group;
        return (
          <>
            <h4>
              By {grouping.name}
              {fit.model.predictors.length > 1 && `, in ${predictor.parameter}`}:{" "}
              {counted(grouping.levels.length, "level")}
            </h4>
            {grouping.levels.length <= MOST_LABELLED_LEVELS ? <FewLevels view={view} /> : <ManyLevels view={view} />}
            {map?.by === grouping.name && <GroupMaps map={map} group={group} />}
            <LevelTable view={view} />
          </>
        );
      })}
    </>
  );
}

function byFirstEffect({ effects: [{ levels }] }: GroupEffects): number[] {
  return range(levels.length).sort((a, b) => levels[a].mean - levels[b].mean);
}

function viewOf(model: Model, group: GroupEffects): View {
  const { levels } = group.grouping;
  const isMany = levels.length > MOST_LABELLED_LEVELS;
  const ranked = !(
    levels.every((level) => DATE.test(level)) ||
    (isMany && levels.every((level) => Number.isFinite(Number(level))))
  );
  // Labelled rows read down from the highest, and a strip rises to the right.
  const order = !ranked ? range(levels.length) : isMany ? byFirstEffect(group) : byFirstEffect(group).reverse();
  const response =
    isDiscrete(model.family.support) && !model.family.categories
      ? { heading: "Total", values: group.responseTotals, format: formatCount }
      : {
          heading: "Mean",
          values: group.responseTotals.map((total, level) => total / group.rowCounts[level]),
          format: (value: number) => formatSignificant(value, 3),
        };
  return { model, group, ranked, order, response };
}

function plotOf({ group, order }: View, { label, population, levels }: LevelEffects): EffectProps {
  const quantity = population === undefined ? "Deviation" : label === "Intercept" ? "Intercept" : "Slope";
  return {
    title: `${label} by ${group.grouping.name}`,
    effectLabel: quantity + scaleName(group.predictor),
    levelLabel: group.grouping.name,
    names: order.map((level) => group.grouping.levels[level]),
    intervals: order.map((level) => levels[level]),
    population,
  };
}

function plotsOf(view: View): EffectProps[] {
  return view.group.effects.flatMap((effect) => {
    const plot = plotOf(view, effect);
    if (!effect.deviations) return [plot];
    return [
      plot,
      { ...plotOf(view, { label: effect.label, levels: effect.deviations }), title: `${plot.title}: deviations` },
    ];
  });
}

function whatIsPlotted({ model, group: { grouping, effects }, ranked }: View): string {
  const summed = effects.filter(({ population }) => population !== undefined).length;
  return sentences(
    `The effects at each level of ${grouping.name}: the posterior mean and its 95% interval.`,
    summed > 0 && "An effect is the population value (orange line) plus the level's deviation, summed draw by draw.",
    effects.some(({ label, population }) => label !== "Intercept" && population !== undefined) && priorOnlyText(model),
    summed < effects.length && "Where the model has no population value, the deviation stands alone.",
    effects.some(({ deviations }) => deviations) &&
      "The population value's uncertainty, which all levels share, hides how they differ, so the deviations are also shown alone.",
    "A dashed line marks 0.",
    ranked && `Levels are sorted by the first plot's effect; where intervals overlap, their order means little.`,
  );
}

function FewLevels({ view }: { view: View }): JSX.Element {
  const { model, group, order, response } = view;
  const columns = [
    { heading: "Rows", cells: order.map((level) => formatCount(group.rowCounts[level])) },
    { heading: response.heading, cells: order.map((level) => response.format(response.values[level])) },
  ];
  return (
    <Figure
      wide
      caption={`${whatIsPlotted(view)} Beside each level are its rows and its ${response.heading.toLowerCase()} ${model.response.label}. Levels with little data are pulled toward the rest.`}
    >
      {plotsOf(view).map((plot) => (
        <LevelRows {...plot} columns={columns} />
      ))}
    </Figure>
  );
}

function ManyLevels({ view }: { view: View }): JSX.Element {
  const { model, group, order, ranked, response } = view;
  const levelLabel = ranked ? `${group.grouping.name}, ranked by ${group.effects[0].label}` : group.grouping.name;
  const plots = plotsOf(view);
  const statistic = `${response.heading} ${model.response.label}`;
  return (
    <Figure
      wide
      caption={`${whatIsPlotted(view)} The last plot has the data behind them, in the same order.${order.length > MOST_STROKES ? " The levels are too many to tell apart, so each stroke covers several neighbours." : ""}`}
    >
      {plots.map((plot) => (
        <LevelStrip {...plot} levelLabel={levelLabel} ranked={ranked} />
      ))}
      <ResponseStrip
        title={`${statistic} by ${group.grouping.name}`}
        levelLabel={levelLabel}
        valueLabel={statistic}
        names={plots[0].names}
        values={order.map((level) => response.values[level])}
        ranked={ranked}
      />
    </Figure>
  );
}

function LevelTable({ view: { model, group, order, response } }: { view: View }): JSX.Element {
  const { grouping, effects } = group;
  const isWhole = order.length <= MOST_TABULATED_LEVELS;
  const rising = isWhole ? [] : byFirstEffect(group);
  const extremes = [
    { heading: `Highest ${effects[0].label}`, rows: rising.slice(-EXTREMES_TABULATED).reverse() },
    { heading: `Lowest ${effects[0].label}`, rows: rising.slice(0, EXTREMES_TABULATED) },
  ];
  return (
    <details>
      <summary>{isWhole ? "These effects as a table" : "The highest and lowest levels as a table"}</summary>
      <Table<number>
        caption={`Posterior means with their 95% intervals${scaleName(group.predictor)}.`}
        columns={[
          { heading: grouping.name, cell: (level) => <Name text={grouping.levels[level]} /> },
          { heading: "Rows", cell: (level) => formatCount(group.rowCounts[level]) },
          {
            heading: `${response.heading} ${model.response.label}`,
            cell: (level) => response.format(response.values[level]),
          },
          ...effects.map(({ label, levels }) => ({
            heading: label,
            cell: (level: number) => intervalText(levels[level]),
            values: (level: number) => ({
              [label]: levels[level].mean,
              [`${label} lower`]: levels[level].lower,
              [`${label} upper`]: levels[level].upper,
            }),
          })),
        ]}
        groups={isWhole ? [{ rows: order }] : extremes}
      />
    </details>
  );
}
