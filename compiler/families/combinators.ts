// Zero inflation, hurdles, truncation and censoring, each written once for any family.
//
// Their expressions reach the family that they wrap through base_log_density(y), base_mass(from, to), base_mean(),
// base_moment(from, to) and base_draw(from, to). Both ends of an interval belong to it.
import { refuse, type Span } from "../../core/problem.ts";
import type { Expression } from "../../grammar/ast.ts";
import { parseExpression } from "../../grammar/parse.ts";
import type { FamilySpec } from "../../grammar/spec.ts";
import { valueNames } from "./evaluate.ts";
import { isDiscrete } from "./support.ts";

type Part = "lower" | "upper" | "requires" | "atom" | "mean" | "cdf" | "ccdf" | "recordedCdf" | "draw";

/** What a combinator adds to its base. */
interface Layer extends Partial<Record<Part, string | false>> {
  readonly logDensity: string;
  /** A probability, by default the same for all rows. */
  readonly parameter?: string;
  /** Data arguments, of which only those that a formula gives become part of the family. */
  readonly optional?: readonly string[];
  readonly cuts?: readonly (string | false)[];
  readonly hasZero?: boolean;
}

/** `has` says whether the formula gives an argument. */
type Combinator = (base: FamilySpec, has: (argument: string) => boolean) => Layer;

/** The least value above `x` that has a probability, or `x` itself where it has none. */
const above = ({ support, hasZero }: FamilySpec, x: string): string =>
  isDiscrete(support) ? `floor(${x}) + 1` : hasZero ? `${x} + 1e-30` : x;

/** A product in place of a branch lets the compiler sum the base's terms over distinct counts. It needs them finite at 0. */
const byZero = (base: FamilySpec, atZero: string, elsewhere: string): string =>
  isDiscrete(base.support) && !base.lower && !base.requires
    ? `if(y == 0, ${atZero}, 0) + (y > 0) * (${elsewhere})`
    : `if(y == 0, ${atZero}, ${elsewhere})`;

/** With probability `p` the response is 0, and otherwise it comes from the base. */
const extraZeros = (base: FamilySpec, p: string): Layer => ({
  parameter: p,
  hasZero: true,
  atom: "y == 0",
  logDensity: byZero(
    base,
    isDiscrete(base.support) ? `log_sum_exp(log(${p}), log(1 - ${p}) + base_log_density(0))` : `log(${p})`,
    `log(1 - ${p}) + base_log_density(y)`,
  ),
  mean: `(1 - ${p}) * base_mean()`,
  cdf: `${p} * (y >= 0) + (1 - ${p}) * base_mass(-Inf, y)`,
  ccdf: `${p} * (y < 0) + (1 - ${p}) * base_mass(${above(base, "y")}, Inf)`,
  draw: `if(uniform_rng(0, 1) < ${p}, 0, base_draw(-Inf, Inf))`,
});

/** A continuous base never gives 0, so its hurdle is zero inflation under another name. */
const hurdle: Combinator = (base) => {
  if (!isDiscrete(base.support)) return extraZeros(base, "hu");
  const positive = "(-expm1(base_log_density(0)))";
  const ccdf = `(1 - hu) * base_mass(y + 1, Inf) / ${positive}`;
  return {
    parameter: "hu",
    hasZero: true,
    logDensity: byZero(base, "log(hu)", `log(1 - hu) + base_log_density(y) - log(${positive})`),
    mean: `(1 - hu) * base_mean() / ${positive}`,
    cdf: `if(y < 1, hu, 1 - ${ccdf})`,
    ccdf,
    draw: "if(uniform_rng(0, 1) < hu, 0, base_draw(1, Inf))",
  };
};

/** Values outside `lb` to `ub` never enter the table. */
const truncated: Combinator = (base, has) => {
  const [from, to] = [has("lb") ? "lb" : "-Inf", has("ub") ? "ub" : "Inf"];
  const kept = `base_mass(${from}, ${to})`;
  return {
    optional: ["lb", "ub"],
    lower: has("lb") && "lb",
    upper: has("ub") && "ub",
    requires: has("lb") && has("ub") && "lb < ub",
    cuts: [has("lb") && "lb", has("ub") && "ub"],
    atom: base.hasZero && "y == 0",
    logDensity: `base_log_density(y) - log(${kept})`,
    mean: `base_moment(${from}, ${to}) / ${kept}`,
    cdf: `base_mass(${from}, y) / ${kept}`,
    ccdf: `base_mass(${above(base, "y")}, ${to}) / ${kept}`,
    draw: `base_draw(${from}, ${to})`,
  };
};

const CENSORING = ["cens", "y2", "left", "right"];

/** As in brms, `cens` is −1 where the value is at most y, 1 where it is above y, and 2 where it is above y and at most y2. */
const flagged: Combinator = (base, has) => {
  const exact = has("y2")
    ? `if(cens == 2, log(base_mass(${above(base, "y")}, y2)), base_log_density(y))`
    : "base_log_density(y)";
  return {
    optional: CENSORING,
    requires: `cens == -1 or cens == 0 or cens == 1${has("y2") ? " or cens == 2 and y2 > y" : ""}`,
    cuts: ["if(cens == 0, 0, y)", has("y2") && "if(cens == 2, y2, 0)"],
    atom: `cens != 0${base.hasZero ? " or y == 0" : ""}`,
    logDensity: `if(cens == 1, log(base_mass(${above(base, "y")}, Inf)), if(cens == -1, log(base_mass(-Inf, y)), ${exact}))`,
    mean: "base_mean()",
    recordedCdf: `if(cens == 1, 1, base_mass(-Inf, ${has("y2") ? "if(cens == 2, y2, y)" : "y"}))`,
    draw: "base_draw(-Inf, Inf)",
  };
};

