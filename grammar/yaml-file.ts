// Reads a YAML file into fields that know where they stand in it.
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
} from "yaml";
import { withCommas } from "../core/digits.ts";
import { type Place, refuse, type Source, type Span } from "../core/problem.ts";
import { type Excerpt, toExcerpt } from "./excerpt.ts";
import { LIMITS } from "./limits.ts";
import type { Located } from "./spec.ts";
import { checkLayoutSpaces, checkNotSplit, checkQuoteClosed, refuseTag, refuseYamlError } from "./yaml-errors.ts";
import { scalarExcerpt } from "./yaml-scalar.ts";

/** A value in a YAML file with the key that it stands under. Aliases are followed. */
export class Field {
  readonly key: Located<string>;
  private readonly node: Node | null;
  private readonly document: Document;
  private children: Field[] | undefined;

  /** @internal So that the published types do not need the YAML library. */
  constructor(document: Document, key: Located<string>, node: Node | null) {
    this.document = document;
    this.key = key;
    this.node = isAlias(node) ? (node.resolve(document) ?? null) : node;
  }

  /** The value if it is a scalar that can be marked, and otherwise its key. */
  get span(): Span {
    const span = isScalar(this.node) ? spanOf(this.key.span.source, this.node) : undefined;
    return span && span.end > span.start ? span : this.key.span;
  }

  /** In the order written. Only a mapping has any. */
  get entries(): Field[] {
    if (!isMap<Node, Node | null>(this.node)) return [];
    const { source } = this.key.span;
    this.children ??= this.node.items.map((pair) => new Field(this.document, keyOf(source, pair), pair.value));
    return this.children;
  }

  /** Only a list has any. They stand under its key. */
  get items(): Field[] {
    return isSeq<Node | null>(this.node) ? this.node.items.map((item) => new Field(this.document, this.key, item)) : [];
  }

  get(key: string): Field | undefined {
    return this.entries.find((entry) => entry.key.value === key);
  }

  /** For a key that the schema has shown to be present. */
  required(key: string): Field {
    const field = this.get(key);
    if (!field) throw new Error(`The schema let a missing "${key}" through.`);
    return field;
  }

  /** A scalar as typed, whatever type YAML gives it. */
  get excerpt(): Excerpt {
    return isScalar(this.node) ? scalarExcerpt(this.node, this.span) : toExcerpt(this.span);
  }

  get text(): Located<string> {
    return { value: this.excerpt.text, span: this.span };
  }

  /** As plain data. An alias shares its anchor's value, so nothing is expanded and nothing can blow up. */
  get value(): unknown {
    return this.node?.toJS(this.document, { maxAliasCount: -1 }) ?? null;
  }
}

/** `what` names the whole file in messages, as in "spec". */
export function readYaml(source: Source, what: string): Field {
  const start = { source, start: 0, end: Math.min(1, source.text.length) };
  if (source.text.length > LIMITS.fileLength) {
    refuse(
      { file: source.name },
      `This ${what} is longer than ${withCommas(LIMITS.fileLength)} characters.`,
      `Check that this file is the ${what} and not the table.`,
    );
  }
  checkLayoutSpaces(source);
  const document = parseYaml(source);
  checkValues(source, document);
  if (document.errors.length > 0) refuseYamlError(source, document.errors[0]);
  checkKeysAndAliases(source, document);
  return new Field(document, { value: what, span: start }, document.contents);
}

function parseYaml(source: Source): Document {
  try {
    // YAML ends a line at a lone carriage return and the library does not. The swap keeps every offset.
    return parseDocument(source.text.replace(/\r(?!\n)/g, "\n"), {
      schema: "core",
      merge: false,
      stringKeys: true,
      prettyErrors: false,
      // The library's own check takes quadratic time, and would hide the comma trap behind a repeated "1)".
      uniqueKeys: false,
    });
  } catch (error) {
    // The library recurses once for each level of nesting.
    if (error instanceof RangeError) refuseDepth({ file: source.name });
    throw error;
  }
}

function refuseDepth(place: Place): never {
  refuse(place, `This file nests more than ${LIMITS.yamlDepth} levels deep.`, "Check its brackets and indentation.");
}

function spanOf(source: Source, node: Node): Span {
  const [start, end] = node.range ?? [0, 0];
  return { source, start, end: start + source.text.slice(start, end).trimEnd().length };
}

function keyOf(source: Source, { key }: Pair<Node, unknown>): Located<string> {
  return { value: isScalar(key) ? String(key.value ?? "") : "", span: spanOf(source, key) };
}

/** The faults that cause YAML's own errors or pass without one. */
function checkValues(source: Source, document: Document): void {
  visit(document, {
    Node(place, node, path) {
      if (isCollection(node) && path.filter(isCollection).length >= LIMITS.yamlDepth) {
        const { start } = spanOf(source, node);
        refuseDepth({ source, start, end: start + 1 });
      }
      if (node.tag) refuseTag(spanOf(source, node));
      if (!isScalar(node)) return;
      checkQuoteClosed(node, spanOf(source, node));
      const holder = path.at(-2);
      if (place === "value" && isMap(holder) && holder.flow) checkNotSplit(node, spanOf(source, node));
    },
  });
}

function checkKeysAndAliases(source: Source, document: Document): void {
  let aliases = 0;
  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const pair of map.items) {
        const { value, span } = keyOf(source, pair as Pair<Node, unknown>);
        if (value.trim() === "") refuse(span, "A key is missing here.", "Write a name before the colon.");
        if (value === "<<") {
          refuse(
            span,
            "A spec cannot merge keys with <<.",
            "Write the keys out, or reuse a whole section: key: *name.",
          );
        }
        if (seen.has(value)) refuse(span, `The key "${value}" appears twice.`, "Remove or rename one of the two.");
        seen.add(value);
      }
    },
    Alias(_, alias) {
      const span = spanOf(source, alias);
      if (++aliases > LIMITS.yamlAliases) {
        refuse(span, `A file may use at most ${LIMITS.yamlAliases} aliases.`, "Write some of the values out.");
      }
      if (!alias.resolve(document)) {
        refuse(
          span,
          `YAML reads *${alias.source} as an alias, and no anchor of that name comes before it.`,
          `Mark an earlier value with &${alias.source}, or put this one in quotes.`,
        );
      }
    },
  });
}
