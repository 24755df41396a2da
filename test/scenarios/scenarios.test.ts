// Scenarios against closed forms, and against sums over the draws that are written out here. The tables are simulated.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean, range, sum, variance } from "d3-array";
import { afterAll, describe, expect, test } from "vitest";
import { drawsByName } from "../../analysis/named-draws.ts";
import { changeOf } from "../../analysis/scenarios/change.ts";
import { Random } from "../../core/random.ts";
import { VARIATES } from "../../core/variates.ts";
import { checkSpec, fitSpec, InputError, runSpec } from "../../index.ts";
import { scenarioMethods } from "../../report/methods/scenarios.ts";
import { renderReport } from "../../report/render.tsx";
import { resultsOf } from "../../study/results.ts";
import { csvOf } from "../models.ts";

const [UNITS, PERIODS] = [["a", "b", "c", "d"], 30];
const random = new Random(5);
const periodEffects = range(PERIODS).map(() => random.normal());
const rows = UNITS.flatMap((g, unit) => {
  let slow = 0;
  return range(PERIODS).map((t) => {
    const x = random.normal() + unit / 2 - 1;
    slow = 0.6 * slow + x + 0.3 * random.normal();
    const events = VARIATES.get("poisson_rng").draw(random, Math.exp(1 + 0.3 * x));
    return { g, t, x, z: random.normal(), y: 10 + 2 * x + periodEffects[t] + random.normal(), slow, events };
  });
});
const N = rows.length;

const folder = mkdtempSync(join(tmpdir(), "tildefit-scenarios-"));
afterAll(() => rmSync(folder, { recursive: true }));
function fileOf(name, table) {
  writeFileSync(join(folder, name), csvOf(table));
  return join(folder, name);
}
const data = fileOf("panel.csv", rows);
const later = (shift, from = PERIODS) => rows.map(({ g, t, x }) => ({ g, t: t + from, x: x + shift }));

const specOf = (model, scenario, rest = {}) => ({
  data,
  panel: { unit: "g", time: "t" },
  models: { main: typeof model === "string" ? { formula: model, method: "ml", errors: { type: "iid" } } : model },
  scenarios: { s: scenario },
  ...rest,
});

async function projected(model, scenario, rest) {
  const study = await fitSpec(specOf(model, scenario, rest), { report: false });
  expect(study.unfinished).toEqual([]);
  const [fit] = study.fits;
  return { study, fit, of: (name) => fit.summaries.get(name), ...study.scenarios.s.models.main };
}

/** A variance from d draws has a relative error of √(2/d): 4.5% at 1,000 and 2.2% at 4,000. */
const expectNear = (actual, expected, tolerance) => expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);

