import { describe, expect, it } from "vitest";
import { csvOf, fromR, modelOf, namesOf, refusalOf } from "./models.ts";

describe("design matrices equal R's model.matrix", () => {
  it.each(fromR.matrices)("$terms", ({ terms, labels, columns }) => {
    const [{ intercept, slopes }] = modelOf(`y ~ normal(${terms})`).predictors;
    const ours = [...(intercept ? [{ label: "(Intercept)", values: Array(12).fill(1) }] : []), ...slopes];
    expect(ours.map(({ label }) => label)).toEqual([labels].flat().map((label) => label.replace("factor(k)", "k")));
    expect(ours.map(({ values }) => [...values])).toEqual(
      columns.map((column) => column.map((value) => expect.closeTo(value, 10))),
    );
  });
});

describe("terms", () => {
  it("reads x^2 as the square", () => {
    const [slope] = modelOf("y ~ normal(x^2)").predictors[0].slopes;
    expect([slope.coefficient.name, ...slope.values.slice(0, 3)]).toEqual(["b_x^2", 9, 1, 16]);
  });

  it("keeps labels as typed, without backticks", () => {
    const csv = csvOf({ "Herd size": [1, 2, 4], "Cattle Price": [3, 1, 2] });
    const model = modelOf("log(`Herd size`) ~ normal(`Cattle Price`)", { csv });
    expect(namesOf(model)).toEqual(["b_Intercept", "b_Cattle Price", "sigma"]);
    expect([...model.response.values]).toEqual([0, Math.LN2, 2 * Math.LN2]);
  });

  it("sums offsets and centres slopes only beside an intercept", () => {
    const [{ offset, slopes }] = modelOf("y ~ normal(x + offset(z) + offset(2 * k))").predictors;
    expect([offset?.label, offset?.values[0], offset?.values[11]]).toEqual(["z + 2 * k", 6, 25]);
    expect(slopes[0].centre).toBeCloseTo(52 / 12, 12);
    expect(modelOf("y ~ normal(0 + x)").predictors[0].slopes[0].centre).toBe(0);
  });

  it.each([
    ["te(x, z)", "te", "not available in this version"],
    ["x / 100", "100", "I(x / 100)"],
    ["x + 2", "2", "cannot stand here"],
    ["(x + z)^2", "(x + z)^2", "I((x + z)^2)"],
    ["x - z", "z", "not among the terms"],
    ["x:offset(z)", "offset(z)", "can only be added"],
    ["factor(f, g)", "factor(f, g)", "one argument"],
    ["x + y", "y", "cannot predict itself"],
    ["x + zz", "zz", 'Did you mean "z"?'],
  ])("refuses %s", (terms, marked, text) => {
    expect(refusalOf(`y ~ normal(${terms})`)).toMatchObject({ marked, text: expect.stringContaining(text) });
  });

  it("refuses a factor with one level, and two columns with one name", () => {
    const csv = csvOf({ y: [1, 2, 4, 3], one: ["a", "a", "a", "a"], f: ["a", "b", "a", "b"], fb: [5, 1, 2, 9] });
    expect(refusalOf("y ~ normal(one)", { csv }).text).toContain('only the level "a"');
    expect(refusalOf("y ~ normal(f + fb)", { csv }).text).toContain("both be named b_fb");
  });
});

describe("limits", () => {
  const ids = Array.from({ length: 1200 }, (_, row) => row);
  const csv = csvOf({ y: ids, id: ids, f: ids.map((id) => id % 21), g: ids.map((id) => id % 5) });

  it("refuses an explosive expansion before it looks for the columns", () => {
    const product = Array.from({ length: 40 }, (_, k) => `v${k}`).join(" * ");
    expect(refusalOf(`y ~ normal(${product})`).text).toContain("more than 1,000 terms");
  });

  it("counts columns before it makes them", () => {
    expect(refusalOf("y ~ normal(factor(id))", { csv }).text).toContain("1,200 columns, 1,199 of them from id");
  });

  it("allows 21 effects in a block only without correlations", () => {
    expect(refusalOf("y ~ normal((factor(f) | g))", { csv }).text).toContain("one correlated block is 20");
    expect(modelOf("y ~ normal((factor(f) || g))", { csv }).predictors[0].blocks[0].effects).toHaveLength(21);
  });
});

describe("identification", () => {
  const flat = { b: "flat" };

  it("names the columns behind a collinearity", () => {
    expect(modelOf("y ~ normal(x + f + z + I(2 * x - z + 7))").notes).toEqual([
      expect.stringContaining("I(2 * x - z + 7) is collinear with x, z, so"),
    ]);
    expect(modelOf('y ~ normal(f + I(f == "a"))').notes[0]).toContain("is collinear with fb, fc, so");
  });

  it("says nothing about columns that are only close", () => {
    expect(modelOf("y ~ normal(I(x + 2000) + I((x + 2000)^2) + I(x + z / 1000))", { priors: flat }).notes).toEqual([]);
  });

  it("refuses a flat prior only where the posterior is improper", () => {
    expect(refusalOf("y ~ normal(x + I(2 * x))", { priors: flat }).text).toContain("has no posterior");
    expect(refusalOf("y ~ normal(I(0 * x + 3))", { priors: flat }).text).toContain("is 3 in every row used");
    expect(modelOf("y ~ normal(x + I(2 * x))", { priors: { ...flat, b_x: "normal(0, 1)" } }).notes).toHaveLength(1);
    expect(modelOf("y ~ normal(x + I(2 * x))", { priors: { ...flat, b_x: "constant(1)" } }).notes).toEqual([]);
    expect(modelOf("y ~ normal(0 + I(0 * x + 3) + x)", { priors: flat }).notes).toEqual([]);
  });

  it("takes rounding noise for a constant", () => {
    const { notes } = modelOf("y ~ normal(mean(x / 7 - mean(x / 7, by = f), by = f))");
    expect(notes).toEqual([expect.stringContaining("is 0 in every row used")]);
  });
});
