// Models that converge although their priors decide the answer.
import { describe, expect, it } from "vitest";
import { csvOf, modelOf } from "./models.ts";

const csv = csvOf({
  g: [..."aabbccddee"],
  year: [2013, 2014, 2013, 2015, 2013, 2016, 2014, 2015, 2013, 2016],
  x: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
  mixed: [0, 1, 1, 0, 0, 1, 1, 0, 0, 1],
  noneInC: [0, 3, 1, 0, 0, 0, 2, 2, 0, 1],
  noneInA: [0, 0, 1, 0, 4, 0, 2, 2, 0, 1],
  allInD: [0, 1, 1, 0, 0, 1, 1, 1, 0, 1],
  late: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1],
});
const notesOf = (formula: string, priors = {}) => modelOf(formula, { csv, priors }).notes;

describe("separation", () => {
  it.each([
    ["noneInC ~ poisson(g)", ": b_gc."],
    ["noneInA ~ nb(g)", ": every contrast with the reference level of g."],
    ["noneInA ~ nb(0 + g)", ": b_ga."],
    ["allInD ~ bernoulli(g)", ": b_gd."],
    ["late ~ bernoulli(x)", ": b_x."],
    ["late ~ bernoulli(I(-x))", ": b_I(-x)."],
  ])("is noted in %s", (formula, named) => {
    expect(notesOf(formula)).toEqual([expect.stringContaining(named)]);
  });

  it.each([
    "mixed ~ bernoulli(g + x)",
    "allInD ~ poisson(g)",
    "late ~ poisson(x)",
    "late ~ bernoulli(0 + x)",
    "noneInC ~ normal(g)",
    "noneInC ~ poisson((1 | g))",
  ])("is not in %s", (formula) => {
    expect(notesOf(formula)).toEqual([]);
  });

  it("does not concern a fixed coefficient", () => {
    expect(notesOf("late ~ bernoulli(x)", { b: "constant(1)" })).toEqual([]);
  });
});

it("notes a varying slope on a column far from 0", () => {
  for (const terms of ["(year || g)", "(0 + I(-year) | g)"]) {
    expect(notesOf(`mixed ~ normal(${terms})`)).toEqual([expect.stringContaining("is far from 0")]);
  }
  for (const priors of [{ sd: "exponential(1)" }, { sd_g__Intercept: "exponential(1)" }, { cor: "lkj(2)" }]) {
    expect(notesOf("mixed ~ normal(year|g)", priors)).toEqual([expect.stringContaining("is far from 0")]);
  }
  expect(notesOf("mixed ~ normal(year|g)")).toEqual([]);
  expect(notesOf("mixed ~ normal(year|g)", { sd_g__year: "exponential(1)" })).toEqual([]);
  expect(notesOf("mixed ~ normal(year + x|g + I(year - 2014)^2|g)")).toEqual([]);
});

it("notes a factor that is also a group", () => {
  expect(notesOf("mixed ~ normal(g + (1 | g))")).toEqual([expect.stringContaining("both a factor and a group")]);
  expect(notesOf("mixed ~ normal(g + (0 + x | g))")).toEqual([]);
  expect(notesOf("mixed ~ poisson(x + (1 | x))")).toEqual([]);
});
