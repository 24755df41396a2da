// The page of a calibration: for each model its verdict, and the ECDF of each quantity's ranks within its band.
import type { JSX } from "preact";
import { type Calibration, FALSE_ALARM_RATE, type RankedQuantity } from "../analysis/calibration/calibration.ts";
import { RANKED_DRAWS } from "../analysis/calibration/simulate.ts";
import { renderDocument } from "./document.tsx";
import { counted, formatSignificant } from "./format.ts";
import { Badge, Figure } from "./layout.tsx";
import { domainAround } from "./plots/axes.ts";
import { horizontal, type Point, polyline } from "./plots/paths.ts";
import { Plot } from "./plots/plot.tsx";
import { Stroke } from "./plots/stroke.tsx";
import { BLUE, MUTED, ORANGE, PALE_BLUE } from "./plots/theme.ts";

const MOST_PANELS = 60;
const VERDICTS = { pass: "Calibrated", warning: "Calibrated, with warnings", failure: "Failed" } as const;

function RankEcdf({ quantity, calibration }: { quantity: RankedQuantity; calibration: Calibration }): JSX.Element {
  const { runs, band } = calibration;
  const excess = (counts: readonly number[]): Point[] =>
    [0, ...counts, runs].map((count, at) => [at / (RANKED_DRAWS + 1), count / runs - at / (RANKED_DRAWS + 1)]);
  const outline = [...excess(band.lower), ...excess(band.upper).reverse()];
  const curve = excess(quantity.counts);
  const colour = quantity.fault ? ORANGE : BLUE;
  const finding = `p = ${formatSignificant(quantity.p, 2)}${quantity.fault ? `, ${quantity.fault}` : ""}`;
  return (
    <Plot
      title={quantity.name}
      x={{ label: "Share of the draws below the truth", domain: [0, 1] }}
      y={{ label: "ECDF less uniform", domain: domainAround([...outline, ...curve].map(([, value]) => value)) }}
      height={110}
      legend={[{ text: finding, colour, mark: "line" }]}
    >
      {({ x, y, left, right }) => {
        const path = (points: readonly Point[]): string =>
          polyline(points.map(([share, value]) => [x(share), y(value)]));
        return (
          <>
            <path d={path(outline)} fill={PALE_BLUE} />
            <Stroke path={horizontal(y(0), left, right)} colour={MUTED} />
            <Stroke path={path(curve)} colour={colour} width={1.6} />
          </>
        );
      }}
    </Plot>
  );
}

function Section({ calibration }: { calibration: Calibration }): JSX.Element {
  const { model, formula, runs, quantities, verdict } = calibration;
  const shown =
    quantities.length > MOST_PANELS ? quantities.toSorted((a, b) => a.p - b.p).slice(0, MOST_PANELS) : quantities;
  return (
    <section>
      <h2>
        Model {model} <Badge severity={verdict.severity}>{VERDICTS[verdict.severity]}</Badge>
      </h2>
      <p>
        <code>{formula}</code>
      </p>
      <ul>
        {verdict.checks.map(({ finding, advice }) => (
          <li>
            {finding} {advice}
          </li>
        ))}
      </ul>
      {runs > 0 && (
        <Figure
          caption={
            `The ranks of the truth in ${counted(runs, "run")}. If the model is calibrated, all curves stay inside their bands ` +
            `with a probability of at least ${100 * (1 - FALSE_ALARM_RATE)}%.` +
            (shown.length < quantities.length
              ? ` These are the ${shown.length} least uniform of ${quantities.length}.`
              : "")
          }
        >
          {shown.map((quantity) => (
            <RankEcdf quantity={quantity} calibration={calibration} />
          ))}
        </Figure>
      )}
    </section>
  );
}

export function renderCalibration(
  calibrations: readonly Calibration[],
  about: { title: string; version: string; seed: number },
): string {
  const title = `Calibration: ${about.title}`;
  return renderDocument(
    title,
    <>
      <header>
        <h1>{title}</h1>
        <p class="aside">
          From simulated responses, by tildefit {about.version} with the seed {about.seed}
        </p>
      </header>
      <main>
        <p>
          Each run draws the parameters from their priors, simulates a response for every row, and fits it. If the
          simulation and the fit agree, the true value is equally likely to take any rank among {RANKED_DRAWS} posterior
          draws. A hump above 0 means that the posterior lies too high, and a dip that it lies too low. A hump followed
          by a dip means that it is too narrow, and the reverse too wide. This tests the computation, and not whether
          the model suits your data.
        </p>
        {calibrations.map((calibration) => (
          <Section calibration={calibration} />
        ))}
      </main>
    </>,
  );
}
