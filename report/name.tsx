// A parameter's or a level's name in a table.
import type { JSX } from "preact";

/** A long name wraps after its double underscores, and inside a word only when it must. */
export function Name({ text }: { readonly text: string }): JSX.Element {
  return <span class="name">{text.split(/(?<=__)/).flatMap((part, at) => (at === 0 ? [part] : [<wbr />, part]))}</span>;
}
