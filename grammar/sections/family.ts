// A family: as a user defines it, and once its expressions are parsed.
import type { Expression } from "../ast.ts";
import type { Definition, Located } from "../spec.ts";

export type Support = "real" | "positive" | "unit" | "count" | "binary" | "ordinal";

export interface ParameterDefinition {
  /** The default link, which gives the parameter's range unless it has bounds. */
  readonly link: string;
  /** The default prior when the parameter has no predictor. It may use statistics of the response `y`. */
  readonly prior?: string;
  readonly lower?: number;
  readonly upper?: number;
  /** Makes it a vector: a whole number, or an expression in `categories`. */
  readonly size?: number | string;
  readonly ordered?: boolean;
  /** An ordered vector that takes the place of the first predictor's intercept. */
  readonly thresholds?: boolean;
}

/** A family as a plain object, with the same keys as in a spec. */
export interface FamilyDefinition {
  readonly description?: string;
  readonly support: Support;
  readonly lower?: number | string;
  readonly upper?: number | string;
  /** The first takes the formula's first argument. */
  readonly parameters: Readonly<Record<string, ParameterDefinition>>;
  readonly data?: Readonly<Record<string, { readonly support: Support }>>;
  readonly requires?: string;
  readonly let?: Readonly<Record<string, string>>;
  readonly log_density: string;
  readonly mean?: string;
  readonly cdf?: string;
  readonly ccdf?: string;
  readonly draw?: string;
}

export interface FamilyParameterSpec {
  readonly name: Located<string>;
  readonly link: Located<string>;
  readonly prior?: Expression;
  readonly lower?: Located<number>;
  readonly upper?: Located<number>;
  readonly size?: Expression;
  readonly isOrdered?: boolean;
  readonly isThresholds?: boolean;
}

/** A vector parameter of known size. */
export interface FamilyVector {
  readonly name: string;
  /** The reported names of its elements. */
  readonly elements: readonly string[];
  readonly isOrdered: boolean;
  readonly isThresholds: boolean;
}

/** A family, built in or a user's, with its expressions parsed. */
export interface FamilySpec {
  readonly name: Located<string>;
  readonly description?: string;
  readonly isBuiltIn?: boolean;
  readonly support: Support;
  /** The least and greatest response, where these depend on the parameters or the data arguments. */
  readonly lower?: Expression;
  readonly upper?: Expression;
  /** The first takes the formula's first argument. In a model, a vector's elements stand in its place. */
  readonly parameters: readonly FamilyParameterSpec[];
  /** Data arguments, such as `trials`. */
  readonly data: readonly { readonly name: Located<string>; readonly support: Support }[];
  /** A condition on `y` and the data arguments that every row must meet. */
  readonly requires?: Expression;
  readonly let: readonly Definition[];
  readonly logDensity: Expression;
  readonly mean?: Expression;
  readonly cdf?: Expression;
  /** P(Y > y), for where 1 − cdf has no digits left. */
  readonly ccdf?: Expression;
  readonly draw?: Expression;

  // Only a combinator sets these.
  readonly combinator?: "zero_inflated" | "hurdle" | "truncated" | "censored";
  /** The family that the functions `base_…` speak of. Its parameters and data arguments are among this one's. */
  readonly base?: FamilySpec;
  /** Whether 0 has a probability of its own, even outside `support`. */
  readonly hasZero?: boolean;
  /** Where a continuous family's `logDensity` is a probability. */
  readonly atom?: Expression;
  /** For rows flagged as censored: the probability of a value up to the highest that the row allows. */
  readonly recordedCdf?: Expression;
  /** The points at which the base's tails are needed. */
  readonly cuts?: readonly Expression[];
  /** Data arguments that may be left out. Those that are given are among `data`. */
  readonly optional?: readonly string[];

  // Only a model sets these.
  readonly vectors?: readonly FamilyVector[];
  /** The link whose inverse `inv_link` is. */
  readonly thresholdLink?: string;
  /** An ordinal response's values, rising. The family's expressions see their ranks, from 1. */
  readonly categories?: readonly number[];
  /** For tails without a cdf: the largest count at which one is needed, or else the spread of the response. */
  readonly reach?: number;
}