describe("a shock", () => {
  test("of one SD in a linear model has the slope's interval, and the noise of two worlds", async () => {
    const { total, units, of, study } = await projected("y ~ normal(x + fe(g))", {
      set: { x: "x + sd(x)" },
      draws: 4000,
    });
    const size = N * Math.sqrt(variance(rows, ({ x }) => x));
    expect(total.expected.change.estimate).toBeCloseTo(size * of("b_x").estimate, 8);
    expect(total.expected.baseline.estimate).toBeCloseTo(
      sum(rows, ({ y }) => y),
      6,
    );
    expect(units.c.expected.change.estimate).toBeCloseTo(total.expected.change.estimate / UNITS.length, 8);
    expectNear(
      total.expected.change.upper - total.expected.change.lower,
      size * (of("b_x").upper - of("b_x").lower),
      0.06,
    );
    expectNear(total.variance.parameters, (size * of("b_x").se) ** 2, 0.1);
    expectNear(total.variance.noise, 2 * N * of("sigma").estimate ** 2, 0.1);
    expect(total.variance.climate_model).toBe(0);
    const { lower, upper } = total.simulated.change;
    expectNear((upper - lower) / 3.92, Math.sqrt(total.variance.parameters + total.variance.noise), 0.06);

    expect(resultsOf(study, {}).scenarios.s.assumption).toContain("no adaptation");
    expect(renderReport(study)).toMatch(/no adaptation.*Scenario s.*x set to x \+ sd\(x\)/s);
    expect(scenarioMethods(study.scenarios)).toMatch(/^We projected main .* 4,000 draws .* no adaptation/);
  });

  test("flows through lags, runs and period means, and leaves the means of units as fitted", async () => {
    const derive = { before: "lag(x)", run: "run_length(x > 0)", x_t: "mean(x, by = t)", x_g: "mean(x, by = g)" };
    const model = { formula: "events ~ poisson(x + before + run + x_t + x_g)", sampler: { draws: 250 } };
    const { total, units, fit, inputs } = await projected(model, { set: { x: "x + 0.5" } }, { derive });
    const b = Object.fromEntries(
      ["Intercept", "x", ...Object.keys(derive)].map((name) => [name, drawsByName(fit.draws)(`b_${name}`)]),
    );
    const meanWhere = (test) => mean(rows.filter(test), ({ x }) => x);
    function totalsAt(shift, unit) {
      let run = 0;
      const columns = rows.flatMap(({ g, t, x }, row) => {
        run = x + shift > 0 ? (t > 0 ? run : 0) + 1 : 0;
        if (t === 0 || (unit && g !== unit)) return [];
        const [x_t, x_g] = [meanWhere((other) => other.t === t) + shift, meanWhere((other) => other.g === g)];
        return [Object.entries({ Intercept: 1, x: x + shift, before: rows[row - 1].x + shift, run, x_t, x_g })];
      });
      return range(1000).map((draw) =>
        sum(columns, (row) => Math.exp(sum(row, ([name, value]) => value * b[name][draw]))),
      );
    }
    const [before, after] = [totalsAt(0), totalsAt(0.5)];
    const changes = after.map((value, draw) => value - before[draw]);
    expect(total.rows).toBe(N - UNITS.length);
    expect(total.expected.change.estimate).toBeCloseTo(mean(changes), 6);
    expect(total.variance.parameters).toBeCloseTo(variance(changes), 4);
    expect(units.d.expected.scenario.estimate).toBeCloseTo(mean(totalsAt(0.5, "d")), 6);
    expectNear(total.variance.noise, mean(before) + mean(after), 0.18);
    expect(inputs.x_g.scenario).toBe(inputs.x_g.baseline);
  });

  test("behind a log link with many fixed effects has the rate ratio's interval, round the observed total", async () => {
    const { total, of } = await projected("events ~ poisson(x + fe(g) + fe(t))", { set: { x: "x + 1" }, draws: 4000 });
    const percent = (key) => 100 * Math.expm1(of("b_x")[key]);
    expect(total.expected.percent.estimate).toBeCloseTo(percent("estimate"), 6);
    expectNear(total.expected.percent.lower, percent("lower"), 0.08);
    expectNear(total.expected.percent.upper, percent("upper"), 0.04);
    expect(total.expected.baseline.median).toBeCloseTo(
      sum(rows, ({ events }) => events),
      3,
    );
  });

  test("builds up through a lagged response", async () => {
    const { total, of, notes } = await projected("slow ~ normal(x + lag(slow))", { set: { x: "x + 1" } });
    const [slope, memory] = [of("b_x").estimate, of("b_lag(slow)").estimate];
    const built = UNITS.length * sum(range(1, PERIODS), (t) => (slope * (1 - memory ** t)) / (1 - memory));
    expectNear(total.expected.change.estimate, built, 0.01);
    const noise =
      2 *
      UNITS.length *
      sum(range(1, PERIODS), (t) => ((of("sigma").estimate * (1 - memory ** t)) / (1 - memory)) ** 2);
    expectNear(total.variance.noise, noise, 0.15);
    expect(notes).toContainEqual(expect.stringContaining("simulated earlier responses"));
  });

  test.each([
    ["x_t + z + fe(t)", { x_t: "x_t + 1" }, "b_x_t"],
    ["x_t + z + fe(t) + fe(g, trend = t)", { x: "x + 1" }, "b_x_t"],
    ["x + twice", { twice: "twice + 1" }, "b_x, b_twice"],
    ["x + five", { five: "five + 1" }, "b_five"],
    ["x_t + z + fe(t)", { z: "z + 1" }, undefined],
    ["x + twice + five", { x: "x + 1" }, undefined],
    ["x + mixed + fe(g)", { x: "x + 1" }, undefined],
  ])("under HMC, %s with %j is declined only if it would repeat the priors", async (terms, set, slopes) => {
    const derive = { x_t: "mean(x, by = t)", twice: "2 * x + 3", five: "0 * z + 5", mixed: "x + mean(z, by = g)" };
    const model = { formula: `y ~ normal(${terms})`, sampler: { chains: 1, draws: 20, warmup: 20 } };
    const { scenarios } = await fitSpec(specOf(model, { set }, { derive }), { report: false });
    expect(scenarios.s.not_projected).toEqual(slopes ? { main: expect.stringContaining(`set ${slopes}.`) } : {});
    expect(Object.keys(scenarios.s.models)).toEqual(slopes ? [] : ["main"]);
  });

  test("in which one draw runs away is reported by its median", () => {
    const totalOf = (values) => ({ rows: 1, estimate: mean(values), expected: values, simulated: values });
    const before = Float64Array.from(range(201), (draw) => 900 + draw);
    before[200] = 2 ** 53;
    const [baseline, scenario] = [before, before.map((value) => 1.5 * value)].map(totalOf);
    const { expected } = changeOf([[{ baseline, scenario }]]);
    expect(expected.baseline).toMatchObject({ estimate: 1000, mean: baseline.estimate });
    expect(expected.change.estimate).toBe(500);
  });

  test("of a Gaussian process without a panel is added up by a column", async () => {
    const model = { formula: "y ~ normal(gp(x))", method: "ml" };
    const { total, units } = await projected(
      model,
      { set: { x: "x + 0.25" }, by: "g", draws: 200 },
      { panel: undefined },
    );
    expect(total.expected.change.lower).toBeLessThan(N * 2 * 0.25 * 1.1);
    expect(total.expected.change.upper).toBeGreaterThan(N * 2 * 0.25 * 0.9);
    expect(sum(UNITS, (unit) => units[unit].expected.change.estimate)).toBeCloseTo(total.expected.change.estimate, 8);
  });

  test("that makes values missing compares the other rows, and one far outside the data says so", async () => {
    const { total, of, notes } = await projected("y ~ normal(x)", { set: { x: "if(t < 10, NA, x + 9)" } });
    const kept = rows.filter(({ t }) => t >= 10);
    expect(total.expected.change.estimate).toBeCloseTo(kept.length * 9 * of("b_x").estimate, 6);
    expect(notes).toEqual([
      expect.stringContaining("leaves the fitted range of x in 100%"),
      expect.stringContaining("leaves out 40 rows"),
    ]);
  });
});

