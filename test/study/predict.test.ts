// Prediction from whole fits, by the library and by the command.
import { expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { fitSpec, InputError, predict, writeStudy } from "../../index.ts";
import { project } from "../cli/command.ts";
import { csvOf } from "../models.ts";
import { MOST_ERRORS, sum } from "../monte-carlo.ts";

const random = new Random(5);
const ROWS = Array.from({ length: 32 }, (_, row) => {
  const [x, w] = [row / 4, 1 + (row % 3) * 50];
  return { x, w, g: `0${row % 4}`, y: 3 + 2 * x + 4 * Math.sin(x) + random.normal() };
});

async function fitted(model, rows = ROWS) {
  const here = project({ "table.csv": csvOf(rows) });
  const study = await fitSpec({ data: here.path("table.csv"), models: { main: model } }, { report: false });
  const on = (fresh, options = {}, from = study) => {
    here.write("new.csv", csvOf(fresh));
    return predict(from, here.path("new.csv"), options);
  };
  return { here, study, on };
}

test.each([undefined, "w"])("least squares with weights %s gives the textbook intervals", async (weights) => {
  const { on } = await fitted({ formula: "y ~ normal(x)", method: "ml", weights });
  const weight = (row) => (weights ? row.w : 1);
  const total = (f) => sum(ROWS.map((row) => weight(row) * f(row)));
  const [x, y] = ["x", "y"].map((name) => total((row) => row[name]) / total(() => 1));
  const squares = total((row) => (row.x - x) ** 2);
  const slope = total((row) => (row.x - x) * row.y) / squares;
  const variance = total((row) => (row.y - y - slope * (row.x - x)) ** 2) / 30;

  const [fresh, draws] = [{ x: 20, w: 9 }, 100_000];
  const { figures } = await on([fresh], { draws });
  const leverage = 1 / total(() => 1) + (20 - x) ** 2 / squares;
  expect(figures.expected[0]).toBeCloseTo(y + slope * (20 - x), 8);
  // The 97.5% point of t(30), and the standard error of that quantile of the draws.
  const [t, error] = [2.042272, Math.sqrt((0.025 * 0.975) / draws) / 0.0526];
  for (const [end, share] of [
    ["expected_upper", leverage],
    ["upper", leverage + 1 / weight(fresh)],
  ]) {
    expect(Math.abs((figures[end][0] - figures.expected[0]) / Math.sqrt(variance * share) - t)).toBeLessThan(
      MOST_ERRORS * error,
    );
  }
});

test("scale() and poly() are replayed, also when nested", async () => {
  const [plain, encoded] = await Promise.all(
    ["x + x^2", "poly(scale(x), 2)"].map((terms) => fitted({ formula: `y ~ normal(${terms})`, method: "ml" })),
  );
  const fresh = [{ x: -3 }, { x: 40 }];
  const expected = [...(await plain.on(fresh)).figures.expected];
  expect([...(await encoded.on(fresh)).figures.expected]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

test.each([
  { formula: "y ~ normal(x + (1|g))" },
  { formula: "y ~ normal(x + fe(g))", method: "ml" },
  { formula: "y ~ normal(gp(x))", method: "ml" },
])("saving $formula, and the order of the new rows, change nothing", async (model) => {
  const { here, study, on } = await fitted(model);
  await writeStudy(study, here.path("out"), { report: false });
  const fresh = [
    { x: 1, g: "02" },
    { x: 9, g: "00" },
    { x: "", g: "01" },
    { x: 2, g: "77" },
  ];
  const predictions = await on(fresh);
  expect(await on(fresh, {}, here.path("out"))).toEqual(predictions);
  const { figures } = await on(fresh.toReversed());
  for (const [name, values] of Object.entries(figures)) expect(values.toReversed()).toEqual(predictions.figures[name]);
  expect(predictions.remarks.slice(0, 3)).toEqual([undefined, undefined, expect.stringContaining("value of x")]);
});

test("a long table, shared among threads, gets the figures and the errors of a short one", async () => {
  const { on } = await fitted({ formula: "y ~ normal(log(x + 1))", method: "ml" });
  const rows = Array.from({ length: 1000 }, (_, row) => ({ x: row === 5 ? "" : row, id: row }));
  const [long, short] = [await on(rows), await on(rows.slice(0, 9))];
  for (const [name, values] of Object.entries(short.figures)) expect(long.figures[name].slice(0, 9)).toEqual(values);
  expect([long.figures.upper.filter(Number.isNaN).length, long.notes]).toEqual([1, short.notes]);
  await expect(on(rows.with(7, { x: -2, id: 7 }))).rejects.toBeInstanceOf(InputError);
});

test("a Gaussian process gives both SDs, on the response's scale", async () => {
  const fresh = [{ x: 4.1 }, { x: 30 }];
  const [small, large] = await Promise.all(
    [1, 1000].map(async (factor) => {
      const { on, study } = await fitted(
        { formula: "y ~ normal(gp(x))", method: "ml" },
        ROWS.map((row) => ({ ...row, y: factor * row.y })),
      );
      return { ...(await on(fresh)).figures, sigma: study.fits[0].summaries.get("sigma").estimate };
    }),
  );
  for (const row of [0, 1]) {
    expect(small.predictive_sd[row] ** 2 - small.latent_sd[row] ** 2).toBeCloseTo(small.sigma ** 2, 8);
    expect(large.latent_sd[row] / small.latent_sd[row] / 1000).toBeCloseTo(1, 2);
    expect((small.upper[row] - small.lower[row]) / small.predictive_sd[row]).toBeCloseTo(2 * 1.959964, 5);
  }
  expect(small.latent_sd[1]).toBeGreaterThan(3 * small.latent_sd[0]);
});

test("the command writes one line for each row, and refuses what it cannot do", () => {
  const second = "  fixed:\n    formula: count ~ poisson(heat + fe(region))\n    method: ml\n";
  const here = project({
    "new.csv": 'region,heat,note\nr1,-0.5,=1+1\nr9,0.2,"a, b"\n',
    "far.csv": "region,heat\nr9,1\n",
    "bare.csv": "region\nr1\n",
  });
  here.write("spec.yaml", here.read("spec.yaml") + second);
  here.run("run", "spec.yaml", "--no-report");
  const { stdout, stderr, status } = here.run(
    "predict",
    "out/spec/fits/main.fit",
    "new.csv",
    "--keep",
    "heat",
    "--keep",
    "note",
  );
  expect(status).toBe(0);
  expect(stdout.trim().split("\n")).toEqual([
    "line,heat,input_note,expected,latent_sd,expected_lower,expected_upper,median,predictive_sd,lower,upper,note",
    expect.stringMatching(/^2,-0.5,"'=1\+1",[\d.,]+,$/),
    expect.stringMatching(/^3,0.2,"a, b",[\d.,]+,new level of region$/),
  ]);
  expect(stderr).toContain("1 row is at a new level of region");

  for (const [args, words] of [
    [["new.csv"], "--model: fixed, main"],
    [["far.csv", "--model", "fixed"], "fe(region) has no estimate"],
    [["bare.csv", "--model", "main"], 'no column "heat"'],
    [["new.csv", "--model", "main", "--level", "95"], "between 0 and 1"],
    [["new.csv", "--model", "main", "--out", "new.csv"], "in the way"],
  ]) {
    expect(here.run("predict", "out/spec", ...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(words),
    });
  }
  here.run("predict", "out/spec", "new.csv", "--model", "fixed", "--out", "p.csv");
  expect(here.run("predict", "out/spec", "new.csv", "--model", "main", "--out", "p.csv").status).toBe(0);
  expect(here.read("p.csv")).toContain("new level");
});
