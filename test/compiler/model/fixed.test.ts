// fe(), the rules of method: ml, weights and clusters, and sets of columns.
import { describe, expect, test } from "vitest";
import { describeModel, equationText } from "../../../compiler/model/describe.ts";
import { csvOf, example, modelOf, namesOf, priorsOf, refusalOf } from "./models.ts";

const panel = example("paper-panel");
const notesOf = (terms: string, setting = {}): string =>
  modelOf(`conflict ~ normal(${terms})`, { csv: panel, ...setting }).notes.join("\n");
const lines = (equations): string[] => equations.map((one) => `${equationText(one)} [${one.note ?? ""}]`);

describe("fe()", () => {
  test("gives every level an effect, and a trend that is measured from the middle", () => {
    const model = modelOf("conflict ~ nb(TA + fe(region) + fe(region, trend = year) + fe(region:month))", {
      csv: panel,
    });
    const [regions, months, ...others] = model.predictors[0].blocks;
    expect(others).toEqual([]);
    expect(regions.effects.map(({ levelNames }) => levelNames[0])).toEqual([
      "fe_region[Awdal,Intercept]",
      "fe_region[Awdal,year]",
    ]);
    expect(regions.effects[1].values[0]).toBe(1997 - 2003);
    expect(months.grouping.levels).toHaveLength(216);
    expect(lines(describeModel(model).model)[1]).toContain(
      "fe_region[j,year]·(year - 2003) + fe_region:month[k,Intercept]",
    );
  });

  test("has a default prior in the units of the response and the trend, which narrower keys replace", () => {
    const scalesOf = (response: string, trend: string, priors = {}) =>
      modelOf(`${response} ~ normal(fe(f, trend = ${trend}) + fe(g))`, { priors }).predictors[0].blocks.flatMap(
        ({ effects }) => effects.map(({ each }) => each.prior.args[1]),
      );
    const [level, slope] = scalesOf("y", "x");
    const scaled = scalesOf("I(100 * y)", "I(x / 10)");
    expect([scaled[0] / level, scaled[1] / slope].map(Math.round)).toEqual([100, 1000]);
    const priors = { fe: "normal(0, 3)", fe_f: "normal(0, 2)", fe_f__x: "normal(0, 1)" };
    expect(scalesOf("y", "x", priors)).toEqual([2, 1, 3]);
  });

  test.each([
    ["fe(f, g)", "fe(a) + fe(b)"],
    ["fe(f^k)", "Write f:k"],
    ["x:fe(f)", "cannot be multiplied"],
    ["(fe(f) | g)", "cannot stand inside"],
    ["fe(f, slope = x)", 'no argument "slope"'],
    ["fe(f, trend = g)", "The trend g must be numbers"],
    ["fe(f, trend = x) + fe(f, trend = z)", "one trend only"],
    ["x|f + fe(f)", "x + (0 + x | f)"],
  ])("refuses %s", (terms, words) => expect(refusalOf(`y ~ normal(${terms})`).text).toContain(words));

  test.each([
    ["y ~ normal(fe(f) + fe(g))", { fe: "flat" }, "between fe(f) and fe(g)"],
    ["y ~ normal(fe(f))", { fe: "flat", Intercept: "flat" }, "between fe(f) and the intercept"],
    ["y ~ normal(mean(x, by = f) + fe(f))", { fe: "flat", b: "flat" }, "has no posterior"],
    ['I(f == "a") ~ poisson(fe(f))', { fe: "flat" }, "2 of the 3 levels of fe(f) (b, c)"],
    ["y ~ normal(fe(f))", { fe: "constant(1)" }, "nothing to estimate"],
  ])("refuses %s under %o", (formula, priors, words) => expect(refusalOf(formula, { priors }).text).toContain(words));
});

describe("a column that the levels explain is named", () => {
  test.each([
    [
      "TA + mean(TA, by = region) + fe(region)",
      "mean(TA, by = region) never changes within a level of region, and so is collinear with fe(region)",
    ],
    [
      "year + fe(region) + fe(month_year)",
      "year never changes within a level of month_year, and so is collinear with fe(month_year)",
    ],
    ["year + fe(region, trend = year)", "year is collinear with fe(region, trend = year)"],
    ["I(lat + year) + fe(region) + fe(month_year)", "I(lat + year) is collinear with fe(region) + fe(month_year)"],
    ["TA + I(TA + lat) + fe(region)", "I(TA + lat) is collinear with TA and fe(region) together"],
    ["mean(TA, by = month_year) + (1 | month_year)", "rests on 156 periods"],
  ])("in %s", (terms, words) => expect(notesOf(terms)).toContain(words));

  test.each(["TA + DL + PA + fe(region) + fe(month_year) + fe(region:month)", "lat + TA + (1 | region)"])(
    "but nothing in %s",
    (terms) => expect(notesOf(terms)).toBe(""),
  );
});

