// Finds a model's family, in its formula or beside it, and sorts the family's arguments by what they give.
import { refuse, type Span, suggest } from "../../core/problem.ts";
import type { Argument, Call, Expression } from "../../grammar/ast.ts";
import { printExpression } from "../../grammar/print.ts";
import type { FamilySpec, ModelSpec } from "../../grammar/spec.ts";
import { familyNames, isFamilyName, resolveFamily } from "../families/catalogue.ts";
import type { CombinatorName } from "../families/combinators.ts";
import { valueNames } from "../families/evaluate.ts";
import { layersOf } from "../families/layers.ts";
import { LINKS, type LinkName } from "../families/links.ts";
import { linkNamed, type Transform, transformOf } from "../families/range.ts";
import { type PredictorTerms, readPredictorTerms } from "./bars.ts";
import { readResponse } from "./response.ts";
import { unshielded } from "./variable.ts";

export interface PredictorPlan extends PredictorTerms, Transform {
  readonly parameter: string;
}

/** Everything that a model's formula says, before any data are seen. */
export interface Plan {
  readonly family: FamilySpec;
  readonly response: Expression;
  /** In the family's order, like the predictors. */
  readonly data: ReadonlyMap<string, Expression>;
  readonly predictors: readonly PredictorPlan[];
}

interface FamilyCall {
  readonly name: Call["callee"];
  readonly terms: Expression;
  readonly named: readonly Argument[];
  readonly span: Span;
}

export function planModel(spec: ModelSpec, userFamilies: readonly FamilySpec[]): Plan {
  const call = spec.family ? callBeside(spec, spec.family, userFamilies) : callWithin(spec.formula.right, userFamilies);
  const names = new Set(call.named.flatMap(({ name }) => name?.text ?? []));
  const named = resolveFamily(call.name.text, userFamilies, { span: call.name.span, given: names });
  const { response, data: besideResponse } = readResponse(spec.formula.response, named);
  const given = namedArguments([...besideResponse, ...call.named], named);
  const hasThresholds = named.parameters.some(({ isThresholds }) => isThresholds);
  const family = withThresholdLink(named, given.get("link"));

  const data = new Map(
    family.data.map(({ name: { value: name } }) => [
      name,
      unshielded(
        given.get(name) ??
          refuse(
            call.span,
            `The family ${family.name.value} needs the argument ${name}.`,
            `Add it, as in ${family.name.value}(${spec.family ? "" : "x, "}${name} = column).`,
          ),
      ),
    ]),
  );
  const predictors = family.parameters.flatMap((declared, position): PredictorPlan[] => {
    const parameter = declared.name.value;
    const terms = position === 0 ? call.terms : given.get(parameter);
    const chosen = position === 0 && hasThresholds ? undefined : given.get(linkArgument(family, position));
    if (terms === undefined) {
      if (chosen === undefined) return [];
      refuse(chosen.span, `${parameter} has a link but no predictor.`, `Add ${parameter} = 1, or remove the link.`);
    }
    if (declared.size) {
      refuse(terms.span, `${parameter} is a vector, which cannot have a predictor.`, "Remove this argument.");
    }
    if (position > 0 && terms.kind === "number" && terms.value !== 1) {
      refuse(
        terms.span,
        `${parameter} = takes a predictor, not a value.`,
        `To fix it, put "${parameter}: constant(${terms.value})" under priors.`,
      );
    }
    const usual = transformOf(declared);
    const read = readPredictorTerms(terms, spec.family === undefined);
    if (position === 0 && hasThresholds && !read.population.hasIntercept) {
      refuse(terms.span, "The thresholds are this family's intercept, which cannot be removed.", "Leave out the 0.");
    }
    return [{ parameter, ...usual, ...(chosen && { link: chosenLink(chosen, parameter, usual) }), ...read }];
  });
  return { family, response, data, predictors };
}

/** As in brms, `link =` chooses the latent distribution of a family with thresholds. */
function withThresholdLink(family: FamilySpec, chosen: Expression | undefined): FamilySpec {
  if (!chosen) return family;
  const parameters = family.parameters.map((parameter) => {
    if (!parameter.isThresholds) return parameter;
    const value = chosenLink(chosen, "a probability", { link: "logit" });
    return { ...parameter, link: { value, span: chosen.span } };
  });
  return { ...family, parameters };
}

const isFamilyCall = (right: Expression, userFamilies: readonly FamilySpec[]): right is Call =>
  right.kind === "call" && isFamilyName(right.callee.text, userFamilies);

