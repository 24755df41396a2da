// The assumption checks: quantile residuals with their plots and tests, and the rows that sway a point estimate.
import type { JSX } from "preact";
import {
  type Checks,
  type Dependence,
  type Residuals,
  type ResidualTest,
  rejects,
} from "../../analysis/checks/checks.ts";
import { hasPeriodEffects } from "../../analysis/checks/dependence.ts";
import { canBeTested } from "../../analysis/checks/residual-tests.ts";
import type { Fit } from "../../analysis/fit.ts";
import type { MlFit } from "../../analysis/ml/fit.ts";
import {
  formatP,
  influenceMeaning,
  NOTABLE_SHIFT,
  percent,
  placeOf,
  TEST_HEADINGS,
  testMeaning,
} from "../check-meanings.ts";
import { counted, formatCount, formatExact, formatToPlace, sentences } from "../format.ts";
import { Figure, flagged, Message, Table } from "../layout.tsx";
import { Name } from "../name.tsx";
import { AgainstPredictions, Correlogram, NormalQq, UniformQq } from "../plots/residuals.tsx";
import { groupColumns } from "./loo.tsx";

const DISTRIBUTIONS: Record<Residuals["kind"], string> = {
  loo: "the distribution that the model predicts for it from all other rows (LOO-PIT)",
  draw: "its distribution at one posterior draw, since leave-one-out weights fail for too many rows",
  estimates: "its distribution at the estimates, with the spread restored that fitting took away",
};

export function ResidualChecks({ fit, checks }: { fit: Fit; checks: Checks }): JSX.Element {
  const { model } = fit;
  const { residuals, tests, dependence, seed } = checks;
  const count = residuals.rows.length;
  if (!canBeTested(residuals)) return <p>There are too few residuals to test, or the fit leaves none.</p>;
  const rejected = tests.filter(rejects).length;
  const isCrowded = fit.kind === "ml" && !fit.isLeastSquares && fit.stats.rank > 0.15 * fit.stats.n;
  return (
    <>
      <p>
        {sentences(
          `A row's quantile residual is where its ${model.response.label} lies, from 0 to 1, in ${DISTRIBUTIONS[residuals.kind]}.`,
          "Under a right model the residuals are uniform and independent, whatever the family.",
          `Where the distribution has a step, as for a count, the residual is drawn at random within it (seed ${seed}).`,
          count < model.rows.count &&
            `These are of ${formatCount(count)} of the ${counted(model.rows.count, "row")}: a long table is sampled, and a row that is fitted exactly has none.`,
        )}{" "}
        <b>
          {rejected === 0 ? "None" : rejected} of the {tests.length} tests {rejected > 1 ? "reject" : "rejects"} the
          model at the 5% level.
        </b>
        {isCrowded &&
          " With so few rows for each coefficient, maximum likelihood is biased, and the tests can reject a right model more often than that."}
      </p>
      <Figure caption="Under a right model the points of the first two plots follow the diagonal, and the quartiles in the third are level at ¼, ½ and ¾. The second plot shows the tails. An outlier lies in the outer 0.2% of its distribution.">
        <UniformQq {...residuals} />
        <NormalQq {...residuals} />
        <AgainstPredictions {...residuals} />
      </Figure>
      <Table<ResidualTest>
        caption="Tests of the residuals. Each rejects a right model at most about one time in twenty, and in a long table it also finds faults too small to matter, so read them beside the plots."
        columns={[
          { heading: "Test", cell: ({ name }) => TEST_HEADINGS[name] },
          {
            heading: "Found",
            cell: (test) => statisticText(test, test.statistic),
            values: ({ statistic, expected = Number.NaN }) => ({ Statistic: statistic, Expected: expected }),
          },
          { heading: "p", cell: (test) => flagged(formatP(test), rejects(test)), values: ({ p }) => ({ p }) },
          {
            heading: "What it means",
            cell: (test) => (
              <span class="sentence">
                <Message text={testMeaning(test, fit, checks)} />
              </span>
            ),
            isText: true,
          },
        ]}
        groups={[{ rows: tests }]}
      />
      {dependence && <Correlograms dependence={dependence} />}
      <Untested fit={fit} checks={checks} />
    </>
  );
}

function statisticText({ name, expected = 0 }: ResidualTest, value: number): string {
  switch (name) {
    case "uniformity":
      return `D = ${formatToPlace(value, -3)}`;
    case "normality":
      return `W = ${formatToPlace(value, -3)}`;
    case "dispersion":
      return `variance ${formatToPlace(value, -2)}`;
    case "outliers":
      return `${formatCount(value)}, expected ${formatToPlace(expected, -1)}`;
    case "predictions":
      return `χ²(${expected}) = ${formatToPlace(value, -1)}`;
    case "zeros":
      return `${percent(value)}, expected ${percent(expected)}`;
    case "time":
    case "space":
      return `r = ${formatToPlace(value, -3)}`;
  }
}

function Correlograms({ dependence: { byLag, byDistance } }: { dependence: Dependence }): JSX.Element | null {
  if (byLag.length + byDistance.length === 0) return null;
  return (
    <Figure
      wide
      caption="The correlation of the residuals' normal scores. They are taken at draws of the parameters, because residuals about fitted effects are correlated even under a right model."
    >
      {byLag.length > 0 && <Correlogram title="Within a unit, by lag" label="Periods apart" points={byLag} />}
      {byDistance.length > 0 && (
        <Correlogram title="Between neighbours, within a period" label="Kilometres apart" points={byDistance} />
      )}
    </Figure>
  );
}

function Untested({ fit: { model }, checks }: { fit: Fit; checks: Checks }): JSX.Element | null {
  const lacks = (test: string): boolean => !checks.tests.some(({ name }) => name === test);
  const needsPlaces = model.panel && !model.panel.lat && hasPeriodEffects(model);
  const text = !model.panel
    ? "Dependence in time and space is not tested, because the spec has no `panel:`."
    : sentences(
        lacks("time") && "Dependence in time is not tested, because too few rows follow each other.",
        lacks("space") &&
          (needsPlaces
            ? "Dependence in space is not tested: beside period effects, that needs `lat` and `lon` in `panel:`."
            : "Dependence in space is not tested, because too few rows share a period."),
      );
  return text ? (
    <p class="aside">
      <Message text={text} />
    </p>
  ) : null;
}

export function InfluentialRows({ fit }: { fit: MlFit }): JSX.Element {
  const { model } = fit;
  return (
    <>
      <p>{influenceMeaning(fit)}</p>
      <Table<MlFit["influential"][number]>
        caption="The rows that move a slope most. The shift is the estimate with the row less that without it, in standard errors, by a one-step approximation (DFBETAS)."
        columns={[
          { heading: "Where", cell: ({ row }) => placeOf(model.rows, row) },
          { heading: model.response.label, cell: ({ row }) => formatExact(model.response.values[row]) },
          { heading: "Slope", cell: ({ name }) => <Name text={name} />, isText: true },
          {
            heading: "Shift",
            cell: ({ shift }) => flagged(formatToPlace(shift, -2), Math.abs(shift) >= NOTABLE_SHIFT),
            values: ({ shift }) => ({ Shift: shift }),
          },
          ...groupColumns<{ row: number }>(model, ({ row }) => row),
        ]}
        groups={[{ rows: fit.influential }]}
      />
    </>
  );
}
