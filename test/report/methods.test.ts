// The methods paragraphs say what each model is, and nothing that it is not.
import { expect, test } from "vitest";
import { project } from "../cli/command.ts";

const TABLE = [
  "g,x,y",
  ...Array.from({ length: 60 }, (_, row) => `g${row % 6},${row === 7 ? "" : (row * 7) % 11},${(row * row) % 7}`),
].join("\n");

const SPEC = `
data: own.csv
filter: g != "g0"
derive:
  half: x / 2
models:
  pooled:
    formula: y ~ poisson(half + (1|g))
    priors: {b: "normal(0, 3)"}
    sampler: {chains: 2, draws: 900}
  fixed:
    formula: y ~ normal(x + fe(g))
    method: ml
    errors: robust
`;

test("each paragraph is true to its rows and model", () => {
  const here = project({ "spec.yaml": SPEC, "own.csv": TABLE });
  expect(here.run("run", "spec.yaml").status).toBe(0);
  const [data, pooled, fixed] = here.read("out/spec/manuscript/methods.txt").split("\n\n");
  for (const fact of ["has 60 rows", 'the 50 with g != "g0"', "half = x / 2"]) expect(data).toContain(fact);
  for (const fact of [
    "Poisson",
    "log link",
    "pooled intercepts by g (5 levels)",
    "1 of 50",
    "b_half ~ normal(0, 3)",
    "2 chains of 900 draws",
  ]) {
    expect(pooled).toContain(fact);
  }
  for (const fact of ["identity link", "(fixed) effects of g (5 levels)", "least squares on 49 rows", "HC1"]) {
    expect(fixed).toContain(fact);
  }
  expect(pooled).not.toMatch(/fixed|least squares/);
  expect(fixed).not.toMatch(/prior|chain|partially|an intercept/);
});
