// Bad specs: the marked text, the message and the fix.
import { expect, test } from "vitest";
import { readSpec } from "../../grammar/read-spec.ts";
import { refusal } from "./inspect.ts";

const refuseSpec = (text: string) => refusal(() => readSpec({ name: "spec.yaml", text }, () => expect.unreachable()));
const MODELS = "models:\n  m:\n    formula: y ~ normal(x)\n";
const SPEC = `data: d.csv\n${MODELS}`;
const SPLIT = "Inside braces, YAML splits this value at its comma.";
const BACKTICK = "In YAML, no value may start with a backtick.";
const TAG = 'YAML reads a value that starts with "!" as a tag.';
const BACKSLASH = "Inside double quotes, YAML reads a backslash as an escape.";
const ENTRY = 'This line is not of the form "key: value".';
const SPACE = "This is a no-break or a wide space.";

test.each([
  ["    priors: {b: normal(0, 1)}", "normal(0, 1)", SPLIT, 'Put it in quotes: "normal(0, 1)"'],
  ["    priors: {b: normal(0,1), sd: cauchy(0,1)}", "normal(0,1)", SPLIT, '"normal(0,1)"'],
  ['derive: {a: if(x, "u", "v") + 1, b: 2}', 'if(x, "u", "v") + 1', SPLIT, `'if(x, "u", "v") + 1'`],
  ["    sampler: {draws: 2,000}", "2,000", SPLIT, "Write 2000."],
  ["derive: {a: log(x, b: 2}", "(", 'This "(" is never closed.', 'Add the missing ")".'],
  ["filter: `a b` > 1 # why", "`a b` > 1", BACKTICK, 'Put it in quotes: "`a b` > 1"'],
  ["derive: {a: `b, c` + f(1, 2), d: 2}", "`b, c` + f(1, 2)", BACKTICK, '"`b, c` + f(1, 2)"'],
  ["derive:\n  `a b`: x", "`a b`", "In YAML, no key may start with a backtick.", '"a b"'],
  ["filter: ! x", "!", TAG, '"not"'],
  ["filter: !is.na(x)", "!", TAG, '"not"'],
  ['filter: "Bay" == g', '"Bay" == g', "YAML takes this value to end at its closing quote.", `'"Bay" == g'`],
  ["title: Heat: 2", "Heat: 2", "YAML reads the colon in this value as the start of another key.", '"Heat: 2"'],
  ["title: @home", "@home", 'In YAML, this value cannot start with "@".', '"@home"'],
  ['title: "Heat', '"Heat', 'This " is never closed.', 'Add the closing ".'],
  ["\tseed: 1", "\t", "YAML does not allow tabs as indentation.", "Indent with spaces."],
  ["seed:\u00a01", "\u00a0", SPACE, "ordinary space"],
  ["derive:\n\u00a0\u00a0a: 1", "\u00a0", SPACE, "ordinary space"],
  ["seed = 1\ntitle: a", "seed = 1", ENTRY, "a colon and a space"],
  ["    + z", "+ z", ENTRY, "indented further than its key"],
  ["      method: hmc", "y ~ normal(x)", "The line after this value is indented as if it continued it.", "Align it"],
  ["   method: hmc", " ", "This is not valid YAML: all mapping items must start at the same column.", "indent"],
  ["---\nseed: 1", "---", "A second YAML document starts here.", "one spec in each file"],
  ["```", "```", "This is Markdown's fence, not YAML.", "Remove both lines"],
  ["data: e.csv", "data", 'The key "data" appears twice.', "Remove or rename"],
  ["derive: {1: a, '1': b}", "'1'", 'The key "1" appears twice.', "Remove or rename"],
  ["derive: {'': 1}", "''", "A key is missing here.", "Write a name"],
  ["    <<: {method: hmc}", "<<", "A spec cannot merge keys with <<.", "key: *name"],
  ["    priors: *p", "*p", "YAML reads *p as an alias, and no anchor of that name comes before it.", "&p"],
  ["derive: &a {b: *a}", "b", '"b" must be a single piece of text.', "b: log(x)"],
  ["fliter: x > 1", "fliter", 'There is no key "fliter" here.', 'Did you mean "filter"?'],
  ["__proto__: {}", "__proto__", 'There is no key "__proto__" here.', "The keys are title, data,"],
  ["    prior: {}", "prior", 'There is no key "prior" here.', 'Did you mean "priors"?'],
  ["    sampler: {iter: 9}", "iter", 'There is no key "iter" here.', "The keys are chains, draws, warmup."],
  ["    sampler: {chains:4}", "chains:4", 'YAML reads "chains:4" as one key.', "Write chains: 4,"],
  ["    chains: 4", "chains", 'The key "chains" does not belong here.', "Move it under models.NAME.sampler."],
  ["    seed: 4", "seed", 'The key "seed" does not belong here.', "to the top level"],
  ["    method: HMC", "HMC", 'There is no method "HMC".', 'Did you mean "hmc"?'],
  ["    method: [hmc]", "method", '"method" must be one word.', "hmc"],
  ["    sampler: {chains: 0}", "0", '"chains" must be a whole number from 1 to 64.', "chains: 4"],
  ["    sampler: {draws: 1e9}", "1e9", '"draws" must be a whole number from 10 to 100,000.', "draws: 1000"],
  ["seed: 1.5", "1.5", '"seed" must be a whole number from 0 to 4,294,967,295.', "seed: 1"],
  ['seed: "1"', '"1"', '"seed" is a number in quotes.', "Remove the quotes."],
  ["filter:", "filter", '"filter" is empty.', "filter: year <= 2009"],
  ['filter: ""', '""', "The expression is empty.", "x + 1"],
  ["derive: {a/b~: [1]}", "a/b~", '"a/b~" must be a single piece of text.', "log(x)"],
  ["    priors: [flat]", "priors", '"priors" must be a set of "key: value" entries.', 'priors: {b: "normal(0, 1)"}'],
  ["  n: {family: nb}", "n", '"n" has no "formula".', "formula: y ~ normal(x)"],
  ["  n: {formual: y ~ x}", "formual", 'There is no key "formual" here.', 'Did you mean "formula"?'],
  ["  M: {formula: y ~ x}", "M", 'The models "m" and "M" would share one file on macOS and Windows.', "Rename one."],
])("a spec that ends in %j", (ending, marked, message, fix) => {
  expect(refuseSpec(`${SPEC}${ending}\n`)).toEqual([marked, message, expect.stringContaining(fix)]);
});

