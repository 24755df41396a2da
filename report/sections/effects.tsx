// The effect plots of a model's nonlinear, lagged and dependent terms.
import { groups } from "d3-array";
import type { JSX } from "preact";
import type { ResponseCurve } from "../../analysis/effect-curves.ts";
import type { Model } from "../../compiler/model/model.ts";
import { formatExact, listed, sentences } from "../format.ts";
import { Figure } from "../layout.tsx";
import { categoryTicks, covers, type Domain, domainAround } from "../plots/axes.ts";
import { dot, horizontal, type Point, polyline, vertical } from "../plots/paths.ts";
import { Plot } from "../plots/plot.tsx";
import { Stroke } from "../plots/stroke.tsx";
import { BLUE, MUTED, PALE_BLUE, PANEL_WIDTH, WIDE_WIDTH } from "../plots/theme.ts";
import { symbolFor } from "../symbols.ts";

const MOST_TERMS_LISTED = 5;
/** About what the vertical axis takes of a plot's width. */
const AXIS_ROOM = 70;
/** A band that flares at the edge of the data may rise by this many times the curves' own range, and is cut there. */
const MOST_FLARE = 3;

function outcomeOf({ of, parameter }: ResponseCurve, { response, family }: Model): string {
  if (of === "parameter") return symbolFor(parameter);
  return family.support === "binary" ? `probability of ${response.label}` : `expected ${response.label}`;
}

function heightsOf(curves: readonly ResponseCurve[]): Domain {
  const ends = curves.flatMap(({ lower, upper }) => [...lower, ...upper]);
  if (curves[0].rise !== undefined) return domainAround([0, ...ends]);
  const middles = curves.flatMap(({ median, lower, upper }) => [...median, Math.max(...lower), Math.min(...upper)]);
  const [from, to] = domainAround(middles);
  const room = MOST_FLARE * (to - from);
  return domainAround(ends.map((end) => Math.max(from - room, Math.min(to + room, end))));
}

function CurvePlot(props: {
  curve: ResponseCurve;
  outcome: string;
  across: Domain;
  heights: Domain;
  width: number;
}): JSX.Element {
  const { curve, outcome, across, heights, width } = props;
  const { input, level, rise, points, labels, median, lower, upper } = curve;
  const isLags = rise !== undefined;
  const ticks =
    labels &&
    categoryTicks(labels.length, (at) => labels[at], width - AXIS_ROOM).map((tick) => ({
      ...tick,
      value: points[tick.value],
    }));
  return (
    <Plot
      title={level ?? (isLags ? `Cumulative effect of ${input}` : `Effect of ${input}`)}
      x={{ label: isLags ? "Periods since the rise" : input, domain: across, wholeNumbers: isLags, ticks }}
      y={{ label: isLags ? `Change in ${outcome}` : outcome[0].toUpperCase() + outcome.slice(1), domain: heights }}
      width={width}
      height={width === PANEL_WIDTH ? 130 : 180}
    >
      {({ x, y, left, right }) => {
        const line = (values: readonly number[]): Point[] => points.map((point, at) => [x(point), y(values[at])]);
        if (!isLags) {
          return (
            <>
              <path d={polyline([...line(lower), ...line(upper).reverse()])} fill={PALE_BLUE} />
              <Stroke path={polyline(line(median))} colour={BLUE} width={2} />
            </>
          );
        }
        return (
          <>
            {covers(heights, 0) && <Stroke path={horizontal(y(0), left, right)} colour={MUTED} dashed />}
            <Stroke
              path={points.map((lag, at) => vertical(x(lag), y(lower[at]), y(upper[at])))}
              colour={PALE_BLUE}
              width={5}
            />
            <Stroke path={polyline(line(median))} colour={BLUE} />
            <Stroke path={line(median).map((point) => dot(...point))} colour={BLUE} width={6} round />
          </>
        );
      }}
    </Plot>
  );
}

function captionOf(curves: readonly ResponseCurve[], outcome: string, model: Model): string {
  const [{ input, terms, rise }] = curves;
  const named = terms.length > MOST_TERMS_LISTED ? `${terms[0]} and ${terms.length - 1} more terms` : listed(terms);
  const levels = curves.filter(({ level }) => level);
  const rowsShown = model.predictors
    .flatMap((predictor) => (predictor.parameter === curves[0].parameter ? predictor.curves : []))
    .reduce((sum, curve) => sum + (curve.input === input ? (curve.level?.rows.length ?? 0) : 0), 0);
  return sentences(
    rise === undefined
      ? `The ${outcome} when ${input} is set to each value, through ${named}.`
      : `The change in the ${outcome} once ${input} rises by ${formatExact(rise)}, its SD, and stays there, through ${named}. The last point is the cumulative effect.`,
    `All other terms are at their averages${levels.length > 0 ? ", in a level's panel over that level's rows" : ""}, so this is a typical row and not the mean over the rows.`,
    levels.length > 0 && rowsShown < model.rows.count && `The ${levels.length} levels with the most rows are shown.`,
    `The ${rise === undefined ? "band is a 95% interval" : "bars are 95% intervals"} around the median${rise === undefined ? ", cut off where it leaves the plot" : ""}.`,
  );
}

export function Effects({ model, curves }: { model: Model; curves: readonly ResponseCurve[] }): JSX.Element {
  const figures = groups(curves, ({ parameter, input, rise, labels, terms }) =>
    JSON.stringify([parameter, input, rise, labels && terms]),
  );
  return (
    <>
      {figures.map(([, own]) => {
        const outcome = outcomeOf(own[0], model);
        const across = domainAround(own.flatMap(({ points }) => points));
        const isWide = own.length <= 2;
        return (
          <Figure caption={captionOf(own, outcome, model)} wide={isWide}>
            {own.map((curve) => (
              <CurvePlot
                {...{ curve, outcome, across }}
                // A few panels share their scale. Among many, one large level would flatten the rest.
                heights={heightsOf(own.length <= 6 ? own : [curve])}
                width={isWide ? WIDE_WIDTH : PANEL_WIDTH}
              />
            ))}
          </Figure>
        );
      })}
    </>
  );
}
