// Each scenario's change in outcomes: in total, by climate model and by unit, and the inputs that it moves.
import type { JSX } from "preact";
import {
  type Change,
  type Input,
  isExtrapolated,
  NO_ADAPTATION,
  type Projected,
  type Projection,
  type Scenario,
  type Scenarios,
} from "../../analysis/scenarios/scenario.ts";
import { formatCount, formatEstimate, NO_VALUE } from "../format.ts";
import { type Column, Figure, flagged, Message, Table } from "../layout.tsx";
import { Exported } from "../manuscript/collector.tsx";
import { Name } from "../name.tsx";
import { LevelRows, LevelStrip } from "../plots/levels.tsx";
import { formatProjected, formatShare, projectionSentences, SOURCES, shareOf, sourcesIn } from "../scenario-text.ts";

type Row = readonly [name: string, change: Change];

const MOST_UNITS_LISTED = 100;
const MOST_UNITS_NAMED = 40;
/** A shorter axis has no room for its label, which the title repeats. */
const FEWEST_ROWS_LABELLED = 6;

export function ScenarioSection({ scenarios }: { scenarios: Scenarios }): JSX.Element {
  return (
    <section id="scenarios">
      <h2>Scenarios</h2>
      <p>
        The <b>expected</b> change is what the model gives on average. The <b>simulated</b> change adds chance: it is
        the difference between one simulated outcome of the scenario and an independent one of its baseline.{" "}
        {NO_ADAPTATION}
      </p>
      {Object.entries(scenarios).map(([name, scenario]) => (
        <OneScenario name={name} scenario={scenario} />
      ))}
    </section>
  );
}

function OneScenario({ name, scenario }: { name: string; scenario: Scenario }): JSX.Element {
  return (
    <>
      <h3>Scenario {name}</h3>
      <p>{scenario.description}</p>
      {Object.entries(scenario.not_projected).map(([model, reason]) => (
        <p class="banner warning">
          <strong>The model {model} is not projected.</strong> {reason}
        </p>
      ))}
      {Object.entries(scenario.models).map(([model, projection]) => (
        <Exported as={`scenario ${name} ${model}`}>
          <h4>Under the model {model}</h4>
          <p>{projectionSentences(projection).join(" ")}</p>
          {projection.notes.length > 0 && (
            <ul>
              {projection.notes.map((note) => (
                <li>
                  <Message text={note} />
                </li>
              ))}
            </ul>
          )}
          <ChangePlots projection={projection} />
          <Changes projection={projection} about={`the scenario ${name} and the model ${model}`} />
          <Inputs inputs={projection.inputs} />
        </Exported>
      ))}
    </>
  );
}

const byChange = (rows: Readonly<Record<string, Change>>): Row[] =>
  Object.entries(rows).sort(([, a], [, b]) => b.expected.change.estimate - a.expected.change.estimate);

function ChangePlots({ projection }: { projection: Projection }): JSX.Element | null {
  const { response, by = "", units, climate_models: climateModels } = projection;
  const panels = [
    { rows: byChange(units), label: by, kind: "expected" },
    { rows: byChange(units), label: by, kind: "simulated" },
    { rows: byChange(climateModels), label: "climate model", kind: "expected" },
  ] as const;
  const plots = panels
    .filter(({ rows }) => rows.length > 1)
    .map(({ rows, label, kind }) => {
      const effect = {
        title: `${kind === "expected" ? "Expected" : "Simulated"} change by ${label}`,
        effectLabel: `Change in the total of ${response}`,
        levelLabel: rows.length >= FEWEST_ROWS_LABELLED ? label : "",
        names: rows.map(([name]) => name),
        intervals: rows.map(([, change]) => ({ ...change[kind].change, mean: change[kind].change.estimate })),
      };
      return rows.length > MOST_UNITS_NAMED ? (
        <LevelStrip {...effect} ranked />
      ) : (
        <LevelRows {...effect} columns={[]} />
      );
    });
  if (plots.length === 0) return null;
  return (
    <Figure
      wide
      caption={`The change in ${response} from the baseline, with 95% intervals, in order of the expected change.`}
    >
      {plots}
    </Figure>
  );
}