describe("climate models", () => {
  const warming = { cool: 0, mild: 1, hot: 2 };

  test("spread as their warming does, and their own pasts take out their biases", async () => {
    const table = Object.entries(warming).flatMap(([gcm, shift], bias) =>
      [...later(5 * bias, 0), ...later(5 * bias + shift)].map((row) => ({ gcm, ...row })),
    );
    const scenario = { data: fileOf("all.csv", table), climate_model: "gcm", baseline: `t < ${PERIODS}`, draws: 4000 };
    const { total, climate_models, of } = await projected("y ~ normal(x + fe(g))", scenario);
    const { estimate, se } = of("b_x");
    expect(climate_models.hot.expected.change.estimate).toBeCloseTo(2 * N * estimate, 6);
    expect(total.expected.change.estimate).toBeCloseTo(N * estimate, 6);
    expect(total.variance.climate_model).toBeCloseTo(((N * estimate) ** 2 * 2) / 3, 4);
    expectNear(total.variance.parameters, ((N * se) ** 2 * 5) / 3, 0.1);
  });

  test("in files of their own are compared with the fitted rows, scaled to their length and their units", async () => {
    const twice = (shift) => [...later(shift), ...later(shift, 2 * PERIODS)].filter(({ g }) => g !== "b");
    const files = Object.fromEntries(
      Object.entries(warming).map(([gcm, shift]) => [gcm, fileOf(`${gcm}.csv`, twice(shift))]),
    );
    const { total, units, of, notes } = await projected("y ~ normal(x + fe(g))", { data: files });
    expect(Object.keys(units)).toEqual(["a", "c", "d"]);
    expect(total.expected.change.estimate).toBeCloseTo(6 * PERIODS * of("b_x").estimate, 6);
    expect(notes).toContainEqual(expect.stringMatching(/^Left out .*: g b\.$/));
  });

  test("a shock on a table takes its SD from the fitted rows", async () => {
    const wide = later(0).map((row) => ({ ...row, x: 3 * row.x }));
    const { total, of } = await projected("y ~ normal(x)", { data: fileOf("wide.csv", wide), set: { x: "x + sd(x)" } });
    expect(total.expected.change.estimate).toBeCloseTo(
      N * Math.sqrt(variance(rows, ({ x }) => x)) * of("b_x").estimate,
      6,
    );
  });

  test("the effect of a new period is noise that its rows share", async () => {
    const scenario = { data: fileOf("future.csv", later(0)), draws: 4000 };
    const { total, fit } = await projected({ formula: "y ~ normal(x + (1|t))", sampler: { draws: 1000 } }, scenario);
    const drawsOf = drawsByName(fit.draws);
    const meanSquare = (name) => mean(drawsOf(name), (value) => value ** 2);
    const shared = PERIODS * UNITS.length ** 2 * meanSquare("sd_t__Intercept");
    expectNear(total.variance.noise, shared + 2 * N * meanSquare("sigma"), 0.1);
    const fitted = range(4000).map(
      (draw) => UNITS.length * sum(range(PERIODS), (t) => drawsOf(`r_t[${t},Intercept]`)[draw]),
    );
    expectNear(total.variance.parameters, variance(fitted), 0.15);
  });

  test("fixed effects of periods cannot be projected", async () => {
    const { study } = await projected("y ~ normal(x + fe(t))", { data: fileOf("future.csv", later(0)) });
    expect(study.scenarios.s.not_projected.main).toContain("fe(t) has no estimate");
  });
});

