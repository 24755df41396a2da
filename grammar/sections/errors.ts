// A model's `errors`: how the standard errors of a fit by `method: ml` allow for dependence between rows.
import { refuse, type Span } from "../../core/problem.ts";
import type { Expression } from "../ast.ts";
import { parseKeys } from "../parse.ts";
import { printExpression } from "../print.ts";
import type { Field } from "../yaml-file.ts";

type Kernel = "uniform" | "bartlett";

export type ErrorsSpec = { readonly span: Span } & (
  | { readonly type: "iid" | "robust"; readonly by?: undefined }
  | {
      readonly type: "cluster";
      /** One or two groupings. Without any, the clusters are the panel's units. */
      readonly by?: readonly Expression[];
      /** Whether K′ counts the absorbed effects that are nested in the clusters. */
      readonly countsNested: boolean;
    }
  | {
      readonly type: "conley";
      readonly by?: undefined;
      readonly km: number;
      readonly lags: number;
      readonly spaceKernel: Kernel;
      readonly timeKernel: Kernel;
    }
);

/** With the same keys as in a spec. */
export type ErrorsDefinition =
  | "iid"
  | "robust"
  | "cluster"
  | { readonly type: "iid" | "robust" }
  | { readonly type: "cluster"; readonly by?: string | readonly string[]; readonly absorbed?: "all" | "unnested" }
  | {
      readonly type: "conley";
      readonly km: number;
      readonly lags?: number;
      readonly space_kernel?: Kernel;
      readonly time_kernel?: Kernel;
    };

export const ERROR_KEYS = {
  iid: [],
  robust: [],
  cluster: ["by", "absorbed"],
  conley: ["km", "lags", "space_kernel", "time_kernel"],
} as const satisfies Record<string, readonly string[]>;

type ErrorType = keyof typeof ERROR_KEYS;
const TYPES = Object.keys(ERROR_KEYS) as ErrorType[];

/** `model` and its spec's `panel` must have passed the schema. */
export function toErrors(model: Field, panel: Field | undefined): ErrorsSpec | undefined {
  const errors = model.get("errors");
  if (!errors) return undefined;
  const { span } = errors;
  if (model.get("method")?.value !== "ml") {
    refuse(
      errors.key.span,
      "Only a fit by least squares or maximum likelihood has standard errors to choose.",
      "Add `method: ml`, or remove `errors`. Under HMC, a term such as (1 | g) models the dependence within a group.",
    );
  }
  const type = typeOf(errors);
  if (type === "cluster") {
    const by = errors.get("by");
    if (!by && !panel) refuse(span, "Clustered errors need the clusters.", "Write {type: cluster, by: COLUMN}.");
    return { type, span, by: by && toClusters(by), countsNested: errors.get("absorbed")?.value === "all" };
  }
  return type === "conley" ? toConley(errors, panel) : { type, span };
}

function typeOf(errors: Field): ErrorType {
  const field = errors.get("type") ?? errors;
  const type = field.value as ErrorType;
  if (!TYPES.includes(type)) {
    refuse(field.span, `There are no errors of the type "${type}".`, `Write one of ${TYPES.join(", ")}.`);
  }
  for (const { key } of errors.entries) {
    const owner = TYPES.find((other) => (ERROR_KEYS[other] as readonly string[]).includes(key.value));
    if (owner === undefined || owner === type) continue;
    refuse(key.span, `"${key.value}" means nothing to ${type} errors.`, `Remove it, or write \`type: ${owner}\`.`);
  }
  return type;
}

function toClusters(by: Field): Expression[] {
  const typed = Array.isArray(by.value) ? by.items : [by];
  const clusters = typed.flatMap(({ excerpt }) => summands(parseKeys(excerpt)));
  if (clusters.length === 0 || clusters.length > 2) {
    refuse(
      by.span,
      "Errors are clustered one way or two ways.",
      "Write `by: a` or `by: [a, b]`. For one cluster per combination, write `by: a:b`.",
    );
  }
  const [first, second] = clusters.map((cluster) => printExpression(cluster));
  if (first === second) refuse(clusters[1].span, `${first} is named twice.`, "Remove one.");
  return clusters;
}

/** As in fixest, `a + b` is two ways of clustering, and not a sum. */
const summands = (expression: Expression): Expression[] =>
  expression.kind === "binary" && expression.operator === "+"
    ? [expression.left, expression.right].flatMap(summands)
    : [expression];

function toConley(errors: Field, panel: Field | undefined): ErrorsSpec {
  const { span } = errors;
  const km = errors.get("km")?.value as number | undefined;
  if (km === undefined) {
    refuse(
      span,
      "Conley errors need a cutoff.",
      "Give the distance at which dependence ends: {type: conley, km: 250}.",
    );
  }
  if (!panel?.get("lat") || !panel.get("lon")) {
    refuse(
      span,
      "Conley errors need each row's place and time.",
      "Name their columns at the top of the spec: `panel: {unit: region, time: year, lat: lat, lon: lon}`.",
    );
  }
  const lags = (errors.get("lags")?.value ?? 0) as number;
  const timeKernel = errors.get("time_kernel");
  if (timeKernel && lags === 0) refuse(timeKernel.key.span, "Without lags, no kernel weights them.", "Add `lags`.");
  return {
    type: "conley",
    span,
    km,
    lags,
    spaceKernel: (errors.get("space_kernel")?.value ?? "uniform") as Kernel,
    timeKernel: (timeKernel?.value ?? "bartlett") as Kernel,
  };
}

export function refuseSamplerUnderMl(model: Field): void {
  const sampler = model.get("sampler");
  if (!sampler?.value || model.get("method")?.value !== "ml") return;
  refuse(
    sampler.key.span,
    "Under method: ml nothing is sampled, so this would be ignored.",
    "Remove `sampler`, or use method: hmc.",
  );
}
