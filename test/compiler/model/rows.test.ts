import { describe, expect, it } from "vitest";
import { csvOf, modelOf, namesOf, refusalOf } from "./models.ts";

describe("missing values", () => {
  const csv = csvOf({
    y: [1, "", 3, 4, 5, ""],
    x: [10, 20, 30, "", 50, ""],
    f: ["b", "a", "c", "d", "b", "b"],
    unused: ["", 1, "", 1, 1, 1],
    pop: [1, 0, 2, 3, 4, 5],
  });

  it("drops rows under one mask over the columns used, and lists them", () => {
    const model = modelOf("y ~ normal(log(x) + f)", { csv });
    expect([...model.rows.numbers]).toEqual([2, 4, 6]);
    expect([...model.response.values]).toEqual([1, 3, 5]);
    expect(model.rows.dropped).toEqual([
      { number: 3, missing: ["y"] },
      { number: 5, missing: ["x"] },
      { number: 7, missing: ["y", "x"] },
    ]);
  });

  it("takes levels from the rows kept, and statistics from all rows", () => {
    const model = modelOf("y ~ normal(I(x - mean(x)) + f)", { csv });
    expect(namesOf(model)).toEqual(["b_Intercept", "b_I(x - mean(x))", "b_fc", "sigma"]);
    expect([...model.predictors[0].slopes[0].values]).toEqual([-17.5, 2.5, 22.5]);
  });

  it("minds log(0) only in a row that is used", () => {
    expect(modelOf("y ~ poisson(offset(log(pop)))", { csv }).rows.count).toBe(4);
    expect(refusalOf("x ~ poisson(offset(log(pop)))", { csv }).text).toContain("log(pop)");
  });

  it("refuses when no row is left", () => {
    const gappy = csvOf({ y: [1, ""], x: ["", 2], none: ["", ""] });
    expect(refusalOf("y ~ normal(x)", { csv: gappy }).text).toContain("No rows are left");
    expect(refusalOf("y ~ normal(none)", { csv: gappy }).text).toContain("none is missing in every row");
  });
});

describe("the response and data arguments", () => {
  // The first row is dropped, so that a row's position differs from its record's.
  const withThird = (y: number | string, n = 9) => csvOf({ x: ["", 2, 3, 4], n: [9, 9, n, 9], y: [1, 0, y, 1] });

  it.each([
    ["y ~ poisson(x)", withThird(-3), "-3", "needs a count"],
    ["y ~ nb(x)", withThird(2.5), "2.5", "needs a count"],
    ["y ~ bernoulli(x)", withThird(2), "2", "needs 0 or 1"],
    ["y ~ binomial(x, trials = n)", withThird(10), "10", "y (y) is 10 and trials (n) is 9"],
    ["y ~ binomial(x, trials = n)", withThird(1, 4.5), "4.5", "trials = n is 4.5"],
    ["y ~ normal(x)", withThird("1e200"), "1e200", "too large"],
  ])("marks the cell for %s", (formula, csv, marked, text) => {
    expect(refusalOf(formula, { csv })).toEqual({ marked, line: 4, text: expect.stringContaining(text) });
  });

  it("refuses a text response with the comparison that works", () => {
    expect(refusalOf("g ~ bernoulli(x)").text).toContain('g == "u"');
    expect([...modelOf('g == "u" ~ bernoulli(x)').response.values.slice(2, 4)]).toEqual([1, 0]);
  });

  it("refuses a constant continuous response, and warns of a constant count", () => {
    const csv = csvOf({ y: [0, 0, 0], x: [1, 2, 4] });
    expect(refusalOf("y ~ normal(x)", { csv }).text).toContain("is 0 in every row used");
    expect(modelOf("y ~ poisson(x)", { csv }).notes).toEqual([expect.stringContaining("is 0 in every row used")]);
  });
});

describe("a column that names groups or levels", () => {
  const csv = csvOf({
    y: [1, 2, 3, 4, 5, 9],
    g: ["01", 2, "10A", "NA", 2, "10A"],
    code: ["1.1", "1.10", "1.2", "1.2", "1.1", "1.10"],
    id: [1, 2, 3, 1, 2, 3].map((last) => `1234567890123456789${last}`),
    day: ["1/2/20", "1/3/20", "1/2/20", "1/3/20", "1/2/20", "1/3/20"],
  });
  const levelsOf = (group: string) =>
    modelOf(`y ~ normal((1 | ${group}))`, { csv }).predictors[0].blocks[0].grouping.levels;

  it("may mix numbers and words, and says so", () => {
    const { rows, notes } = modelOf("y ~ normal((1 | g))", { csv });
    expect(rows.dropped).toEqual([{ number: 5, missing: ["g"] }]);
    expect(notes[0]).toContain('"10A" among its numbers');
    expect(levelsOf("g")).toEqual(["01", "10A", "2"]);
    expect(namesOf(modelOf("y ~ normal(factor(g))", { csv }))).toEqual(["b_Intercept", "b_g10A", "b_g2", "sigma"]);
    const [means] = modelOf("y ~ normal(mean(y, by = g))", { csv }).predictors[0].slopes;
    expect([...means.values]).toEqual([1, 3.5, 6, 3.5, 6]);
  });

  it("may hold long identifiers and unclear dates", () => {
    expect(levelsOf("id")).toHaveLength(3);
    expect(levelsOf("day")).toEqual(["1/2/20", "1/3/20"]);
  });

  it("is still refused where it must be numbers", () => {
    expect(refusalOf("y ~ normal(g + (1 | g))", { csv })).toMatchObject({ marked: "10A", line: 4 });
  });

  it("says when two spellings make one level", () => {
    expect(modelOf("y ~ normal(factor(code))", { csv }).notes).toEqual([expect.stringContaining('"1.1" and "1.10"')]);
    expect(levelsOf("text(code)")).toEqual(["1.1", "1.10", "1.2"]);
  });
});
