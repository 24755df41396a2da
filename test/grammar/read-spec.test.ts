// Good specs: what is read from them, and where it is said to stand.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { printExpression, printFormula } from "../../grammar/print.ts";
import { readSpec } from "../../grammar/read-spec.ts";
import type { Definition } from "../../grammar/spec.ts";
import { namesIn } from "../../grammar/walk.ts";
import { marked, refusal } from "./inspect.ts";

const read = (text: string) => readSpec({ name: "spec.yaml", text }, () => expect.unreachable());
const printed = (definitions: readonly Definition[]) =>
  definitions.map(({ name, expression }) => `${name.value}: ${printExpression(expression)}`);
const MODEL = "data: d.csv\nmodels:\n  m:\n    formula: y ~ normal(x)\n";

const FULL = `title: Heat and conflict   # a comment
data: tables/somalia 2.csv
filter: year <= 2009
derive:
  TA_r: mean(TA, by = region)
seed: 7
models:
  pooled:
    formula: conflict ~ nb(TA|region + (1|month_year))
    method: hmc
    priors:
      b: normal(0, 2.5)
      b_a:b: flat
    sampler: {chains: 2, draws: 1e3, warmup: 500}
  pasted:
    formula: war ~ TA + (1 | region)
    family: bernoulli(link = probit)
    priors: {sd: "normal(0, 1)", cor: lkj(2)}
`;

test.each([
  ["plain", FULL],
  ["CRLF", FULL.replaceAll("\n", "\r\n")],
  ["CR", FULL.replaceAll("\n", "\r")],
  ["BOM", `\ufeff${FULL}`],
  ["document markers", `%YAML 1.1\n---\n${FULL}...\n`],
])("every key of a spec: %s", (_, text) => {
  const spec = read(text);
  const [pooled, pasted] = spec.models;
  expect(spec).toMatchObject({ title: "Heat and conflict", data: { value: "tables/somalia 2.csv" }, seed: 7 });
  expect(spec.filter && marked(spec.filter.span)).toBe("year <= 2009");
  expect(printed(spec.derive)).toEqual(["TA_r: mean(TA, by = region)"]);
  expect([spec.data, pooled.name, pooled.formula, pooled.priors[1].name].map(({ span }) => marked(span))).toEqual([
    "tables/somalia 2.csv",
    "pooled",
    "conflict ~ nb(TA|region + (1|month_year))",
    "b_a:b",
  ]);
  expect(printed(pooled.priors)).toEqual(["b: normal(0, 2.5)", "b_a:b: flat"]);
  expect(pooled.sampler).toEqual({ chains: 2, draws: 1000, warmup: 500 });
  expect(pasted.family && printExpression(pasted.family)).toBe("bernoulli(link = probit)");
  expect(printed(pasted.priors)).toEqual(["sd: normal(0, 1)", "cor: lkj(2)"]);
});

test("absent and empty sections are the same", () => {
  for (const text of [MODEL, `${MODEL}    priors:\n      # b: flat\n    sampler:\nderive:\nfamilies:\n`]) {
    const spec = read(text);
    expect([spec.derive, spec.families, spec.models[0].priors, spec.models[0].sampler]).toEqual([[], [], [], {}]);
    expect([spec.title, spec.filter, spec.seed, spec.models[0].family]).toEqual(Array(4).fill(undefined));
  }
});

test("keys stay text and in order, and numbers are expressions", () => {
  const spec = read(
    `${MODEL}title: 1.50\nderive: {NO: 1, y: -2.5, 2013: NO, 007: y, true: 0, null: 1e3, __proto__: TRUE, a/b~: 2}\n`,
  );
  expect(spec.title).toBe("1.50");
  expect(printed(spec.derive).join(", ")).toBe(
    "NO: 1, y: -2.5, 2013: NO, 007: y, true: 0, null: 1000, __proto__: TRUE, a/b~: 2",
  );
});

test("an alias reuses a section", () => {
  const spec = read(`${MODEL}    priors: &weak\n      b: flat\n  modèle-2.1:\n    formula: y ~ x\n    priors: *weak\n`);
  expect(spec.models[1].name.value).toBe("modèle-2.1");
  expect(printed(spec.models[1].priors)).toEqual(["b: flat"]);
});

test("a spec in JSON", () => {
  const spec = read('{"data": "C:\\\\d.csv", "models": {"m": {"formula": "y ~ normal(x)"}}}');
  expect([spec.data.value, printFormula(spec.models[0].formula)]).toEqual(["C:\\d.csv", "y ~ normal(x)"]);
});

describe.each(["\n", "\r\n"])("spans with line ends %j", (lineEnd) => {
  const withFormula = (scalar: string) =>
    `\ufeff# 😀\ndata: d.csv\nmodels:\n  m:\n    formula: ${scalar}\nseed: 1\n`.replaceAll("\n", lineEnd);

  describe.each([
    ["plain", "y ~ f(one +\n      two, 'a b', three) # four"],
    ["plain on its own line", "\n      y ~ f(one + two, 'a\n      b', three)"],
    ["single-quoted", "'y ~ f(one +\n\n      two, ''a b'', three)'"],
    ["double-quoted", '"y ~ \\x66(one\\t+\\n\\\n      two, \\"a\\u0020b\\",\\ three)"'],
    ["folded", ">- # one two\n      y ~ f(one +\n        two,\n\n      'a\n      b', three)\n    # four"],
    ["literal", "|2\n       y ~ f(one +\n      two, 'a b', three)\n"],
  ])("%s", (_, scalar) => {
    test("names are marked", () => {
      const text = withFormula(scalar);
      const { formula } = read(text).models[0];
      expect(printFormula(formula)).toBe('y ~ f(one + two, "a b", three)');
      expect(namesIn(formula.right).map(({ span }) => [span.start, marked(span)])).toEqual(
        ["one", "two", "three"].map((name) => [text.lastIndexOf(name), name]),
      );
    });

    test("a mistake is marked", () => {
      expect(refusal(() => read(withFormula(scalar.replace("three", "a %in% b"))))?.[0]).toBe("%in%");
    });
  });
});

test("a name after any text is marked, however YAML writes the scalar", () => {
  const styles = fc.constantFrom(
    ...(["PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_FOLDED", "BLOCK_LITERAL"] as const),
  );
  const label = fc.string({ unit: fc.constantFrom(..."ab  '#:é😀\t\n\u0007\u0085\u2028"), size: "medium" });
  fc.assert(
    fc.property(styles, label, (defaultStringType, value) => {
      const filter = stringify({ filter: `g == "${value}" or last` }, { defaultStringType, defaultKeyType: "PLAIN" });
      const condition = read(MODEL + filter).filter;
      expect(condition && marked(namesIn(condition)[1].span)).toBe("last");
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("any edit of a spec gives a spec or a refusal with a place", () => {
  const piece = fc.constantFrom(
    ...":{}[],\"'`#&*!|>-?%\\ \n\r\t(",
    ": ",
    "\n  ",
    "&a ",
    "*a ",
    "null",
    "- ",
    "---\n",
    "",
  );
  const edits = fc.array(fc.tuple(fc.nat(FULL.length), fc.nat(12), piece), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(edits, (changes) => {
      const text = changes.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), FULL);
      refusal(() => read(text));
    }),
    { seed: 5, numRuns: 1500 },
  );
  fc.assert(
    fc.property(fc.string({ unit: fc.oneof(piece, fc.constantFrom("data", "models", "a")) }), (text) => {
      expect(refusal(() => read(text))).toBeDefined();
    }),
    { seed: 6, numRuns: 1500 },
  );
});
