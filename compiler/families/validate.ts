// Checks a family's definition, built in or a user's: its names, links, functions and what each expression may read.
import { refuse, suggest } from "../../core/problem.ts";
import { VARIATES } from "../../core/variates.ts";
import type { Call, Expression } from "../../grammar/ast.ts";
import type { FamilyParameterSpec, FamilySpec, Located } from "../../grammar/spec.ts";
import { isPlainName } from "../../grammar/tokens.ts";
import { namesIn } from "../../grammar/walk.ts";
import { FAMILY_CONSTANTS, FAMILY_FUNCTIONS } from "./functions.ts";
import { LINKS } from "./links.ts";
import { priorCall } from "./prior-call.ts";
import { finiteEnds, linkNamed, rangeOf } from "./range.ts";

interface Scope {
  /** Each name, with the response, parameters and data arguments on which it depends. */
  readonly names: Map<string, ReadonlySet<string>>;
  readonly vectors: ReadonlyMap<string, FamilyParameterSpec>;
  readonly hasThresholds: boolean;
}

/** Words that mean something else in a family call or among a model's priors. */
const RESERVED_FOR_ARGUMENTS = ["link", "Intercept", "b", "sd", "cor", "fe"];

export function validateFamily(family: FamilySpec): FamilySpec {
  const scope = declareArguments(family);
  const observed = ["y", ...FAMILY_CONSTANTS.keys(), ...family.data.map(({ name }) => name.value)];
  for (const [position, parameter] of family.parameters.entries()) {
    checkParameter(parameter, position, family);
    const { prior, size } = parameter;
    for (const { value } of prior ? priorCall(prior).args : []) checkReadsOnly(value, observed, "A default prior");
    if (size) checkAlone(size, family.support === "ordinal" ? ["categories"] : [], "A size", scope);
  }
  if (family.requires) checkAlone(family.requires, observed, "requires", scope);
  for (const { name, expression } of family.let) declare(scope, name, inputsOf(expression, scope, false));

  const used = inputsOf(family.logDensity, scope, false);
  const limits = [family.lower, family.upper].flatMap((limit) => (limit ? [...inputsOf(limit, scope, false)] : []));
  // A uniform density meets the response only in its limits.
  if (!used.has("y") && !(family.lower || family.upper)) {
    refuse(family.logDensity.span, "The log density never uses the response.", "Write the response as y.");
  }
  for (const { name } of family.parameters) {
    if (used.has(name.value) || limits.includes(name.value)) continue;
    refuse(
      name.span,
      `The log density never uses the parameter ${name.value}, so the data could say nothing about it.`,
      "Use it in log_density, or remove it.",
    );
  }

  for (const expression of [family.cdf, family.ccdf]) if (expression) inputsOf(expression, scope, false);
  for (const key of ["mean", "draw", "lower", "upper"] as const) {
    const expression = family[key];
    if (expression === undefined || !inputsOf(expression, scope, key === "draw").has("y")) continue;
    const culprit = namesIn(expression).find(({ name }) => scope.names.get(name)?.has("y"));
    refuse(culprit?.span, `A family's ${key} cannot depend on the response y.`, "Write it from the parameters alone.");
  }
  if (family.support === "ordinal" && family.mean) {
    refuse(family.mean.span, "An ordinal family's mean follows from the response's own values.", "Remove it.");
  }
  return family;
}

function declareArguments({ name: own, support, parameters, data }: FamilySpec): Scope {
  if (parameters.length === 0) {
    refuse(own.span, "A family needs a parameter.", "Add one under parameters, such as mu: {link: log}.");
  }
  const constants = [...FAMILY_CONSTANTS.keys(), ...(support === "ordinal" ? ["categories"] : [])];
  const scope: Scope = {
    names: new Map([["y", new Set(["y"])], ...constants.map((name) => [name, new Set<string>()] as const)]),
    vectors: new Map(parameters.flatMap((parameter) => (parameter.size ? [[parameter.name.value, parameter]] : []))),
    hasThresholds: parameters.some(({ isThresholds }) => isThresholds),
  };
  for (const { name } of [...parameters, ...data]) {
    if (RESERVED_FOR_ARGUMENTS.includes(name.value) || name.value.startsWith("link_")) {
      refuse(name.span, `The name ${name.value} is reserved in formulas and priors.`, "Choose another name.");
    }
    if (!isPlainName(name.value)) {
      refuse(name.span, `"${name.value}" cannot name a family's argument.`, "Use letters, digits and underscores.");
    }
    declare(scope, name, new Set([name.value]));
  }
  return scope;
}