function callWithin(right: Expression, userFamilies: readonly FamilySpec[]): FamilyCall {
  if (right.kind !== "call") {
    let first: Expression = right;
    while (first.kind === "binary") first = first.left;
    if (isFamilyCall(first, userFamilies)) {
      refuse(right.span, "Some terms stand outside the family.", `Move them inside ${first.callee.text}(…).`);
    }
    const names = familyNames(userFamilies);
    refuse(
      right.span,
      "The formula names no family.",
      `Write ${names[0]}(${printExpression(right)}), or add "family: ${names[0]}" beside the formula. ` +
        `The families are ${names.join(", ")}.`,
    );
  }
  const [first, ...named] = right.args;
  if (first === undefined || first.name !== undefined) {
    const name = right.callee.text;
    refuse(
      right.span,
      `${name}() needs its terms first.`,
      `Write ${name}(x + z), or ${name}(1) for an intercept alone.`,
    );
  }
  return { name: right.callee, terms: first.value, named, span: right.span };
}

function callBeside({ formula }: ModelSpec, beside: Expression, userFamilies: readonly FamilySpec[]): FamilyCall {
  const { span } = beside;
  if (isFamilyCall(formula.right, userFamilies)) {
    refuse(span, "The formula already names a family.", "Remove family:, or the family call in the formula.");
  }
  if (beside.kind !== "call")
    return { name: { text: wordOf(beside, "family"), span }, terms: formula.right, named: [], span };
  // As in R, an unnamed first argument is the link.
  const named = beside.args.map((argument, position) =>
    position === 0 && !argument.name ? { ...argument, name: { text: "link", span: argument.value.span } } : argument,
  );
  return { name: beside.callee, terms: formula.right, named, span };
}

const linkArgument = (family: FamilySpec, position: number): string =>
  position === 0 ? "link" : `link_${family.parameters[position].name.value}`;

const PREFIX_FOR: ReadonlyMap<string, CombinatorName> = new Map([
  ["zi", "zero_inflated"],
  ["hu", "hurdle"],
  ...["lb", "ub"].map((key) => [key, "truncated"] as const),
  ...["cens", "left", "right"].map((key) => [key, "censored"] as const),
]);

function namedArguments(args: readonly Argument[], family: FamilySpec): Map<string, Expression> {
  const allowed = [
    ...[...family.data, ...family.parameters.slice(1)].map(({ name }) => name.value),
    ...family.parameters.map((_, position) => linkArgument(family, position)),
    ...layersOf(family).flatMap(({ optional = [] }) => optional.filter((key) => !valueNames(family).includes(key))),
  ];
  const given = new Map<string, Expression>();
  for (const { name, value } of args) {
    if (name === undefined) {
      refuse(
        value.span,
        "Only a family's first argument goes without a name.",
        `Join terms with + instead of a comma, or name the argument: ${allowed.join(", ")}.`,
      );
    }
    if (!allowed.includes(name.text)) {
      const message = `The family ${family.name.value} has no argument "${name.text}".`;
      const prefix = PREFIX_FOR.get(name.text);
      const combined = prefix && `Use ${prefix}_${family.name.value}, which has it.`;
      refuse(name.span, message, combined ?? suggest(name.text, allowed, "arguments"));
    }
    if (given.has(name.text)) refuse(name.span, `${name.text} is given twice.`, "Remove one of them.");
    given.set(name.text, value);
  }
  return given;
}

function wordOf(expression: Expression, noun: string): string {
  if (expression.kind === "name") return expression.name;
  if (expression.kind === "text") return expression.value;
  return refuse(expression.span, `This is not the name of a ${noun}.`, `Write the ${noun}'s name alone.`);
}

function chosenLink(expression: Expression, parameter: string, { link: usual, bounds }: Transform): LinkName {
  const link = linkNamed({ value: wordOf(expression, "link"), span: expression.span });
  // Bounds are mapped from the usual link's range, so another link must have just that range.
  const fits = (name: LinkName): boolean =>
    LINKS[name].lower >= LINKS[usual].lower &&
    (bounds ? LINKS[name].upper === LINKS[usual].upper : LINKS[name].upper <= LINKS[usual].upper);
  if (!fits(link)) {
    const { lower, upper } = bounds ?? LINKS[usual];
    refuse(
      expression.span,
      `The ${link} link would let ${parameter} leave its range, from ${lower} to ${upper}.`,
      `Use one of ${(Object.keys(LINKS) as LinkName[]).filter(fits).join(", ")}.`,
    );
  }
  return link;
}
