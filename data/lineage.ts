// Which derived columns, and which of the file's, an expression reads.
import type { Expression, Formula } from "../grammar/ast.ts";
import type { Definition, Spec } from "../grammar/spec.ts";
import { namesIn } from "../grammar/walk.ts";

export interface Lineage {
  /** In the order of `derive`. */
  readonly definitions: readonly Definition[];
  /** The names that no definition explains, in the order in which they are read. Constants are among them. */
  readonly fileColumns: readonly string[];
}

const namesOf = (expression: Expression): string[] => namesIn(expression).map(({ name }) => name);

/** `derive` holds the definitions above the expression. */
export function lineageOf(expression: Expression, derive: readonly Definition[]): Lineage {
  let names = [...new Set(namesOf(expression))];
  const definitions: Definition[] = [];
  for (const definition of derive.toReversed()) {
    const derived = definition.name.value;
    if (!names.includes(derived)) continue;
    names = [...new Set(names.flatMap((name) => (name === derived ? namesOf(definition.expression) : name)))];
    definitions.unshift(definition);
  }
  return { definitions, fileColumns: names };
}

/** The file's column that holds a model's outcome: the first that its response reads, as y in log(y / population). */
export function responseColumn({ derive }: Pick<Spec, "derive">, { response }: Formula): string | undefined {
  return lineageOf(response, derive).fileColumns[0];
}