function checkParameter(parameter: FamilyParameterSpec, position: number, family: FamilySpec): void {
  const { name, link, size, isOrdered, isThresholds } = parameter;
  linkNamed(link);
  const { lower, upper } = rangeOf(parameter);
  const bound = parameter.upper ?? parameter.lower;
  if (lower >= upper) {
    refuse(
      bound?.span,
      `No value lies above ${lower} and below ${upper}.`,
      "Correct the bounds, or the link, which gives the other end.",
    );
  }
  if (isOrdered && !size) {
    refuse(name.span, `${name.value} is ordered, so it must be a vector.`, "Give it a size, as in size: 2.");
  }
  if (size && position === 0) {
    refuse(name.span, "The first parameter takes the formula's terms, so it cannot be a vector.", "Put another first.");
  }
  if (size && (FAMILY_FUNCTIONS.has(name.value) || VARIATES.has(name.value) || name.value === "inv_link")) {
    refuse(name.span, `${name.value}(k) would be both a function and this vector's element.`, "Choose another name.");
  }
  if (!isThresholds) return;
  const isOnly = family.parameters.find((other) => other.isThresholds) === parameter;
  if (family.support !== "ordinal" || !isOnly || bound || finiteEnds(rangeOf(family.parameters[0])) > 0) {
    refuse(
      name.span,
      "Thresholds belong to an ordinal family whose first parameter can be any number. There is one set, without bounds.",
      "Change the family to fit, or write ordered: true in place of thresholds.",
    );
  }
  if (LINKS[linkNamed(link)].upper !== 1) {
    refuse(link.span, "The link of thresholds is the one that inv_link() inverts.", "Use logit, probit or cloglog.");
  }
}

function checkReadsOnly(expression: Expression, allowed: readonly string[], what: string): void {
  for (const { name, span } of namesIn(expression)) {
    if (allowed.includes(name)) continue;
    refuse(
      span,
      `${what} cannot use "${name}": it sees only the data.`,
      `Use only ${[...allowed, "numbers"].join(", ")}.`,
    );
  }
}

/** For an expression that is worked out before there are parameters. */
function checkAlone(expression: Expression, allowed: readonly string[], what: string, { names }: Scope): void {
  checkReadsOnly(expression, allowed, what);
  inputsOf(expression, { names, vectors: new Map(), hasThresholds: false }, false);
}

function declare({ names }: Scope, { value, span }: Located<string>, inputs: ReadonlySet<string>): void {
  if (names.has(value)) refuse(span, `The name ${value} is already taken in this family.`, "Choose another name.");
  names.set(value, inputs);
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
        if (scope.vectors.has(name)) refuse(span, `${name} is a vector.`, `Choose an element, as in ${name}(1).`);
        const known =
          scope.names.get(name) ??
          refuse(
            span,
            `"${name}" is not defined at this point of the family.`,
            suggest(name, [...scope.names.keys()], "names"),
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
        checkCall(expression, scope, mayDraw);
        if (scope.vectors.has(expression.callee.text)) inputs.add(expression.callee.text);
        pending.push(...expression.args.map(({ value }) => value).reverse());
        break;
    }
  }
  return inputs;
}

function checkCall({ callee, args, span }: Call, { vectors, hasThresholds }: Scope, mayDraw: boolean): void {
  const name = callee.text;
  if (VARIATES.has(name) && !mayDraw) {
    refuse(callee.span, `${name}() is random, so it may appear only in draw.`, "Move it there.");
  }
  const own = [...vectors.keys(), ...(hasThresholds ? ["inv_link"] : [])];
  const { arity } =
    FAMILY_FUNCTIONS.get(name) ??
    VARIATES.get(name) ??
    (own.includes(name) ? { arity: 1 } : undefined) ??
    refuse(
      callee.span,
      `A family has no function "${name}".`,
      suggest(name, [...own, ...FAMILY_FUNCTIONS.keys(), ...(mayDraw ? VARIATES.keys() : [])], "functions"),
    );
  if (args.length !== arity) {
    const wanted = arity === 1 ? "1 argument" : `${arity} arguments`;
    refuse(span, `${name}() takes ${wanted}, not ${args.length}.`, `Give it ${wanted}.`);
  }
  for (const argument of args) {
    if (argument.name) refuse(argument.name.span, `The arguments of ${name}() have no names.`, "Give them in order.");
  }
  const [size, index] = [vectors.get(name)?.size, args[0].value];
  if (size === undefined || index.kind !== "number") return;
  if (!Number.isInteger(index.value) || index.value < 1 || (size.kind === "number" && index.value > size.value)) {
    refuse(index.span, `${name} has no element ${index.value}.`, "Count its elements from 1 up to its size.");
  }
}