describe("under method: ml", () => {
  test("no default prior applies, fe() absorbs the intercept, and a constant fixes", () => {
    const model = modelOf("y ~ normal(x + z + g + fe(f))", { method: "ml", priors: { b_z: "constant(2)" } });
    expect(priorsOf(model)).toEqual({ b_x: "flat", b_z: "constant", b_gv: "flat", sigma: "flat" });
    expect(lines(describeModel(model).priors)).toEqual(["b_z = 2 []"]);
    expect(modelOf("I(k) ~ nb(x)", { method: "ml" }).scalars[0].prior.kind).toBe("flat");
  });

  test("priors and pooling are refused", () => {
    for (const b of ["normal(0, 1)", "flat"]) {
      expect(refusalOf("y ~ normal(x)", { method: "ml", priors: { b } })).toMatchObject({ marked: b });
    }
    const { text, marked } = refusalOf("y ~ normal(x, sigma = (1 | g))", { method: "ml" });
    expect([marked, text]).toEqual(["1 | g", expect.stringContaining("Use method: hmc")]);
  });

  test("weights and clusters join the one mask", () => {
    const csv = csvOf({
      y: [1, 2, 4, 3, 7, 5, 6],
      x: [1, "", 3, 4, 5, 6, 8],
      w: [1, 1, "", 0, 2, 3, 4],
      c: ["a", "a", "b", "b", "", "b", "c"],
    });
    const model = modelOf("y ~ normal(x)", { csv, method: "ml", weights: "w", errors: { type: "cluster", by: "c" } });
    expect(model.rows.dropped.flatMap(({ missing }) => missing)).toEqual(["x", "w", "w (a weight of 0)", "c"]);
    expect([...model.rows.records]).toEqual([0, 5, 6]);
    expect([...model.weights.values]).toEqual([1, 3, 4]);
    expect(model.clusters[0].levels).toEqual(["a", "b", "c"]);
    expect(refusalOf("y ~ normal(x)", { csv, weights: "w - 2" }).text).toContain("cannot be negative");
  });
});

describe("sets of columns", () => {
  const values = (seed: number) => Array.from({ length: 12 }, (_, row) => Math.sin(seed * (row + 1) ** 2));
  const csv = csvOf({
    g: [..."aabbccddeeff"],
    a: values(1),
    y: values(2),
    "b c": values(3),
    d: values(4),
    e: values(5),
  });

  test.each([
    ["y ~ normal(columns(`b c`, e))", ["b c", "d", "e"]],
    ["y ~ normal(columns(`b c`, e) - d + a:columns(d, e))", ["b c", "e", "d:a", "e:a"]],
    ["exp(y) ~ normal(all_but(g, d))", ["a", "b c", "e"]],
    ["y ~ normal(all_but(g, columns(`b c`, d)))", ["a", "e"]],
  ])("%s", (formula, labels) => {
    expect(modelOf(formula, { csv }).predictors[0].slopes.map(({ label }) => label)).toEqual(labels);
  });

  test("work in a bar, in another predictor and beside family:", () => {
    expect(namesOf(modelOf("y ~ normal(columns(d, e)|g, sigma = columns(d, e))", { csv }))).toEqual(
      expect.arrayContaining(["sd_g__d", "sd_g__e", "b_sigma_e"]),
    );
    expect(namesOf(modelOf("y ~ all_but(g, a, d)", { csv, family: "normal" }))).toEqual([
      "b_Intercept",
      "b_b c",
      "b_e",
      "sigma",
    ]);
  });

  test.each([
    ["columns(e, d)", "Swap the two"],
    ["columns(d)", "the first and the last"],
    ["all_but(gg)", 'Did you mean "g"'],
    ["columns(a, e)", "cannot predict itself"],
    ["log(columns(d, e))", "columns"],
  ])("refuses %s", (terms, words) => expect(refusalOf(`y ~ normal(${terms})`, { csv }).text).toContain(words));
});
