// Checks a family's definition, built in or a user's: its names, links, functions and what each expression may read.
import { refuse, suggest } from "../../core/problem.ts";
import { VARIATES } from "../../core/variates.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import type { FamilySpec, Located } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";
import { FAMILY_CONSTANTS, FAMILY_FUNCTIONS } from "./functions.ts";

import { priorCall } from "./prior-call.ts";
import { linkNamed } from "./range.ts";

export { linkNamed };

/** Each name in scope, with the response, parameters and data arguments on which it depends. */
type Scope = Map<string, ReadonlySet<string>>;

/** Words that mean something else in a family call or among a model's priors. */
const RESERVED_FOR_ARGUMENTS = ["link", "Intercept", "b", "sd", "cor"];

export function validateFamily(family: FamilySpec): FamilySpec {
  if (family.parameters.length === 0) {
    refuse(family.name.span, "A family needs a parameter.", "Add one under parameters, such as mu: {link: log}.");
  }
  const scope: Scope = new Map([["y", new Set(["y"])]]);
  for (const name of FAMILY_CONSTANTS.keys()) scope.set(name, new Set());
  for (const { name } of [...family.parameters, ...family.data]) {
    if (RESERVED_FOR_ARGUMENTS.includes(name.value)) {
      refuse(name.span, `The name ${name.value} is reserved in formulas and priors.`, "Choose another name.");
    }
    declare(scope, name, new Set([name.value]));
  }
  const observed = new Set(["y", ...FAMILY_CONSTANTS.keys(), ...family.data.map(({ name }) => name.value)]);
  const checkReadsOnlyData = (expression: Expression, what: string): void => {
    for (const { name, span } of namesIn(expression)) {
      if (observed.has(name)) continue;
      refuse(span, `${what} cannot use "${name}": it sees only the data.`, `Use only ${[...observed].join(", ")}.`);
    }
  };

  for (const { link, prior } of family.parameters) {
    linkNamed(link);
    for (const { value } of prior ? priorCall(prior).args : []) checkReadsOnlyData(value, "A default prior");
  }
  if (family.requires) {
    checkReadsOnlyData(family.requires, "requires");
    inputsOf(family.requires, scope, false);
  }
  for (const { name, expression } of family.let) declare(scope, name, inputsOf(expression, scope, false));

  const used = inputsOf(family.logDensity, scope, false);
  if (!used.has("y")) {
    refuse(family.logDensity.span, "The log density never uses the response.", "Write the response as y.");
  }
  for (const { name } of family.parameters) {
    if (used.has(name.value)) continue;
    refuse(
      name.span,
      `The log density never uses the parameter ${name.value}, so the data could say nothing about it.`,
      "Use it in log_density, or remove it.",
    );
  }

  if (family.cdf) inputsOf(family.cdf, scope, false);
  for (const key of ["mean", "draw"] as const) {
    const expression = family[key];
    if (expression === undefined || !inputsOf(expression, scope, key === "draw").has("y")) continue;
    const culprit = namesIn(expression).find(({ name }) => scope.get(name)?.has("y"));
    refuse(culprit?.span, `A family's ${key} cannot depend on the response y.`, "Write it from the parameters alone.");
  }
  return family;
}

function declare(scope: Scope, { value, span }: Located<string>, inputs: ReadonlySet<string>): void {
  if (scope.has(value)) refuse(span, `The name ${value} is already taken in this family.`, "Choose another name.");
  scope.set(value, inputs);
}

/** Checks an expression, and finds what it depends on. */
function inputsOf(root: Expression, scope: Scope, mayDraw: boolean): Set<string> {
  const inputs = new Set<string>();
  const pending = [root];
  for (let expression = pending.pop(); expression !== undefined; expression = pending.pop()) {
    switch (expression.kind) {
      case "number":
        break;
      case "text":
        return refuse(expression.span, "A family computes with numbers, not text.", "Remove the quotes.");
      case "name": {
        const { name, span } = expression;
        const known =
          scope.get(name) ??
          refuse(
            span,
            `"${name}" is not defined at this point of the family.`,
            suggest(name, [...scope.keys()], "names"),
          );
        for (const input of known) inputs.add(input);
        break;
      }
      case "unary":
        pending.push(expression.operand);
        break;
      case "parentheses":
        pending.push(expression.inner);
        break;
      case "binary":
        pending.push(expression.right, expression.left);
        break;
      case "call":
        checkCall(expression, mayDraw);
        pending.push(...expression.args.map(({ value }) => value).reverse());
        break;
    }
  }
  return inputs;
}

function checkCall({ callee, args, span }: Call, mayDraw: boolean): void {
  const name = callee.text;
  if (VARIATES.has(name) && !mayDraw) {
    refuse(callee.span, `${name}() is random, so it may appear only in draw.`, "Move it there.");
  }
  const { arity } =
    FAMILY_FUNCTIONS.get(name) ??
    VARIATES.get(name) ??
    refuse(
      callee.span,
      `A family has no function "${name}".`,
      suggest(name, [...FAMILY_FUNCTIONS.keys(), ...(mayDraw ? VARIATES.keys() : [])], "functions"),
    );
  if (args.length !== arity) {
    const wanted = arity === 1 ? "1 argument" : `${arity} arguments`;
    refuse(span, `${name}() takes ${wanted}, not ${args.length}.`, `Give it ${wanted}.`);
  }
  for (const argument of args) {
    if (argument.name) refuse(argument.name.span, `The arguments of ${name}() have no names.`, "Give them in order.");
  }
}
