// The curves and surfaces of the Gaussian processes that were fitted on a basis.
import { groups, max } from "d3-array";
import type { JSX } from "preact";
import type { BayesFit } from "../../analysis/fit.ts";
import { basisCurve, basisMap, type Spot } from "../../analysis/gp/surface.ts";
import type { Model } from "../../compiler/model/model.ts";
import { formatSignificant } from "../format.ts";
import { Figure } from "../layout.tsx";
import { scaleName } from "../link-scale.ts";
import { domainAround } from "../plots/axes.ts";
import { DriverCurve } from "../plots/drivers.tsx";
import { dot } from "../plots/paths.ts";
import { Plot } from "../plots/plot.tsx";
import { Stroke } from "../plots/stroke.tsx";
import { BLUE, ORANGE, WIDE_WIDTH } from "../plots/theme.ts";

/** From the lowest values to the highest, through grey at 0. */
const SHADES = [BLUE, "#5f8dba", "#9fb6cf", "#d4d4d4", "#e0b08f", "#d7814d", ORANGE];
const MIDDLE = 3;
const LATITUDE = /^lat(itude)?$/i;

export const hasSurfaces = ({ predictors }: Model): boolean =>
  predictors.some(({ bases }) => bases.some(({ gp }) => gp));

export function Surfaces({ fit }: { fit: BayesFit }): JSX.Element {
  const plots = fit.model.predictors.flatMap((predictor) =>
    predictor.bases.flatMap((basis) => {
      const inputs = basis.gp?.term.inputs.filter(({ sd }) => sd > 0);
      if (!inputs) return [];
      const effect = `Effect on ${predictor.parameter}${scaleName(predictor)}`;
      if (inputs.length === 1) {
        const curve = basisCurve(fit, basis, inputs[0]);
        const domain = domainAround([...curve.lower, ...curve.upper]);
        return <DriverCurve input={inputs[0].label} response={effect} curve={curve} domain={domain} />;
      }
      const [across, down] = LATITUDE.test(inputs[0].label) ? [inputs[1], inputs[0]] : inputs;
      const spots = basisMap(fit, basis, across, down);
      return <Surface title={`${basis.label}: ${effect}`} across={across.label} down={down.label} spots={spots} />;
    }),
  );
  return (
    <Figure
      wide
      caption="Each process about its average over the rows. A curve has its 95% band. A map shows the posterior mean where there are rows, by the first two inputs and averaged over any others."
    >
      {plots}
    </Figure>
  );
}

function Surface({
  title,
  across,
  down,
  spots,
}: {
  title: string;
  across: string;
  down: string;
  spots: Spot[];
}): JSX.Element {
  const step = (max(spots, ({ value }) => Math.abs(value)) || 1) / MIDDLE;
  return (
    <Plot
      title={title}
      x={{ label: across, domain: domainAround(spots.map(({ x }) => x)) }}
      y={{ label: down, domain: domainAround(spots.map(({ y }) => y)) }}
      legend={[0, 1, MIDDLE, 5, 6].map((shade) => ({
        text: formatSignificant((shade - MIDDLE) * step, 2),
        colour: SHADES[shade],
        mark: "dot",
      }))}
      width={WIDE_WIDTH}
      height={300}
    >
      {({ x, y }) =>
        groups(spots, ({ value }) => MIDDLE + Math.round(value / step)).map(([shade, own]) => (
          <Stroke
            path={own.map((spot) => dot(x(spot.x), y(spot.y)))}
            colour={SHADES[shade]}
            width={spots.length > 400 ? 7 : 11}
            round
          />
        ))
      }
    </Plot>
  );
}
