// What `checks:` and `map:` ask for, and how their mistakes are refused.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkSpec, fitSpec, type Study } from "../../index.ts";
import { renderReport } from "../../report/render.tsx";
import { resultsOf } from "../../study/results.ts";
import { csvOf } from "../models.ts";
import { sum } from "../monte-carlo.ts";

const folder = mkdtempSync(join(tmpdir(), "tildefit-checks-"));
afterAll(() => rmSync(folder, { recursive: true }));
function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const REGIONS = ["Bay", "Lower Juba", "Sool", "Awdal"];
const rows = Array.from({ length: 48 }, (_, row) => ({
  region: REGIONS[row % 4],
  x: (row % 5) - 2,
  events: (row % 4) + (row % 3),
}));
const square = (name, west, isClockwise) => {
  const ring = [
    [west, 0],
    [west + 1, 0],
    [west + 1, 1],
    [west, 1],
    [west, 0],
  ];
  const geometry = { type: "Polygon", coordinates: [isClockwise ? ring.reverse() : ring] };
  return { type: "Feature", properties: { code: west, NAME: name }, geometry };
};
const features = ["Bay", "LOWER_JUBA", "Sol", "<b>Sea</b>"].map((name, at) => square(name, at, at % 2));
const base = {
  data: file("table.csv", csvOf(rows)),
  derive: { any: "events > 0" },
  models: { main: { formula: "events ~ poisson(x|region)" } },
};
const map = file("map.json", JSON.stringify({ type: "FeatureCollection", features }));

describe("a spec that asks for everything", () => {
  let study: Study;
  beforeAll(async () => {
    study = await fitSpec({
      ...base,
      map: { file: map, rename: { Sol: "Sool" } },
      checks: {
        prior_predictive: true,
        statistics: { busiest: "max(sum(y, by = region))" },
      },
      models: {
        ...base.models,
        simple: { formula: "events ~ poisson(1)", priors: { Intercept: "normal(1, 0.3)" } },
        point: { formula: "events ~ poisson(x + fe(region))", method: "ml" },
      },
    });
  });

  test("works out a user's statistic on the data and on each simulation", () => {
    const busiest = (values) =>
      Math.max(...REGIONS.map((name) => sum(values.filter((_, row) => rows[row].region === name))));
    expect(study.unfinished).toEqual([]);
    for (const { checks, replicates } of study.fits) {
      const statistic = checks.statistics.find(({ name }) => name === "busiest");
      expect(statistic.observed).toBe(48);
      expect([...statistic.values]).toEqual(replicates.simulated.map(busiest));
    }
  });

  test("simulates from the priors alone", () => {
    const { mean } = resultsOf(study, {}).models.simple.checks.prior_predictive;
    // A lognormal rate, whose mean over 200 simulations has an error of 0.065.
    expect(Math.abs(mean.mean - Math.exp(1 + 0.3 ** 2 / 2))).toBeLessThan(0.25);
    expect(mean.upper / mean.lower).toBeGreaterThan(2.5);
  });

  test("matches the map by name, whichever way a ring runs, and names what it could not match", () => {
    expect(study.map).toMatchObject({ by: "region", property: "NAME", levelsWithoutBorders: ["Awdal"] });
    expect(study.map.regions.map(({ level }) => level)).toEqual(["Bay", "Lower Juba", "Sool", undefined]);
    expect(study.map.width / study.map.height).toBeGreaterThan(3);
    const page = renderReport(study);
    expect(page).toContain("Map of x");
    expect(page).toContain("no name that matches Awdal");
    expect(page).not.toContain("<b>Sea");
    expect(page.match(/.{0,40}(NaN|Infinity|undefined)/)?.[0]).toBeUndefined();
  });

  test("gives every test its sentence, for ml as for HMC", () => {
    for (const { checks } of Object.values(resultsOf(study, {}).models)) {
      expect(Object.keys(checks.tests)).toEqual(["uniformity", "normality", "dispersion", "outliers", "zeros"]);
      for (const { meaning } of Object.values(checks.tests)) expect(meaning).toMatch(/^[A-Z].*\.$/);
    }
  });
});

const statistic = (expression) => ({ checks: { statistics: { mine: expression } } });
const ml = { models: { main: { formula: "events ~ poisson(x)", method: "ml" } } };
const flat = { models: { main: { formula: "events ~ poisson(x)", priors: { b: "flat" } } } };

test.each([
  [statistic("y > 3"), "one number for the whole table"],
  [statistic("mean(x)"), "does not use the response"],
  [statistic("mean(any * y)"), '"any" is made from the observed response'],
  [statistic("mean(y * xx)"), '"xx"'],
  [{ checks: { statistics: { mean: "mean(y)" } } }, "is built in"],
  [{ checks: { max_refits: 3 } }, "not asked for"],
  [{ ...ml, checks: { loo_refit: true } }, "sampled by HMC"],
  [{ ...flat, checks: { prior_predictive: true } }, "flat"],
  [{ ...ml, map }, "group effects of sampled models"],
  [{ map: { file: map, name: "NAM" } }, 'no property "NAM"'],
  [{ map: { file: map, name: "code" } }, "No name in the map matches"],
  [{ map: { file: map, rename: { Sol: "Soool" } } }, 'no level "Soool"'],
  [{ map: base.data }, "not valid JSON"],
])("a mistake is found before any fit: %#", async (change, message) => {
  await expect(checkSpec({ ...base, ...change })).rejects.toMatchObject({
    problem: { message: expect.stringContaining(message) },
  });
});
