// Bounds, vectors, thresholds and moving limits, as a model sees them.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { distributionOf } from "../../../compiler/families/distribution.ts";
import { normalisationFault } from "../../../compiler/families/normalised.ts";
import { familyTable } from "../../../compiler/families/reference.ts";
import { familyStarts } from "../../../compiler/families/starts.ts";
import { describeModel, equationText } from "../../../compiler/model/describe.ts";
import { modelOf, namesOf, priorsOf, refusalOf } from "../model/models.ts";
import { exampleRows, OWN_FAMILIES } from "./examples.ts";

const csv = exampleRows(24);
const { two_scales: twoScales, gumbel } = OWN_FAMILIES;

describe("bounds", () => {
  it("hold for a scalar, and give it a default prior", () => {
    const model = modelOf("real ~ two_scales(x)", { csv, families: OWN_FAMILIES });
    expect(model.scalars.at(-1)).toMatchObject({ name: "share", lower: 0.5, upper: 0.9 });
    expect(priorsOf(model).share).toBe("uniform(0.5, 0.9)");
  });

  it("are part of a predictor's link", () => {
    const equations = (formula: string) =>
      describeModel(modelOf(formula, { csv, families: OWN_FAMILIES })).model.map(equationText);
    expect(equations("real ~ student(1, nu = 1)")).toContain("log(nu − 1) = b_nu_Intercept");
    expect(equations("real ~ two_scales(1, share = 1, link_share = probit)")).toContain(
      "probit((share − 0.5)/0.4) = b_share_Intercept",
    );
  });
});

describe("a vector", () => {
  it("takes priors as a whole and by element", () => {
    const priors = { scale: "exponential(2)", "scale[2]": "exponential(1)" };
    expect(priorsOf(modelOf("real ~ two_scales(x)", { csv, priors, families: OWN_FAMILIES }))).toMatchObject({
      "scale[1]": "exponential(2)",
      "scale[2]": "exponential(1)",
    });
  });

  it("of thresholds takes the intercept's place, at the columns' means", () => {
    const model = modelOf("grade ~ cumulative(x + f)", { csv, priors: { Intercept: "normal(0, 5)" } });
    expect(namesOf(model)).toEqual(["b_x", "b_fb", "b_Intercept[1]", "b_Intercept[2]", "b_Intercept[3]"]);
    expect(priorsOf(model)["b_Intercept[3]"]).toBe("normal(0, 5)");
    expect(model.predictors[0].slopes.every(({ centre }) => centre !== 0)).toBe(true);
  });

  it.each([
    ["grade ~ cumulative(0 + x)", {}, "cannot be removed"],
    ["grade ~ cumulative(x, tau = x)", {}, "cannot have a predictor"],
    ["grade ~ cumulative(x, link = log)", {}, "Use one of logit, probit, cloglog"],
    ["grade ~ cumulative(x)", { Intercept: "uniform(-3, 3)" }, "must cover its whole range"],
    ["I(grade > 0) ~ cumulative(x)", {}, "needs from 2 to 50 categories"],
  ])("is refused in %s", (formula, priors, text) => {
    expect(refusalOf(formula, { csv, priors }).text).toContain(text);
  });
});

describe("a definition", () => {
  const changed = (parameters: object, rest = {}) => ({
    ...twoScales,
    parameters: { ...twoScales.parameters, ...parameters },
    ...rest,
  });
  const ordinal = {
    support: "ordinal",
    parameters: { mu: { link: "identity" }, tau: { link: "logit", size: "categories - 1", thresholds: true } },
    log_density: "log(if(y == categories, 1, inv_link(tau(y) + mu)) - if(y == 1, 0, inv_link(tau(y - 1) + mu)))",
  };

  it.each([
    [changed({}, { mean: "mu + scale" }), "scale", "is a vector"],
    [changed({}, { mean: "mu + scale(3)" }), "3", "has no element 3"],
    [changed({}, { lower: "y - mu" }), "y", "cannot depend on the response"],
    [changed({ share: { link: "logit", lower: 2 } }), "2", "No value lies above 2 and below 1"],
    [changed({ share: { link: "logit", ordered: true } }), "share", "must be a vector"],
    [changed({ scale: { link: "log", size: 2.5 } }), "2.5", "whole number from 1 to 50"],
    [changed({ scale: { link: "log", size: "mu" } }), "mu", "A size cannot use"],
    [changed({ scale: { link: "logit", size: 2, thresholds: true } }), "scale", "belong to an ordinal family"],
    [ordinal, ordinal.log_density, "only on their distances from mu"],
  ])("is refused at its fault, case %#", (own, marked, text) => {
    const refusal = refusalOf("grade ~ own(x)", { csv, families: { own } });
    expect(refusal.text).toContain(text);
    expect(refusal.marked?.replaceAll('"', "")).toBe(marked);
  });

  it("that is not normalised gets a note, and is told apart from one that is", () => {
    const families = { gumbel, loose: { ...gumbel, log_density: "-z - exp(-z)" } };
    const [sound, loose] = ["gumbel", "loose"].map((name) => modelOf(`real ~ ${name}(x)`, { csv, families }));
    expect([normalisationFault(sound), sound.notes]).toEqual([undefined, []]);
    expect(loose.notes.join()).toContain("left out of comparisons");
    expect(normalisationFault(loose, [[0, 3]])).toBe(
      "The density of the family loose integrates to 3, not to 1, at mu = 0, scale = 3.",
    );
  });
});

it("a start puts every row inside a support that moves with the first predictor", () => {
  const flat = { support: "positive", upper: "mu", parameters: { mu: { link: "log" } }, log_density: "-log(mu)" };
  const model = modelOf("positive ~ flat(x)", { csv, families: { flat } });
  const mu = Math.exp(familyStarts(model).get("mu"));
  expect(model.response.values.every((y) => distributionOf(model).logDensity(y, [mu]) > -Infinity)).toBe(true);
});

it("the manual's table is that of the definitions", () => {
  expect(readFileSync(new URL("../../../docs/families.md", import.meta.url), "utf8")).toContain(
    familyTable().join("\n"),
  );
});
