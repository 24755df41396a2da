// The methods paragraphs, as they are also written for a manuscript.
import type { JSX } from "preact";
import type { Study } from "../../analysis/fit.ts";
import { methodsOf } from "../methods/study.ts";

export function Methods({ study }: { study: Study }): JSX.Element {
  return (
    <section id="methods">
      <h2>Methods</h2>
      <p class="aside">Written from the models as they were fitted, for you to adapt in a manuscript.</p>
      {methodsOf(study).map((paragraph) => (
        <p>{paragraph}</p>
      ))}
    </section>
  );
}