test.each([
  ["", "", "The spec is empty.", "data, models"],
  ["x,y", "x,y", 'The spec must be a set of "key: value" entries.', "data, models"],
  [MODELS, "m", 'The spec has no "data".', "data: table.csv"],
  ["data: d.csv\nmodels: {}", "models", '"models" is empty.', "formula: y ~ normal(x)"],
  ["data: d.csv\nmodels:\n  formula: y ~ x", "formula", "This model has no name.", '"main:"'],
  [`data: ""\n${MODELS}`, '""', '"data" is empty.', "path"],
  [`data: "C:\\data.csv"\n${MODELS}`, "\\", BACKSLASH, "single quotes"],
  [`data: "C:\\new\\table.csv"\n${MODELS}`, '"C:\\new\\table.csv"', BACKSLASH, "single quotes"],
])("the spec %j", (text, marked, message, fix) => {
  expect(refuseSpec(text)).toEqual([marked, message, expect.stringContaining(fix)]);
});

test.each(["../up", "a/b", "a\\b", "a b", ".hidden", "-x", "a:b", "NUL", "com1.a"])(
  "%s cannot name a model",
  (name) => {
    expect(refuseSpec(`${SPEC}  ${name}: {formula: y ~ x}\n`)?.slice(0, 2)).toEqual([
      name,
      `"${name}" cannot name a model, because the name is also a file's.`,
    ]);
  },
);

const doubling = (levels: number) =>
  Array.from({ length: levels }, (_, i) => `  a${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n`).join("");
const DEEP = "This file nests more than 20 levels deep.";

test.each([
  ["a long name", `  ${"m".repeat(61)}: {formula: y ~ x}`, "A model's name may have at most 60 characters."],
  ["a long file", "# note\n".repeat(30_000), "This spec is longer than 200,000 characters."],
  ["deep brackets", `derive: ${"[".repeat(20_000)}`, DEEP],
  ["deep lists", `derive:\n${"- ".repeat(30_000)}\nseed: 1`, DEEP],
  ["many aliases", `derive:\n  a0: &a0 x\n${doubling(51)}`, "A file may use at most 100 aliases."],
  [
    "aliases that would expand to 2^50",
    `derive:\n  a0: &a0 x\n${doubling(50)}`,
    '"a1" must be a single piece of text.',
  ],
])("%s", (_, ending, message) => {
  expect(refuseSpec(SPEC + ending)?.[1]).toBe(message);
});
