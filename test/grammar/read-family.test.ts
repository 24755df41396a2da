// A family reads the same from an object, from a spec and from a file.
import { expect, test } from "vitest";
import { printExpression } from "../../grammar/print.ts";
import { readFamily } from "../../grammar/read-family.ts";
import { readSpec } from "../../grammar/read-spec.ts";
import type { FamilyDefinition } from "../../grammar/spec.ts";
import { marked, refusal } from "./inspect.ts";

const OBJECT: FamilyDefinition = {
  support: "count",
  parameters: { mu: { link: "logit" }, phi: { link: "log", prior: "gamma(2, 0.1)" } },
  data: { trials: { support: "count" } },
  requires: "y <= trials",
  let: { a: "mu * phi" },
  log_density: "-a * y",
  mean: "mu * trials",
  cdf: "1",
  draw: "floor(a)",
};

const YAML = `support: count
parameters:
  mu: {link: logit}
  phi:
    link: log
    prior: gamma(2, 0.1)
data:
  trials: {support: count}
requires: y <= trials
let:
  a: mu * phi
log_density: -a * y
mean: mu * trials
cdf: 1
draw: floor(a)
`;

const readFamilies = (family: string, file = "") =>
  readSpec(
    { name: "spec.yaml", text: `data: d.csv\nmodels: {m: {formula: y ~ x}}\nfamilies:\n  own: ${family}` },
    (path) => ({
      name: path.value,
      text: file,
    }),
  ).families;

test.each([
  ["family own", () => readFamily("own", OBJECT)],
  ["spec.yaml", () => readFamilies(`\n${YAML}`.replaceAll("\n", "\n    "))[0]],
  ["families/own.yaml", () => readFamilies("families/own.yaml", YAML)[0]],
])("a family from %s", (sourceName, read) => {
  const family = read();
  expect([family.name.value, marked(family.name.span), family.support]).toEqual(["own", "own", "count"]);
  expect(
    family.parameters.map(({ name, link, prior }) => [name.value, link.value, prior && printExpression(prior)]),
  ).toEqual([
    ["mu", "logit", undefined],
    ["phi", "log", "gamma(2, 0.1)"],
  ]);
  expect(family.data).toMatchObject([{ name: { value: "trials" }, support: "count" }]);
  expect(family.let.map(({ name }) => name.value)).toEqual(["a"]);
  expect(
    [family.requires, family.let[0].expression, family.logDensity, family.mean, family.cdf, family.draw].map(
      (expression) => expression && marked(expression.span),
    ),
  ).toEqual(["y <= trials", "mu * phi", "-a * y", "mu * trials", "1", "floor(a)"]);
  expect(family.logDensity.span.source.name).toBe(sourceName);
  expect(structuredClone(family)).toEqual(family);
});

test.each([
  [{ support: "counts" }, '"counts"', 'There is no support "counts".', 'Did you mean "count"?'],
  [{ logDensity: "y" }, '"logDensity"', 'There is no key "logDensity" here.', 'Did you mean "log_density"?'],
  [{ log_density: undefined }, "{", 'The family has no "log_density".', "log_density: -(y - mu)^2 / 2"],
  [{ parameters: {} }, '"parameters"', '"parameters" is empty.', "{mu: {link: identity}}"],
  [{ parameters: { mu: {} } }, '"mu"', '"mu" has no "link".', "link: log"],
  [{ parameters: { mu: "log" } }, '"log"', '"mu" must be a set of "key: value" entries.', "mu: {link: log}"],
  [{ mean: "mu *" }, "*", 'A value is missing after "*".', "Add the value"],
])("a family with %j", (change, place, message, fix) => {
  const definition = { ...OBJECT, ...change } as FamilyDefinition;
  expect(refusal(() => readFamily("own", definition))).toEqual([place, message, expect.stringContaining(fix)]);
});

test("a family's file holds the definition itself", () => {
  expect(refusal(() => readFamilies("own.yaml", "own:\n  support: real\n"))?.slice(0, 2)).toEqual([
    "own",
    'There is no key "own" here.',
  ]);
  expect(refusal(() => readFamilies("own.yaml", ""))?.[1]).toBe("The family is empty.");
});
