// Tests that a family's log density and gradient, as the compiler rewrites them, stay finite far from ordinary values.
import { logLikelihood } from "../../compiler/density/log-likelihood.ts";
import { valueNames } from "../../compiler/families/evaluate.ts";
import { lawOf } from "../../compiler/families/law.ts";
import { reachedBy } from "../../compiler/families/layers.ts";
import { inverseLink } from "../../compiler/families/links.ts";
import { transformOf } from "../../compiler/families/range.ts";
import { briefly, valuesText } from "../../compiler/families/trials.ts";
import { gradient } from "../../compiler/graph/gradient.ts";
import { createGraph } from "../../compiler/graph/graph.ts";
import { interpret } from "../../compiler/graph/interpret.ts";
import { SCALAR } from "../../compiler/graph/node.ts";
import { numbers } from "../../core/numbers.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { type FamilyFinding, passed } from "./finding.ts";

/** On the scale of a parameter's link. */
const FURTHEST = 20;
const LEVELS = [1e-6, 0.5, 1 - 1e-6];
/** Below this, a log density is on its way out of the range of a double, whatever its form. */
const OVERFLOWING = -1e100;
/** No posterior has a row that is this improbable, so a fault beyond it can only hinder a search. */
const IMPROBABLE = -500;
const NAME = "extremes";

/** The log density and its slope, as one parameter moves along the scale of its link. */
function along(family: FamilySpec, moved: number): (position: number, y: number, values: Float64Array) => Float64Array {
  const g = createGraph();
  const vector = g.vector("point", "parameter");
  const position = g.input(vector, "position");
  const bindings = new Map(["y", ...valueNames(family)].map((name) => [name, g.input(vector, name)]));
  const parameter = family.parameters[moved];
  bindings.set(parameter.name.value, inverseLink(g, transformOf(parameter), position));
  const density = logLikelihood(g, family, bindings);
  const program = {
    name: "point",
    outputs: [density, ...gradient(g, density, [position])].map((node) => ({ axis: SCALAR, node })),
  };
  return (at, y, values) => interpret(program, { point: Float64Array.of(at, y, ...values) });
}

function* faults(family: FamilySpec, moved: number, trials: readonly Float64Array[]): Generator<FamilyFinding> {
  const law = lawOf(family);
  const evaluate = along(family, moved);
  const transform = transformOf(family.parameters[moved]);
  const saysInfinity = reachedBy(family.logDensity, family).has("Inf");
  for (const values of trials) {
    for (const [y, side] of LEVELS.map(law.derived.tableAt(values).quantile).flatMap((point) => [
      [point, -1],
      [point, 1],
    ])) {
      const valuesAt = (position: number): Float64Array =>
        values.with(moved, inverseLink(numbers, transform, position));
      const isFaulty = (position: number): boolean => {
        const [lowest, highest] = [law.lowest(valuesAt(position)), law.highest(valuesAt(position))];
        const isInside = law.isDiscrete ? y >= lowest && y <= highest : y > lowest && y < highest;
        return isInside && !evaluate(position, y, values).every(Number.isFinite);
      };
      const first = Array.from({ length: FURTHEST + 1 }, (_, step) => side * step).find(isFaulty);
      if (first === undefined) continue;
      // How improbable the row had become just before tells a true overflow from a fault of the formula.
      let [sound, faulty] = [first === 0 ? 0 : first - side, first];
      for (let step = 0; step < 40; step++) {
        const middle = (sound + faulty) / 2;
        if (isFaulty(middle)) faulty = middle;
        else sound = middle;
      }
      const [[last], [value]] = [evaluate(sound, y, values), evaluate(first, y, values)];
      if (last < OVERFLOWING && first !== 0) continue;
      const isMild = (last < IMPROBABLE && first !== 0) || (value === -Infinity && saysInfinity);
      const what = Number.isFinite(value)
        ? "The gradient of the log density is not finite"
        : `The log density is ${value}`;
      yield {
        name: NAME,
        severity: isMild ? "warning" : "failure",
        finding: `${what} at y = ${briefly(y)}, ${valuesText(family, valuesAt(first))}.`,
        advice:
          "If y cannot occur there, say so with lower or upper, or bound the parameter. " +
          "Otherwise keep to logarithms, with log1p, expm1, log1p_exp and log_sum_exp.",
        place: family.logDensity.span,
      };
    }
  }
}

export function checkExtremes(family: FamilySpec, trials: readonly Float64Array[]): FamilyFinding {
  // An ordered element cannot move far alone.
  const movable = [...family.parameters.keys()].filter((at) => !family.parameters[at].isOrdered);
  const found = movable.flatMap((moved) => [...faults(family, moved, trials)]);
  return (
    found.find(({ severity }) => severity === "failure") ??
    found[0] ??
    passed(NAME, `The log density and its gradient are finite out to ±${FURTHEST} on the scale of each link.`)
  );
}
