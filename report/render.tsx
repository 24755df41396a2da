// A study as one HTML page that needs no network and no script.
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Study } from "../analysis/fit.ts";
import { counted } from "./format.ts";
import { Comparison } from "./sections/comparison.tsx";
import { FailedModel, FittedModel, modelAnchor } from "./sections/model.tsx";
import { Provenance } from "./sections/provenance.tsx";
import { Verdicts } from "./sections/verdict.tsx";
import { STYLE } from "./style.ts";

/** Even if a user's text ever got through as markup, it could run nothing and fetch nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** The same study always gives the same bytes. */
export function renderReport(study: Study): string {
  return `<!doctype html>\n${renderToString(<Page study={study} />)}\n`;
}

function Page({ study }: { study: Study }): JSX.Element {
  const { fits, failures, data } = study;
  const models = [...fits, ...failures].map(({ model }) => model);
  const title = study.spec.title ?? `Analysis of ${data.file}`;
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
            {counted(models.length, "Bayesian model")} of {data.file}, by tildefit {study.version}
          </p>
          <nav>
            <a href="#verdict">Convergence</a>
            {fits.length > 1 && <a href="#comparison">Models side by side</a>}
            {models.map((model) => (
              <a href={`#${modelAnchor(model)}`}>Model {model.name}</a>
            ))}
            <a href="#provenance">How to reproduce this</a>
          </nav>
        </header>
        <main>
          <Verdicts study={study} />
          {fits.length > 1 && <Comparison fits={fits} />}
          {fits.map((fit) => (
            <FittedModel fit={fit} data={data} />
          ))}
          {failures.map((failure) => (
            <FailedModel failure={failure} data={data} />
          ))}
          <Provenance study={study} />
        </main>
      </body>
    </html>
  );
}
