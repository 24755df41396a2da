// A model's equations and priors, typeset and aligned on their relations.
import type { ComponentChildren, JSX } from "preact";
import { describeModel, type Equation, type Piece } from "../../compiler/model/describe.ts";
import type { Model } from "../../compiler/model/model.ts";
import { hasGroups } from "../parameters.ts";
import { symbolFor } from "../symbols.ts";

export function Equations({ model }: { model: Model }): JSX.Element {
  const description = describeModel(model);
  return (
    <>
      <div class="equations">{description.model.map(line)}</div>
      {hasGroups(model) && model.method === "hmc" && (
        <p class="aside">
          Each <i>b</i> is a population effect, and each <i>r</i> is one group level's deviation from it.
        </p>
      )}
      {description.priors.length > 0 && <h4>Priors</h4>}
      <div class="equations">{description.priors.map(line)}</div>
    </>
  );
}

function line({ left, relation, right, note }: Equation): JSX.Element {
  return (
    <div>
      <span class="left">{left.map(typeset)}</span> <span>{relation === "~" ? "∼" : relation}</span>{" "}
      <span>
        <span class="right">{right.map(typeset)}</span> {note && <small>{note}</small>}
      </span>
    </div>
  );
}

function typeset({ text, role, subscript }: Piece): ComponentChildren {
  const base = {
    symbol: () => <i>{symbolFor(text)}</i>,
    data: () => <span class="data">{text}</span>,
    word: () => text,
    plain: () => text.replaceAll("-", "−"),
  }[role]();
  // In a subscript, a comma parts a group from its effect more legibly than the name's two underscores.
  return subscript === undefined ? base : [base, <sub>{subscript.replaceAll("__", ",\u2009")}</sub>];
}
