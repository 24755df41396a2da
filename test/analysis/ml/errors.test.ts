import fc from "fast-check";
import { expect, test } from "vitest";
import { Neighbours } from "../../../analysis/ml/errors/neighbours.ts";
import { sortRows } from "../../../analysis/ml/errors/sort-rows.ts";
import { readSpec } from "../../../grammar/read-spec.ts";
import { mlMethods } from "../../../report/methods/ml.ts";
import { refusal } from "../../grammar/inspect.ts";
import { specText } from "../../models.ts";
import { fitOf, PANEL, ROWS, warnings } from "./fits.ts";

function haversine(a, b): number {
  const half = (degrees: number) => Math.sin((degrees * Math.PI) / 360) ** 2;
  const cos = (degrees: number) => Math.cos((degrees * Math.PI) / 180);
  return (
    2 *
    6371.0088 *
    Math.asin(Math.min(1, Math.sqrt(half(a.lat - b.lat) + cos(a.lat) * cos(b.lat) * half(a.lon - b.lon))))
  );
}

test("the grid finds each pair within reach once, anywhere on the globe and for units that move", () => {
  const place = fc.record({
    lat: fc.integer({ min: -90, max: 90 }),
    lon: fc.integer({ min: -180, max: 180 }),
    time: fc.nat(2),
    unit: fc.nat(5),
  });
  const property = fc.property(
    fc.array(place, { minLength: 1, maxLength: 60, size: "max" }),
    fc.constantFrom(0.5, 900, 4000, 30000),
    (rows, reach) => {
      const column = (Type, key) => Type.from(rows, (row) => row[key]);
      const [unit, time, lat, lon] = [
        column(Int32Array, "unit"),
        column(Int32Array, "time"),
        column(Float64Array, "lat"),
        column(Float64Array, "lon"),
      ];
      const neighbours = new Neighbours({ unit, time, lat, lon, units: [..."abcdef"] }, reach);
      const found = [];
      neighbours.visit((row, count, partners, km) => {
        for (let at = 0; at < count; at++) {
          const [a, b] = [neighbours.order[row], neighbours.order[partners[at]]].sort((x, y) => x - y);
          expect(km[at]).toBeCloseTo(haversine(rows[a], rows[b]), 2);
          found.push(`${a} ${b}`);
        }
      });
      const wanted = rows.flatMap((a, i) =>
        rows.flatMap((b, j) => (i < j && a.time === b.time && haversine(a, b) <= reach ? [`${i} ${j}`] : [])),
      );
      expect(found.sort()).toEqual(wanted.sort());
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("rows sort stably by keys of any range", () => {
  const property = fc.property(fc.array(fc.oneof(fc.integer(), fc.nat(3))), (keys) => {
    expect([...sortRows(Int32Array.from(keys))]).toEqual([...keys.keys()].sort((a, b) => keys[a] - keys[b]));
  });
  fc.assert(property, { seed: 1 });
});

test.each(["uniform", "bartlett"])("each point of the %s profile is the error at that cutoff", (space_kernel) => {
  const fitAt = (km: number) =>
    fitOf(
      { formula: "y ~ normal(x + z + fe(unit))", errors: { type: "conley", km, lags: 2, space_kernel } },
      ROWS,
      PANEL,
    );
  const { km, errors } = fitAt(300).errors.profile;
  for (const step of [0, 7, 20, 40]) {
    const { summaries } = fitAt(km[step]);
    for (const { name, se } of errors) expect(se[step]).toBeCloseTo(summaries.get(name)?.se, 10);
  }
});

test("a negative variance is repaired to no less than the robust one, and reported", () => {
  // Residuals that alternate in time make the uniform kernel's sum negative.
  const rows = ROWS.map((row) => ({ ...row, y: (-1) ** row.time + row.z / 10 }));
  const errors = { type: "conley", km: 1, lags: 1, time_kernel: "uniform" };
  const [fit, robust] = [errors, "robust"].map((own) =>
    fitOf({ formula: "y ~ normal(lat)", errors: own }, rows, PANEL),
  );
  expect(warnings(fit, "Standard errors")).toContain("not positive definite");
  expect(fit.summaries.get("b_lat")?.se).toBeGreaterThanOrEqual(robust.summaries.get("b_lat")?.se * (1 - 1e-12));
});

test("scores that cancel give no error, and not a tiny one", () => {
  const clustered = fitOf({ formula: "y ~ normal(factor(zone))", errors: { type: "cluster", by: "zone" } });
  expect(clustered.summaries.get("b_zone2")?.se).toBeNaN();
  expect(warnings(clustered, "Standard errors")).toContain("only 6 clusters");
  const global = fitOf({ formula: "y ~ normal(x)", errors: { type: "conley", km: 20000 } }, ROWS, {
    ...PANEL,
    filter: "time == 1",
  });
  expect(global.summaries.get("b_x")?.se).toBeNaN();
  expect(warnings(global, "Standard errors")).toContain("no standard error");
});

test("the methods state the errors that were used, and the rows that were left out", () => {
  const text = mlMethods(fitOf("count ~ poisson(x + fe(unit))", ROWS, PANEL));
  expect(text).toContain("clustered by unit (29 clusters)");
  expect(text).toContain(`${ROWS.filter(({ unit }) => unit === 7).length} further rows`);
  expect(text).toContain("t distribution with 28 degrees of freedom");
});

test("iid errors on overdispersed counts get a warning", () => {
  expect(warnings(fitOf("over ~ poisson(x + z)"), "Standard errors")).toContain("times the variance");
  expect(warnings(fitOf("wins ~ binomial(x + z + fe(unit) + fe(time), trials = trials)"), "Standard errors")).toBe("");
});

test.each([
  [{ errors: "robust", method: "hmc" }, "standard errors to choose"],
  [{ errors: "hc3" }, "no errors of the type"],
  [{ errors: "cluster" }, "need the clusters"],
  [{ errors: { type: "robust", by: "g" } }, "means nothing to robust errors"],
  [{ errors: { type: "cluster", by: ["a", "b", "c"] } }, "one way or two ways"],
  [{ errors: { type: "conley" } }, "need a cutoff"],
  [{ errors: { type: "conley", km: -1 } }, "a number from 0 to"],
  [{ errors: { type: "conley", km: 100 } }, "place and time"],
  [{ sampler: { chains: 2 } }, "nothing is sampled"],
])("%j is refused", (keys, message) => {
  const text = specText({ formula: "y ~ normal(x)", method: "ml", ...keys });
  expect(refusal(() => readSpec({ name: "spec.yaml", text }, () => undefined))?.[1]).toContain(message);
});
