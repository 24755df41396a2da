// A spec once it has been read, checked against the schema and parsed.

import type { Source, Span } from "../core/problem.ts";
import type { Expression, Formula } from "./ast.ts";
import type { ChecksSpec } from "./sections/checks.ts";
import type { ErrorsSpec } from "./sections/errors.ts";
import type { FamilySpec } from "./sections/family.ts";
import type { DriversSpec, SearchSpec } from "./sections/gp.ts";
import type { MapSpec } from "./sections/map.ts";
import type { PanelSpec } from "./sections/panel.ts";
import type { ScenarioSpec } from "./sections/scenarios.ts";
import type { ValidationSpec } from "./sections/validation.ts";

export type { FamilyDefinition, FamilyParameterSpec, FamilySpec, Support } from "./sections/family.ts";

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
  readonly search?: SearchSpec;
  readonly priors: readonly Definition[];
  readonly sampler: SamplerSettings;
}

export interface Spec {
  readonly source: Source;
  readonly title?: string;
  /** The table's path as typed, relative to the spec. */
  readonly data: Located<string>;
  readonly filter?: Expression;
  readonly panel?: PanelSpec;
  readonly derive: readonly Definition[];
  readonly seed?: number;
  readonly families: readonly FamilySpec[];
  /** The files that hold families, by their paths as typed. */
  readonly familyFiles: ReadonlyMap<string, Source>;
  readonly models: readonly ModelSpec[];
  readonly drivers?: DriversSpec;
  /** From `subsets` and `validate`. */
  readonly validation?: ValidationSpec;
  readonly scenarios: readonly ScenarioSpec[];
  readonly checks?: ChecksSpec;
  readonly map?: MapSpec;
}
