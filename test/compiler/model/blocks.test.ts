import { describe, expect, it } from "vitest";
import { csvOf, example, modelOf, namesOf, refusalOf } from "./models.ts";

const blocksOf = (terms: string): string[] =>
  modelOf(`y ~ normal(${terms})`).predictors[0].blocks.map(
    ({ grouping, effects, correlation }) =>
      `${grouping.name}: ${effects.map(({ label }) => label).join(correlation ? " ~ " : ", ")}`,
  );

describe("bars", () => {
  it("reads bare bars as brms's long form", () => {
    const bare = modelOf("y ~ normal(x|f + z|f + (1|g))");
    const pasted = modelOf("y ~ x + z + (1 + x + z | f) + (1 | g)", { family: "gaussian" });
    expect(bare.predictors).toEqual(pasted.predictors);
    expect(bare.predictors[0].blocks[0].correlation?.names).toEqual([
      "cor_f__Intercept__x",
      "cor_f__Intercept__z",
      "cor_f__x__z",
    ]);
  });

  // The groups and effects are those of brms's `ranef` table for the same formulas.
  it.each([
    ["(x | f)", ["f: Intercept ~ x"]],
    ["(0 + x | f) + (1 | f)", ["f: x", "f: Intercept"]],
    ["(f || g)", ["g: Intercept, fb, fc"]],
    ["(0 + f | g)", ["g: fa ~ fb ~ fc"]],
    ["(1 | g/k)", ["g: Intercept", "g:k: Intercept"]],
    ["(1 | f:g)", ["f:g: Intercept"]],
    ["x * z|g", ["g: Intercept ~ x ~ z ~ x:z"]],
    ["1|g + x|g", ["g: Intercept ~ x"]],
    ["x|g/k", ["g: Intercept ~ x", "g:k: Intercept ~ x"]],
  ])("%s", (terms, blocks) => {
    expect(blocksOf(terms)).toEqual(blocks);
  });

  it("shares one grouping between blocks and predictors, with brms's names", () => {
    const model = modelOf("y ~ normal((1 | g:k) + (0 + x | k:g), sigma = z + (x | g:k))");
    const [first, second, third] = model.predictors.flatMap(({ blocks }) => blocks);
    expect(second.grouping).toBe(first.grouping);
    expect(third.grouping).toBe(first.grouping);
    expect(first.grouping.levels).toEqual(["u_2", "u_10", "v_2", "v_10"]);
    expect([...first.grouping.index]).toEqual([0, 0, 0, 2, 2, 2, 1, 1, 1, 3, 3, 3]);
    expect(namesOf(model).slice(3)).toEqual([
      "b_sigma_Intercept",
      "b_sigma_z",
      "sd_g:k__sigma_Intercept",
      "sd_g:k__sigma_x",
    ]);
    expect(third.effects[1].levelNames[0]).toBe("r_g:k__sigma[u_2,x]");
    expect(third.correlation?.names).toEqual(["cor_g:k__sigma_Intercept__sigma_x"]);
    expect(model.scalars).toEqual([]);
  });

  it.each([
    ["x|f + (1 | f)", "The intercept varies twice by f. A bare bar"],
    ["(x | f) + (z | f)", "The intercept varies twice by f"],
    ["(x:z | f) + (0 + z:x | f)", "z:x varies twice by f"],
    ["(1 | f/g) + (1 | g:f)", "varies twice by f:g"],
    ["(0 | f)", "Nothing varies"],
    ["x:(1 | f)", "cannot be multiplied"],
    ["(x + (1 | g) | f)", "inside another bar"],
    ["(offset(x) | f)", "An offset cannot vary"],
    ["(x | 1)", "A group must stand here"],
    ["x||f", "x + (1 + x || f)"],
    ["(1 | I(0 * x))", "only the level"],
  ])("refuses %s", (terms, text) => {
    expect(refusalOf(`y ~ normal(${terms})`).text).toContain(text);
  });

  it("warns of groups that say little", () => {
    expect(modelOf("y ~ normal((1 | f))").notes).toEqual([expect.stringContaining("only 3 levels")]);
    const csv = csvOf({ y: [1, 5, 2, 8, 3], id: [1, 2, 3, 4, 5] });
    expect(modelOf("y ~ normal((1 | id))", { csv }).notes).toEqual([expect.stringContaining("its own level of id")]);
    expect(modelOf("y ~ poisson((1 | id))", { csv }).notes).toEqual([]);
    expect(modelOf("count ~ poisson(Trt|patient)", { csv: example("epilepsy") }).notes).toEqual([
      expect.stringContaining("Trt never changes within a level of patient"),
    ]);
  });
});