test("a rerun gives the same results, and follows a change in a scenario's table", async () => {
  const out = join(folder, "out");
  async function changeWith(shift) {
    const table = later(shift).map((row) => ({ ...row, zone: row.g === "a" ? "__proto__" : "rest" }));
    const scenario = { data: fileOf("edited.csv", table), set: { x: "2 * x" }, by: "zone", draws: 200 };
    await runSpec(specOf("y ~ normal(x)", scenario), { out, report: false });
    return JSON.parse(readFileSync(join(out, "results.json"), "utf8")).scenarios.s.models.main.units;
  }
  const first = await changeWith(1);
  expect(Object.keys(first)).toEqual(["__proto__", "rest"]);
  expect(await changeWith(1)).toEqual(first);
  expect((await changeWith(2)).rest.expected.change.estimate).toBeGreaterThan(first.rest.expected.change.estimate);
});

test.each([
  [{}, "changes nothing"],
  [{ set: { X: "x + 1" } }, 'Did you mean "x"?'],
  [{ set: { z: "z + 1" } }, "No model of this scenario depends on z"],
  [{ set: { y: "0" } }, "which the model main predicts"],
  [{ set: { x: "log(x)" } }, "has no finite value"],
  [{ set: { x: "1" }, models: "mian" }, 'Did you mean "main"?'],
  [{ set: { x: "1" }, climate_model: "g" }, "need a table of their own"],
  [{ set: { x: "1" }, filter: "t > 99" }, "keeps none"],
  [{ set: { x: "1" }, baseline: "t < 99" }, "leaves none for the scenario"],
  [{ data: join(folder, "absent.csv") }, "does not exist"],
  [{ data: fileOf("bare.csv", [{ g: "a", t: 40 }]) }, 'There is no column "x"'],
  [{ data: fileOf("stacked.csv", [...later(0), ...later(1)]) }, "climate_model"],
])("%j is refused before any fit", async (scenario, words) => {
  const error = await checkSpec(specOf("y ~ normal(x)", scenario)).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(`${error.problem.message} ${error.problem.fix}`).toContain(words);
});
