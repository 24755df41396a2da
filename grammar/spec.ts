// A spec once it has been read, checked against the schema and parsed.
import type { Source, Span } from "../core/problem.ts";
import type { Expression, Formula } from "./ast.ts";
import type { ErrorsSpec } from "./sections/errors.ts";

export interface Located<T> {
  readonly value: T;
  readonly span: Span;
}

/** One `name: expression` entry, in the order written. */
export interface Definition {
  readonly name: Located<string>;
  readonly expression: Expression;
}

export interface SamplerSettings {
  readonly chains?: number;
  /** Kept draws per chain. */
  readonly draws?: number;
  /** Warm-up iterations per chain. */
  readonly warmup?: number;
}

export type Method = "hmc" | "ml";

export interface ModelSpec {
  readonly name: Located<string>;
  readonly formula: Formula;
  /** Beside a formula that has no family call: a name, or a call such as `bernoulli(link = probit)`. */
  readonly family?: Expression;
  readonly method: Method;
  readonly weights?: Expression;
  readonly errors?: ErrorsSpec;
  readonly priors: readonly Definition[];
  readonly sampler: SamplerSettings;
}

export type Support = "real" | "positive" | "unit" | "count" | "binary";

export interface FamilyParameterSpec {
  readonly name: Located<string>;
  /** The default link, which also gives the parameter's range. */
  readonly link: Located<string>;
  /** The default prior when the parameter has no predictor. It may use statistics of the response `y`. */
  readonly prior?: Expression;
}

/** A family, built in or a user's, with its expressions parsed. */
export interface FamilySpec {
  readonly name: Located<string>;
  readonly support: Support;
  /** The first takes the formula's first argument. */
  readonly parameters: readonly FamilyParameterSpec[];
  /** Data arguments, such as `trials`. */
  readonly data: readonly { readonly name: Located<string>; readonly support: Support }[];
  /** A condition on `y` and the data arguments that every row must meet. */
  readonly requires?: Expression;
  readonly let: readonly Definition[];
  readonly logDensity: Expression;
  readonly mean?: Expression;
  readonly cdf?: Expression;
  readonly draw?: Expression;
}

/** A family as a plain object, with the same keys as in a spec. */
export interface FamilyDefinition {
  readonly support: Support;
  /** The first takes the formula's first argument. */
  readonly parameters: Readonly<Record<string, { readonly link: string; readonly prior?: string }>>;
  readonly data?: Readonly<Record<string, { readonly support: Support }>>;
  readonly requires?: string;
  readonly let?: Readonly<Record<string, string>>;
  readonly log_density: string;
  readonly mean?: string;
  readonly cdf?: string;
  readonly draw?: string;
}

export interface Spec {
  readonly source: Source;
  readonly title?: string;
  /** The table's path as typed, relative to the spec. */
  readonly data: Located<string>;
  readonly filter?: Expression;
  readonly derive: readonly Definition[];
  readonly seed?: number;
  readonly families: readonly FamilySpec[];
  /** The files that hold families, by their paths as typed. */
  readonly familyFiles: ReadonlyMap<string, Source>;
  readonly models: readonly ModelSpec[];
}