function figureColumn(
  heading: string,
  figureOf: (change: Change) => Projected | undefined,
  isSigned: boolean,
): Column<Row> {
  return {
    heading,
    cell: ([, change]) => {
      const figure = figureOf(change);
      if (!figure) return NO_VALUE;
      const { estimate, interval } = formatProjected(figure, isSigned);
      return [estimate, " ", <small>{interval}</small>];
    },
    values: ([, change]) => {
      const figure = figureOf(change);
      return (
        figure && { [heading]: figure.estimate, [`${heading} lower`]: figure.lower, [`${heading} upper`]: figure.upper }
      );
    },
  };
}

function Changes({ projection, about }: { projection: Projection; about: string }): JSX.Element {
  const { response, total, by, climate_models: climateModels } = projection;
  const units = Object.entries(projection.units);
  const size = ([, { expected }]: Row): number => Math.abs(expected.change.estimate);
  const isCut = units.length > MOST_UNITS_LISTED;
  const listed = isCut ? units.sort((a, b) => size(b) - size(a)).slice(0, MOST_UNITS_LISTED) : units;
  const cut = isCut
    ? ` These are the ${MOST_UNITS_LISTED} largest changes of ${formatCount(units.length)}; results.json has all.`
    : "";
  return (
    <Table<Row>
      caption={`Totals of ${response} under ${about}, each above its 95% interval. The last columns split the variance of the simulated change.${cut}`}
      columns={[
        { heading: "Over", cell: ([name]) => <Name text={name} /> },
        figureColumn("Expected baseline", ({ expected }) => expected.baseline, false),
        figureColumn("Expected change", ({ expected }) => expected.change, true),
        figureColumn("Change (%)", ({ expected }) => expected.percent, true),
        figureColumn("Simulated change", ({ simulated }) => simulated.change, true),
        ...sourcesIn(projection).map(
          (source): Column<Row> => ({
            heading: `From ${SOURCES[source]}`,
            cell: ([, change]) => (change.variance[source] > 0 ? formatShare(shareOf(change, source)) : NO_VALUE),
            values: ([, change]) => ({ [`Share from ${SOURCES[source]}`]: shareOf(change, source) }),
          }),
        ),
      ]}
      groups={[
        { rows: [["Total", total] as const] },
        { heading: "By climate model", rows: Object.entries(climateModels) },
        { heading: `By ${by}`, rows: listed },
      ].filter(({ rows }) => rows.length > 0)}
    />
  );
}

function Inputs({ inputs }: Pick<Projection, "inputs">): JSX.Element | null {
  const rows = Object.entries(inputs);
  if (rows.length === 0) return null;
  const text = (value: number, { fitted_range: [low, high] }: Input): string =>
    formatEstimate(value, (high - low) / 10);
  const meanColumn = (heading: string, world: "baseline" | "scenario"): Column<[string, Input]> => ({
    heading,
    cell: ([, input]) => text(input[world], input),
    values: ([, input]) => ({ [heading]: input[world] }),
  });
  return (
    <Table<[string, Input]>
      caption="The columns that the formula reads, as the scenario leaves them."
      columns={[
        { heading: "Column", cell: ([name]) => <Name text={name} /> },
        meanColumn("Mean in the baseline", "baseline"),
        meanColumn("Mean in the scenario", "scenario"),
        {
          heading: "Fitted range",
          cell: ([, input]) => input.fitted_range.map((end) => text(end, input)).join(" to "),
          values: ([, { fitted_range }]) => ({ "Least fitted": fitted_range[0], "Greatest fitted": fitted_range[1] }),
        },
        {
          heading: "Rows outside it",
          cell: ([, input]) => flagged(formatShare(input.share_outside), isExtrapolated(input)),
          values: ([, input]) => ({ "Share outside": input.share_outside }),
        },
      ]}
      groups={[{ rows }]}
    />
  );
}
