// A model on new rows is read as it was on the fitted ones.
import { expect, test } from "vitest";
import { takeModelRows } from "../../../compiler/model/take-rows.ts";
import { example, parametersOf } from "./models.ts";
import { replayable, rowsOf } from "./replayed.ts";

const panel = example("paper-panel");
const [header, ...lines] = panel.trim().split("\n");

test.each([
  "conflict ~ nb(TA|region + DL|region + (1|month_year))",
  "conflict ~ normal(scale(TA) + exp(scale(PA)) + I(DL - mean(DL, by = region)), sigma = factor(month))",
  "conflict ~ poisson(factor(month) * TA + offset(log(lat + 5)) + fe(region, trend = year) + fe(region:month))",
  "conflict ~ normal(columns(TA, PA) + (factor(month) || region))",
])("any few rows of %s give the fitted columns, names and priors", (formula) => {
  const { fitted, on } = replayable({ formula, priors: { b: "normal(0, 1 / sd(conflict))" } }, panel);
  const whole = rowsOf(fitted);
  for (const positions of [[2500], [1700, 3, 900]]) {
    const replayed = on([header, ...positions.map((at) => lines[at])].join("\n"), { needsResponse: true });
    const taken = takeModelRows(fitted, Int32Array.from(positions));
    for (const part of [replayed, taken]) {
      expect(rowsOf(part)).toEqual(positions.map((at) => whole[at]));
      expect(parametersOf(part)).toEqual(parametersOf(fitted));
      expect([...part.response.values]).toEqual(positions.map((at) => fitted.response.values[at]));
      expect(part.predictors[0].slopes.map(({ centre }) => centre)).toEqual(
        fitted.predictors[0].slopes.map(({ centre }) => centre),
      );
      for (const { grouping } of part.predictors[0].blocks)
        expect(grouping.levels).toHaveLength(new Set(grouping.index).size);
    }
  }
});

test("new rows need no response, keep their offset, and may order their columns differently", () => {
  const { on } = replayable("y ~ poisson(all_but(t) + offset(log(t)))", "y,a,b,t\n1,1,5,1\n0,2,3,2\n4,4,4,1\n2,3,9,3");
  const model = on("extra,t,b,a\n7,10,2,1");
  expect(rowsOf(model)).toEqual([{ b_a: 1, b_b: 2, offset: Math.log(10) }]);
  expect([...model.response.values]).toEqual([Number.NaN]);
});

test("levels are matched by label, also where the new labels all look like numbers", () => {
  const { on } = replayable("y ~ normal(f + (1|g))", "y,f,g\n1,01,x\n2,02,007\n4,b,x\n3,c,z\n7,d,y\n5,e,w");
  const [row] = rowsOf(on("f,g\n02,007"));
  expect(row).toEqual({ b_f02: 1, b_fb: 0, b_fc: 0, b_fd: 0, b_fe: 0, "r_g[007,Intercept]": 1 });
});

test("an interaction's levels are matched by tuple", () => {
  const { fitted, on } = replayable("y ~ normal((1|g:h))", "y,g,h\n1,a_b,c\n2,d,e\n4,p_q,r\n3,p,q_r");
  const [first, second, third, fourth] = rowsOf(fitted);
  expect(rowsOf(on("g,h\np,q_r"))).toEqual([fourth]);
  expect(rowsOf(on("g,h\nd,e\na_b,c\np_q,r"))).toEqual([second, first, third]);
  expect([first, second, third, fourth]).not.toContainEqual(rowsOf(on("g,h\na,b_c"))[0]);
});

test("a factor's new level is refused, or dropped and listed, and so is a row with a gap", () => {
  const { on } = replayable("y ~ normal(x + f)", "y,x,f\n1,1,dry\n2,3,wet\n4,2,dry\n3,5,wet");
  const rows = "x,f\n1,wet\n2,windy\n,dry\n4,dry";
  expect(() => on(rows)).toThrow('no coefficient for the level "windy" of f');
  const model = on(rows, { needsResponse: false, dropsUnknown: true });
  expect(rowsOf(model)).toEqual([
    { b_x: 1, b_fwet: 1 },
    { b_x: 4, b_fwet: 0 },
  ]);
  expect(model.rows.dropped).toEqual([
    { number: 3, missing: ["f = windy (not in the fit)"] },
    { number: 4, missing: ["x"] },
  ]);
});
