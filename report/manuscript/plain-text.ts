// What a piece of the page says, without its markup.
import { type ComponentChildren, isValidElement } from "preact";

/** The style sheet puts each of these on a line of its own. */
const ON_A_NEW_LINE = new Set(["small", "div", "br", "p"]);

function textOf(children: ComponentChildren): string {
  if (Array.isArray(children)) return children.map(textOf).join("");
  if (typeof children === "string" || typeof children === "number") return String(children);
  if (!isValidElement(children)) return "";
  const { type, props } = children;
  if (typeof type === "function") return textOf((type as (props: unknown) => ComponentChildren)(props));
  return (ON_A_NEW_LINE.has(type) ? "\n" : type === "sub" ? "_" : "") + textOf(props.children);
}

export const linesOf = (children: ComponentChildren): string =>
  textOf(children)
    .replace(/ *\n\s*/g, "\n")
    .trim();

export const plainText = (children: ComponentChildren): string => linesOf(children).replaceAll("\n", " ");
