// What it takes to get the same page again: the spec, the seed, the version and the data's hash.
import type { JSX } from "preact";
import type { Study } from "../../analysis/fit.ts";
import { sampledView } from "../../analysis/gp/sampled.ts";
import { counted } from "../format.ts";
import { Facts } from "../layout.tsx";

export function Provenance({ study: { spec, seed, version, data, fits } }: { study: Study }): JSX.Element {
  const runs = fits
    .flatMap((fit) => sampledView(fit) ?? [])
    .map(({ model, backend, draws, sampling }) => (
      <div>
        {fits.length > 1 && `${model.name}: `}
        {counted(draws.chains, "chain")} of {counted(draws.perChain, "draw")} after{" "}
        {counted(sampling.warmup, "warm-up iteration")}, with the {backend} back end
        {sampling.lockStep && ` on ${sampling.lockStep.adapter}`}
      </div>
    ));
  return (
    <section id="provenance">
      <h2>How to reproduce this</h2>
      <p>
        Run the spec below with this version, seed, back end and data. The seed and the data shown here are the ones
        used, even where the command line replaced the spec's.
      </p>
      <Facts
        facts={[
          ["Version", `tildefit ${version}`],
          ["Seed", String(seed)],
          ["Sampling", runs.length > 0 ? runs : "No model gave draws."],
          ["Data", `${data.file}, ${counted(data.rowsInFile, "row")}`],
          ...(data.panel ? [["Panel", data.panel] as const] : []),
          ["SHA-256", <code>{data.sha256}</code>],
        ]}
      />
      <pre>{spec.source.text}</pre>
    </section>
  );
}
