// Effect plots on the scale of the response, against glm's predictions at the average row.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "d3-array";
import { afterAll, expect, test } from "vitest";
import { renderReport } from "../../report/render.tsx";
import { fitSpec } from "../../study/fit-spec.ts";

const fromR = JSON.parse(readFileSync(new URL("../compiler/model/terms.json", import.meta.url), "utf8"));
const folder = mkdtempSync(join(tmpdir(), "tildefit-"));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "table.csv"), fromR.csv);

test("curves have glm's values and intervals, by either method, and are on the page", async () => {
  const formula = "count ~ poisson(poly(x, 2) + lags(z, 1) + fe(g))";
  const study = await fitSpec({
    data: join(folder, "table.csv"),
    panel: { unit: "g", time: "t" },
    models: {
      ml: { formula, method: "ml", errors: "iid" },
      hmc: { formula },
      walk: { formula: "z ~ normal(within_between(x, by = g) + rw(t))" },
      spread: { formula: "y ~ normal(x, sigma = hinge(x, 0))", method: "ml" },
    },
  });
  expect(study.unfinished).toEqual([]);
  for (const name of ["ml", "hmc"]) {
    const [curve, lags] = study.curves.get(name);
    for (const { at, eta, se } of fromR.curve) {
      const ends = [curve.lower, curve.median, curve.upper].map((values) => (Math.log(values[at]) - eta) / se);
      // The Monte Carlo error of a 2.5% quantile of 2,000 draws is 0.06 SD.
      for (const [which, z] of [-1.96, 0, 1.96].entries()) expect(Math.abs(ends[which] - z)).toBeLessThan(0.27);
    }
    expect(lags.points).toEqual([0, 1]);
    expect(lags.rise).toBe(fromR.lasting.rise);
    expect(Math.abs(lags.median[1] - fromR.lasting.change) / (lags.upper[1] - lags.lower[1])).toBeLessThan(0.05);
  }
  expect(study.curves.get("spread")).toMatchObject([{ parameter: "sigma", of: "parameter" }]);
  const [within, means, walk] = study.curves.get("walk");
  expect([within.terms, means.terms]).toEqual([["x"], ["mean(x, by = g)"]]);
  const { summaries, model } = study.fits.find((fit) => fit.model.name === "walk");
  const effects = walk.labels.map((t) => summaries.get(`r_t[${t},rw]`).estimate);
  const [first, ...others] = walk.median.map((value, at) => value - effects[at]);
  for (const level of others) expect(level).toBeCloseTo(first, 1);
  expect(mean(walk.median)).toBeCloseTo(mean(model.response.values), 1);
  const page = renderReport(study);
  for (const title of ["Effect of x", "Cumulative effect of z"]) expect(page).toContain(`<title>${title}</title>`);
});
