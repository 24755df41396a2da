// Gives each parameter the narrowest of the user's priors that covers it, or else its default.
import type { Encodings } from "../../core/encodings.ts";
import { refuse, type Span, suggest } from "../../core/problem.ts";
import type { Table } from "../../core/table.ts";
import type { Definition, Method } from "../../grammar/spec.ts";
import type { Parameter, PooledBlock, Prior } from "./model.ts";
import { readPrior, supportOf, type WrittenPrior } from "./read-prior.ts";

export interface Range {
  readonly lower: number;
  readonly upper: number;
}

export const REAL_LINE: Range = { lower: -Infinity, upper: Infinity };
export const POSITIVE: Range = { lower: 0, upper: Infinity };

export interface Slot {
  readonly name: string;
  /** The classes that cover it, narrowest first. */
  readonly classes: readonly string[];
  readonly range: Range;
  /** The term that made it. */
  readonly span: Span;
}

interface Entry {
  readonly prior: WrittenPrior;
  readonly keySpan: Span;
  readonly span: Span;
}

/** Uniform over correlation matrices is brms's default; 2 also keeps a weakly informed one away from ±1. */
const DEFAULT_ETA = 2;
const NO_PRIOR: Prior = { kind: "flat", isDefault: true };

/** Remembers which keys the model has, so that it can refuse a prior that matches none of them. */
export class PriorBook {
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly classes = new Set<string>();
  private readonly names = new Set<string>();
  private readonly correlationClasses = new Map<string, string>();

  private readonly encodings: Encodings;
  private readonly method: Method;

  constructor(definitions: readonly Definition[], table: Table, method: Method) {
    this.encodings = table.encodings;
    this.method = method;
    this.entries = new Map(
      definitions.map(({ name, expression }) => {
        const prior = this.encodings.learn(`prior ${name.value}`, () => readPrior(expression, table));
        if (method === "ml" && prior.kind !== "constant") {
          refuse(
            expression.span,
            "Under method: ml a parameter has no prior, so this one would be ignored.",
            "Remove it, fix the parameter with constant(v), or use method: hmc.",
          );
        }
        return [name.value, { prior, keySpan: name.span, span: expression.span }];
      }),
    );
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  spanOf(key: string): Span | undefined {
    return this.entries.get(key)?.span;
  }

  parameter(slot: Slot, byDefault: () => Prior): Parameter {
    const { name, classes, range } = slot;
    this.claim(name, slot.span);
    const covering = this.narrowest(classes);
    const entry = this.entries.get(name) ?? covering;
    const span = entry?.span ?? slot.span;
    const prior =
      entry?.prior ?? (this.method === "ml" ? NO_PRIOR : this.encodings.learn(`default prior of ${name}`, byDefault));
    if (prior.kind === "lkj") {
      refuse(span, `lkj is a prior for correlations, which ${name} is not.`, "Use it under the key cor only.");
    }
    const [from, to] = supportOf(prior);
    const [lower, upper] = [Math.max(from, range.lower), Math.min(to, range.upper)];
    const isOutside = prior.kind === "constant" ? prior.value <= lower || prior.value >= upper : lower >= upper;
    if (isOutside) {
      const where = range.upper === Infinity ? `above ${range.lower}` : `between ${range.lower} and ${range.upper}`;
      refuse(span, `${name} must lie ${where}, but this prior allows no such value.`, `Choose values ${where}.`);
    }
    return { name, prior, lower, upper };
  }

  correlation(names: readonly string[], classes: readonly string[], span: Span): PooledBlock["correlation"] {
    for (const name of names) {
      this.claim(name, span);
      this.correlationClasses.set(name, classes[0]);
    }
    const entry = this.narrowest(classes);
    if (entry === undefined) return { eta: DEFAULT_ETA, isDefault: true, names };
    if (entry.prior.kind === "lkj") return { eta: entry.prior.eta, isDefault: false, names };
    if (entry.prior.kind === "flat") return { eta: 1, isDefault: false, names };
    return refuse(
      entry.span,
      "Correlations take only the prior lkj.",
      "Write lkj(2), or lkj(1) for a uniform prior. For no correlation at all, write (x || g) in the formula.",
    );
  }

  refuseUnmatched(): void {
    for (const [key, { keySpan }] of this.entries) {
      const matrix = this.correlationClasses.get(key);
      if (matrix !== undefined) {
        refuse(keySpan, "A prior covers a whole correlation matrix, not one entry.", `Use the key ${matrix}.`);
      }
      if (this.classes.has(key) || this.names.has(key)) continue;
      const keys = [...this.classes, ...[...this.names].filter((name) => !this.correlationClasses.has(name))];
      // A column's name, or a parameter that has a predictor, is too far from its key for a spelling suggestion.
      const meant = [`b_${key}`, `${key}_Intercept`].find((candidate) => keys.includes(candidate));
      refuse(
        keySpan,
        `The prior "${key}" matches no parameter of this model.`,
        suggest(meant ?? key, keys, "keys for priors"),
      );
    }
  }

  private narrowest(classes: readonly string[]): Entry | undefined {
    for (const name of classes.toReversed()) this.classes.add(name);
    return classes.map((key) => this.entries.get(key)).find((entry) => entry !== undefined);
  }

  private claim(name: string, span: Span): void {
    if (this.names.has(name)) {
      refuse(
        span,
        `Two parameters would both be named ${name}.`,
        "Remove the repeated term, or give one of the columns another name under derive.",
      );
    }
    this.names.add(name);
  }
}
