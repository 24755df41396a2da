// A study as one HTML page that needs no network and no script.
import type { ComponentChildren, JSX } from "preact";
import type { Study } from "../analysis/fit.ts";
import { renderDocument } from "./document.tsx";
import { counted } from "./format.ts";
import { type Collector, Exported, Exports } from "./manuscript/collector.tsx";
import { Comparison } from "./sections/comparison.tsx";
import { DriversSection } from "./sections/drivers.tsx";
import { Methods } from "./sections/methods.tsx";
import { FailedModel, FittedModel, modelAnchor } from "./sections/model.tsx";
import { Provenance } from "./sections/provenance.tsx";
import { ScenarioSection } from "./sections/scenarios.tsx";
import { SubsetsSection } from "./sections/subsets.tsx";
import { ValidationSection } from "./sections/validation.tsx";
import { Verdicts } from "./sections/verdict.tsx";

const titleOf = ({ spec, data }: Study): string => spec.title ?? `Analysis of ${data.file}`;

/** The same study always gives the same bytes. The `collector` gets its tables and figures. */
export function renderReport(study: Study, collector?: Collector): string {
  const page = (
    <Exports.Provider value={collector && { collector, section: "study" }}>
      <Page study={study} />
    </Exports.Provider>
  );
  return renderDocument(titleOf(study), page);
}

/** A section about the whole study, whose content carries the anchor as its id. Without content it is left out. */
type Part = readonly [anchor: string, heading: string, content: ComponentChildren];

const linksTo = (parts: readonly Part[]): ComponentChildren =>
  parts.map(([anchor, heading, content]) => content && <a href={`#${anchor}`}>{heading}</a>);

const contentOf = (parts: readonly Part[]): ComponentChildren =>
  parts.map(([anchor, , content]) => content && <Exported as={anchor}>{content}</Exported>);

function Page({ study }: { study: Study }): JSX.Element {
  const { fits, failures, data } = study;
  const models = [...fits, ...failures].map(({ model }) => model);
  const before: Part[] = [["comparison", "Models side by side", fits.length > 1 && <Comparison study={study} />]];
  const { runs = [], subsetFits = [] } = study.validation ?? {};
  const after: Part[] = [
    ["drivers", "Drivers", study.drivers && <DriversSection drivers={study.drivers} />],
    ["subsets", "Subsets", subsetFits.length > 0 && <SubsetsSection fits={subsetFits} />],
    ["validation", "Validation", runs.length > 0 && <ValidationSection runs={runs} />],
    ["scenarios", "Scenarios", study.scenarios && <ScenarioSection scenarios={study.scenarios} />],
    ["methods", "Methods", fits.length > 0 && <Methods study={study} />],
    ["provenance", "How to reproduce this", <Provenance study={study} />],
  ];
  return (
    <>
      <header>
        <h1>{titleOf(study)}</h1>
        <p class="aside">
          {counted(models.length, "model")} of {data.file}, by tildefit {study.version}
        </p>
        <nav>
          <a href="#verdict">Convergence</a>
          {linksTo(before)}
          {models.map((model) => (
            <a href={`#${modelAnchor(model)}`}>Model {model.name}</a>
          ))}
          {linksTo(after)}
        </nav>
      </header>
      <main>
        <Verdicts study={study} />
        {contentOf(before)}
        {fits.map((fit) => (
          <FittedModel fit={fit} data={data} curves={study.curves?.get(fit.model.name)} map={study.map} />
        ))}
        {failures.map((failure) => (
          <FailedModel failure={failure} data={data} />
        ))}
        {contentOf(after)}
      </main>
    </>
  );
}
