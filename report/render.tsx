// A study as one HTML page that needs no network and no script.
import type { ComponentChildren, JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Study } from "../analysis/fit.ts";
import { counted } from "./format.ts";
import { type Collector, Exported, Exports } from "./manuscript/collector.tsx";
import { Comparison } from "./sections/comparison.tsx";
import { Methods } from "./sections/methods.tsx";
import { FailedModel, FittedModel, modelAnchor } from "./sections/model.tsx";
import { Provenance } from "./sections/provenance.tsx";
import { Verdicts } from "./sections/verdict.tsx";
import { STYLE } from "./style.ts";

/** Even if a user's text ever got through as markup, it could run nothing and fetch nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** The same study always gives the same bytes. The `collector` gets its tables and figures. */
export function renderReport(study: Study, collector?: Collector): string {
  const page = (
    <Exports.Provider value={collector && { collector, section: "study" }}>
      <Page study={study} />
    </Exports.Provider>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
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
  const title = study.spec.title ?? `Analysis of ${data.file}`;
  const before: Part[] = [["comparison", "Models side by side", fits.length > 1 && <Comparison fits={fits} />]];
  const after: Part[] = [
    ["methods", "Methods", fits.length > 0 && <Methods study={study} />],
    ["provenance", "How to reproduce this", <Provenance study={study} />],
  ];
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        {/* Without an icon of its own, a page that is served makes the browser ask for one. */}
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <header>
          <h1>{title}</h1>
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
            <FittedModel fit={fit} data={data} />
          ))}
          {failures.map((failure) => (
            <FailedModel failure={failure} data={data} />
          ))}
          {contentOf(after)}
        </main>
      </body>
    </html>
  );
}
