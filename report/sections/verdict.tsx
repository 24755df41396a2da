// The convergence verdict on every model, which the page opens with.
import type { JSX } from "preact";
import type { Check, Fit, Severity, Study } from "../../analysis/fit.ts";
import { sampledView } from "../../analysis/gp/sampled.ts";
import { counted, listed } from "../format.ts";
import { GP_ESTIMATOR } from "../gp-text.ts";
import { Badge, Message } from "../layout.tsx";
import { estimatorName } from "../ml-text.ts";
import { modelAnchor } from "./model.tsx";

export const SEVERITY_WORDS: Record<Severity, string> = { pass: "Passed", warning: "Warning", failure: "Failed" };

const WORST_FIRST: readonly Severity[] = ["failure", "warning", "pass"];

const having = (fits: readonly Fit[], severity: Severity): Fit[] =>
  fits.filter(({ verdict }) => verdict.severity === severity);

export function Verdicts({ study }: { study: Study }): JSX.Element {
  return (
    <section id="verdict">
      <h2>Convergence</h2>
      <Overall study={study} />
      <NotesAhead fits={study.fits} />
      {study.unfinished.map(({ part, finding, advice }) => (
        <p class="banner failure">
          <strong>{part} did not finish.</strong> <Message text={`${finding} ${advice}`} />
        </p>
      ))}
      <p class="aside">
        {study.fits.some(sampledView) && "Sampled estimates come from random draws, made in independent chains. "}
        These checks ask whether the computed estimates can be trusted. They do not ask whether a model suits the data:
        for that, see its predictive check.
      </p>
      {study.failures.map(({ model, finding, advice }) => (
        <>
          <h4>Model {model.name}: no estimates</h4>
          <Checks checks={[{ name: "Fitting", severity: "failure", finding, advice }]} />
        </>
      ))}
      {WORST_FIRST.flatMap((severity) => having(study.fits, severity)).map((fit) => (
        <FitVerdict fit={fit} />
      ))}
    </section>
  );
}

function Overall({ study: { fits, failures } }: { study: Study }): JSX.Element {
  const named = (results: readonly Pick<Fit, "model">[]): string =>
    `${results.length > 1 ? "Models" : "Model"} ${listed(results.map(({ model }) => model.name))}`;
  const outcomes = [
    {
      severity: "failure",
      results: [...failures, ...having(fits, "failure")],
      outcome: "failed.",
      action: "Report nothing from a failed fit. What to do is below.",
    },
    {
      severity: "warning",
      results: having(fits, "warning"),
      outcome: "converged, with warnings.",
      action: "Read them before you rely on the estimates.",
    },
    { severity: "pass", results: having(fits, "pass"), outcome: "converged.", action: "Every check passed." },
  ];
  return (
    <>
      {outcomes
        .filter(({ results }) => results.length > 0)
        .map(({ severity, results, outcome, action }) => (
          <p class={`banner ${severity}`}>
            <strong>
              {named(results)} {outcome}
            </strong>{" "}
            {action}
          </p>
        ))}
    </>
  );
}

/** A fit can pass every check while a note says that its priors decide the answer. */
function NotesAhead({ fits }: { fits: readonly Fit[] }): JSX.Element | null {
  const models = fits.map(({ model }) => model).filter(({ notes }) => notes.length > 0);
  if (models.length === 0) return null;
  return (
    <p class="banner warning">
      <strong>Read the notes on the data and the formula,</strong> which these checks do not cover. Under “Rows used”:{" "}
      {models.map((model, position) => (
        <>
          {position > 0 && ", "}
          <a href={`#${modelAnchor(model)}`}>
            {counted(model.notes.length, "note")} on model {model.name}
          </a>
        </>
      ))}
      .
    </p>
  );
}

function FitVerdict({ fit }: { fit: Fit }): JSX.Element {
  const sampled = sampledView(fit);
  const repairs = sampled?.sampling.repairs ?? [];
  const estimator = fit.kind === "ml" ? estimatorName(fit) : GP_ESTIMATOR;
  return (
    <>
      <h4>
        Model {fit.model.name}:{" "}
        {sampled
          ? `${counted(sampled.draws.chains, "chain")} of ${counted(sampled.draws.perChain, "draw")}`
          : estimator}
      </h4>
      <Checks checks={fit.verdict.checks} />
      {repairs.length > 0 && (
        <p>
          <b>What the sampler repaired.</b> <Message text={repairs.join(" ")} />
        </p>
      )}
    </>
  );
}

function Checks({ checks }: { checks: readonly Check[] }): JSX.Element {
  return (
    <ul class="checks">
      {checks.map(({ name, severity, finding, advice }) => (
        <li>
          <Badge severity={severity}>{SEVERITY_WORDS[severity]}</Badge>
          <b>{name}</b>
          <div>
            <p>
              <Message text={finding} />
            </p>
            {advice && (
              <p>
                <b>What to do:</b> <Message text={advice} />
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