/** Values below `left` are recorded as `left`, and likewise above `right`, as in a Tobit model. */
const clamped: Combinator = (base, has) => {
  const [left, right] = [has("left") ? "left" : "-Inf", has("right") ? "right" : "Inf"];
  const ends = [
    { end: "left", beyond: "base_mass(-Inf, left)" },
    { end: "right", beyond: "base_mass(right, Inf)" },
  ].filter(({ end }) => has(end));
  const inside = isDiscrete(base.support) ? `${left} + 1, ${right} - 1` : `${left}, ${right}`;
  const conditions = [
    ...(isDiscrete(base.support) ? ends.map(({ end }) => `${end} == floor(${end})`) : []),
    ...(ends.length > 1 ? ["left < right"] : []),
  ];
  return {
    optional: CENSORING,
    lower: has("left") && left,
    upper: has("right") && right,
    requires: conditions.join(" and "),
    cuts: ends.map(({ end }) => end),
    atom: [...ends.map(({ end }) => `y == ${end}`), ...(base.hasZero ? ["y == 0"] : [])].join(" or "),
    logDensity: ends.reduce(
      (rest, { end, beyond }) => `if(y == ${end}, log(${beyond}), ${rest})`,
      "base_log_density(y)",
    ),
    mean: [`base_moment(${inside})`, ...ends.map(({ end, beyond }) => `${end} * ${beyond}`)].join(" + "),
    cdf: "base_mass(-Inf, y)",
    draw: `pmax(${left}, pmin(${right}, base_draw(-Inf, Inf)))`,
  };
};

export type CombinatorName = NonNullable<FamilySpec["combinator"]>;

export const COMBINATORS: Record<CombinatorName, Combinator> = {
  zero_inflated: (base) => extraZeros(base, "zi"),
  hurdle,
  truncated,
  censored: (base, has) => (has("cens") ? flagged : clamped)(base, has),
};

/** Where a family is named, with the names of the arguments beside it. */
export interface Mention {
  readonly span: Span;
  readonly given: ReadonlySet<string>;
}

function checkCombinable(kind: CombinatorName, base: FamilySpec, { span, given }: Mention): void {
  const name = base.name.value;
  if (base.support === "binary" || base.support === "ordinal") {
    refuse(
      span,
      `${kind}_ needs a count or a continuous response, and that of ${name} is ${base.support}.`,
      `Use ${name} alone.`,
    );
  }
  if (base.combinator === "censored") {
    refuse(span, "Censoring happens when a value is recorded, after all else.", "Put censored_ first in the name.");
  }
  if (base.hasZero && (kind === "zero_inflated" || kind === "hurdle")) {
    refuse(span, `The family ${name} already gives 0 a probability of its own.`, `Remove ${kind}_ from the name.`);
  }
  if (kind === "truncated" && !given.has("lb") && !given.has("ub")) {
    refuse(span, "Truncation needs a limit.", `Give lb, ub or both, as in truncated_${name}(x, lb = 0).`);
  }
  const hasLimit = given.has("left") || given.has("right");
  if (kind === "censored" && (given.has("cens") ? hasLimit : !hasLimit || given.has("y2"))) {
    refuse(
      span,
      "Censoring needs either flags or limits.",
      "Give cens = a column of −1 (left), 0 (none), 1 (right) or 2 (up to y2). Or give left, right or both, if values beyond them are recorded at them.",
    );
  }
}

export function combine(kind: CombinatorName, base: FamilySpec, name: string, mention: Mention): FamilySpec {
  checkCombinable(kind, base, mention);
  const { span, given } = mention;
  const { logDensity, parameter, optional, cuts, hasZero, ...parts } = COMBINATORS[kind](base, (key) => given.has(key));
  const clash = valueNames(base).find((taken) => taken === parameter || optional?.includes(taken));
  if (clash) {
    refuse(
      span,
      `Both ${kind}_ and ${base.name.value} use the name ${clash}.`,
      "Remove one, or rename it in your family.",
    );
  }
  const located = (value: string) => ({ value, span });
  const parsed = Object.entries(parts).flatMap(([key, text]) => (text ? [[key, parseExpression(text)]] : []));
  return {
    ...(Object.fromEntries(parsed) as Partial<Record<Part, Expression>>),
    name: located(name),
    support: base.support,
    parameters: [...base.parameters, ...(parameter ? [{ name: located(parameter), link: located("logit") }] : [])],
    data: [
      ...base.data,
      ...(optional ?? []).flatMap((key) => (given.has(key) ? [{ name: located(key), support: "real" as const }] : [])),
    ],
    let: [],
    logDensity: parseExpression(logDensity),
    combinator: kind,
    base,
    hasZero: hasZero ?? base.hasZero,
    optional,
    cuts: cuts?.flatMap((cut) => (cut ? [parseExpression(cut)] : [])),
  };
}
