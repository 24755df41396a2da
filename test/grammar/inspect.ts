// Views of trees and refusals that are short enough to compare with what a test states.
import { InputError, type Span } from "../../core/problem.ts";
import type { Expression } from "../../grammar/ast.ts";

export const marked = (span: Span): string => span.source.text.slice(span.start, span.end);

/** A tree in prefix form, with written parentheses as square brackets: `(a + b) * c` is `(* [(+ a b)] c)`. */
export function prefixForm(node: Expression): string {
  switch (node.kind) {
    case "number":
      return String(node.value);
    case "text":
      return `<${node.value}>`;
    case "name":
      return node.name;
    case "unary":
      return `(${node.operator} ${prefixForm(node.operand)})`;
    case "binary":
      return `(${node.operator} ${prefixForm(node.left)} ${prefixForm(node.right)})`;
    case "parentheses":
      return `[${prefixForm(node.inner)}]`;
    case "call":
      return `${node.callee.text}{${node.args.map(({ name, value }) => (name ? `${name.text}=` : "") + prefixForm(value)).join(" ")}}`;
  }
}

/** The marked text (or else the file), the message and the fix. Nothing, if `read` accepts its input. */
export function refusal(read: () => unknown): [marked: string, message: string, fix: string] | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { place, message, fix } = error.problem;
    if (!place) throw new Error(`"${message}" has no place.`);
    if ("file" in place) return [place.file, message, fix];
    if (!(place.start >= 0 && place.start <= place.end && place.end <= place.source.text.length)) {
      throw new Error(`"${message}" points outside its source.`);
    }
    return [marked(place), message, fix];
  }
}
