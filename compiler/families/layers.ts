// A combined family as its layers, from the outermost combinator to the family that was defined.
import type { Expression } from "../../grammar/ast.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";

export const layersOf = (family: FamilySpec): FamilySpec[] => [family, ...(family.base ? layersOf(family.base) : [])];

export const innermost = (family: FamilySpec): FamilySpec => (family.base ? innermost(family.base) : family);

function calleesIn(node: Expression): string[] {
  if (node.kind === "call") return [node.callee.text, ...node.args.flatMap(({ value }) => calleesIn(value))];
  if (node.kind === "binary") return [...calleesIn(node.left), ...calleesIn(node.right)];
  if (node.kind === "unary") return calleesIn(node.operand);
  return node.kind === "parentheses" ? calleesIn(node.inner) : [];
}

/** The names and functions that an expression uses, also by way of the family's `let`. */
export function reachedBy(expression: Expression, family: FamilySpec): Set<string> {
  const usedIn = (root: Expression): string[] => [...namesIn(root).map(({ name }) => name), ...calleesIn(root)];
  const reached = new Set(usedIn(expression));
  for (const step of family.let.toReversed()) {
    if (reached.has(step.name.value)) for (const name of usedIn(step.expression)) reached.add(name);
  }
  return reached;
}

export function readsParameters(expression: Expression, family: FamilySpec): boolean {
  const reached = reachedBy(expression, family);
  return (
    family.parameters.some(({ name }) => reached.has(name.value)) ||
    (family.vectors ?? []).some(({ name }) => reached.has(name))
  );
}

/** Whether the response's limits move with the parameters. */
export const hasMovingLimits = (family: FamilySpec): boolean =>
  layersOf(family).some((layer) => [layer.lower, layer.upper].some((limit) => limit && readsParameters(limit, layer)));
