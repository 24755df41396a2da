// One model's part of the page: which sections it has, and in what order.

import type { ComponentChildren, JSX } from "preact";
import type { RegionMap } from "../../analysis/comparison/region-map.ts";
import type { ResponseCurve } from "../../analysis/effect-curves.ts";
import type { BayesFit, DataRecord, FailedFit, Fit } from "../../analysis/fit.ts";
import type { MlFit } from "../../analysis/ml/fit.ts";
import type { Model } from "../../compiler/model/model.ts";
import { Exported } from "../manuscript/collector.tsx";
import { hasGroups } from "../parameters.ts";
import { checkSections } from "./checks.tsx";
import { Coefficients } from "./coefficients.tsx";
import { Densities, Traces } from "./draws.tsx";
import { Effects } from "./effects.tsx";
import { Equations } from "./equations.tsx";
import { gpSections } from "./gp.tsx";
import { hasSurfaces, Surfaces } from "./gp-surfaces.tsx";
import { Groups } from "./groups.tsx";
import { GoodnessOfFit, MlCoefficients, StandardErrors } from "./ml.tsx";
import { RowsUsed } from "./rows.tsx";

export type Section = readonly [heading: string, content: ComponentChildren];

export const modelAnchor = (model: Model): string =>
  `model-${model.name.replace(/[^A-Za-z0-9_]/g, (character) => `-${character.charCodeAt(0)}-`)}`;

const description = (model: Model, data: DataRecord, separated?: number): Section[] => [
  ["Equations", <Equations model={model} />],
  ["Rows used", <RowsUsed model={model} data={data} separated={separated} />],
];

const bayesSections = (fit: BayesFit, map?: RegionMap): Section[] => [
  ["Coefficients", <Coefficients fit={fit} />],
  ["Gaussian processes", hasSurfaces(fit.model) && <Surfaces fit={fit} />],
  ["Posterior densities", <Densities fit={fit} />],
  ["Group effects", hasGroups(fit.model) && <Groups fit={fit} map={map} />],
  ["Traces", <Traces fit={fit} />],
];

const mlSections = (fit: MlFit): Section[] => [
  ["Coefficients", <MlCoefficients fit={fit} />],
  ["Standard errors", <StandardErrors fit={fit} />],
  ["Goodness of fit", <GoodnessOfFit fit={fit} />],
];

function ownSections(fit: Fit, map?: RegionMap): Section[] {
  if (fit.kind === "gp") return gpSections(fit);
  return fit.kind === "ml" ? mlSections(fit) : bayesSections(fit, map);
}

export function FittedModel(props: {
  fit: Fit;
  data: DataRecord;
  curves?: readonly ResponseCurve[];
  map?: RegionMap;
}): JSX.Element {
  const { fit, data, curves, map } = props;
  const effects: Section = ["Effect plots", curves && <Effects model={fit.model} curves={curves} />];
  return (
    <ModelPart
      model={fit.model}
      alarm={fit.verdict.severity === "failure" ? "Do not report these estimates." : undefined}
      sections={[
        ...description(fit.model, data, fit.kind === "ml" ? fit.separated.rows.length : 0),
        ...ownSections(fit, map).toSpliced(1, 0, effects),
        ...checkSections(fit),
      ]}
    />
  );
}

export function FailedModel({ failure, data }: { failure: FailedFit; data: DataRecord }): JSX.Element {
  return (
    <ModelPart model={failure.model} alarm="There are no estimates." sections={description(failure.model, data)} />
  );
}

/** A section without content is left out. */
function ModelPart({ model, alarm, sections }: { model: Model; alarm?: string; sections: Section[] }): JSX.Element {
  const shown = sections.filter(([, content]) => content);
  const anchor = modelAnchor(model);
  return (
    <section class="model" id={anchor}>
      <h2>Model {model.name}</h2>
      {alarm && (
        <p class="banner failure">
          <strong>{alarm}</strong> This fit failed: the <a href="#verdict">convergence verdict</a> says why.
        </p>
      )}
      <pre>{model.formula}</pre>
      <nav>
        {shown.map(([heading], position) => (
          <a href={`#${anchor}.${position}`}>{heading}</a>
        ))}
      </nav>
      {shown.map(([heading, content], position) => (
        <section id={`${anchor}.${position}`}>
          <h3>{heading}</h3>
          <Exported as={`${model.name} ${heading}`}>{content}</Exported>
        </section>
      ))}
    </section>
  );
}
