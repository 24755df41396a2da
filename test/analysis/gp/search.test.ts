import { describe, expect, test } from "vitest";
import { gpMoments } from "../../../analysis/gp/moments.ts";
import { constants, eventRows, FITTED, FRESH, fitGp, largestGap, RESPONSE, reference, simulate } from "./fits.ts";

const PAPER = "y ~ normal(0 + gp(e1, e2, e3, c1, kernel = dot + ard))";
const findings = ({ verdict }): string => verdict.checks.map(({ finding }) => finding).join(" ");

describe("the search", () => {
  test.each(["multistart", "bayesian"])("%s reaches the best of scikit-learn's 31 starts", async (method) => {
    const { fit } = await fitGp({ formula: PAPER, search: { method } }, FITTED, RESPONSE);
    expect(fit.logMarginalLikelihood).toBeGreaterThan(reference.optimum - 1e-3);
    expect(fit.search.method).toBe(method);
  });

  test("repeats with its seed, and reports the spread of its optima", async () => {
    const model = { formula: "y ~ normal(gp(columns(e1, e20)))", search: { starts: 4 } };
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => fitGp(model, FITTED, RESPONSE, seed)));
    const { optima } = first.fit.search;
    expect(again.fit.settings).toEqual(first.fit.settings);
    expect(other.fit.search.optima).not.toEqual(optima);
    expect(optima).toEqual(optima.toSorted((a, b) => b - a));
    expect(first.fit.logMarginalLikelihood).toBe(optima[0]);
    expect(optima[0] - optima[3]).toBeGreaterThan(0.1);
  });

  test("one start usually finds a fast wave in an input that its climb first switches off", async () => {
    const model = { formula: "y ~ normal(gp(slow, fast, kernel = ard))", search: { starts: 1 } };
    const row = (normal: () => number) => {
      const [slow, fast] = [normal(), normal()];
      return { slow, fast, y: Math.sin(slow) + 0.5 * Math.sin(6 * fast) + 0.3 * normal() };
    };
    const fits = await Promise.all([1, 2, 3, 4, 5, 6].map((seed) => fitGp(model, simulate(120, row, seed))));
    expect(fits.filter(({ estimate }) => estimate("gp_gamma_fast") > 1).length).toBeGreaterThan(fits.length / 2);
  });

  test("finds the same fit when the rows are shuffled", async () => {
    const [header, ...rows] = FITTED.split("\n");
    const fits = await Promise.all(
      [rows, rows.toReversed()].map((own) => fitGp(PAPER, [header, ...own].join("\n"), RESPONSE)),
    );
    const [first, second] = fits.map(({ fit, on }) => gpMoments(fit, on(FRESH)).mean);
    expect(largestGap(first, second)).toBeLessThan(1e-6);
  });

  test("gives predictions and SDs that follow the response's scale", async () => {
    const formula = "y ~ normal(gp(e1, e2, e3, c1))";
    const fits = await Promise.all(
      ["log10(IDP)", "1e6 * log10(IDP) + 1e9"].map((y) => fitGp(formula, FITTED, { derive: { y } })),
    );
    const [plain, scaled] = fits.map(({ fit, on }) => gpMoments(fit, on(FRESH)));
    expect(
      largestGap(
        scaled.mean.map((mean) => (mean - 1e9) / 1e6),
        plain.mean,
      ),
    ).toBeLessThan(1e-4);
    for (const key of ["latentSd", "predictiveSd"]) {
      expect(
        largestGap(
          scaled[key].map((sd) => sd / 1e6),
          plain[key],
        ),
      ).toBeLessThan(1e-4);
    }
  });

  test("lets linear shrink idle covariates, which dot cannot", async () => {
    const noise = (rows: number, seed: number) =>
      simulate(
        rows,
        (normal) =>
          Object.fromEntries(["y", ...Array(20).keys()].map((key) => [key === "y" ? key : `x${key}`, normal()])),
        seed,
      );
    const sizes = await Promise.all(
      ["linear", "dot"].map(async (kernel) => {
        const { fit, on } = await fitGp(`y ~ normal(0 + gp(all_but(), kernel = ${kernel}))`, noise(60, 1));
        expect(fit.summaries.has("gp_linear")).toBe(kernel === "linear");
        return Math.hypot(...gpMoments(fit, on(noise(100, 2))).mean);
      }),
    );
    expect(sizes[0]).toBeLessThan(sizes[1] / 2);
  });
});

describe("hard tables", () => {
  test("a constant column changes nothing, and is named", async () => {
    const derive = { ...RESPONSE.derive, level: "0 * e1 + 7" };
    const fits = await Promise.all(
      ["e1, e2", "e1, level, e2"].map((inputs) => fitGp(`y ~ normal(gp(${inputs}))`, FITTED, { derive })),
    );
    expect(fits[1].fit.logMarginalLikelihood).toBeCloseTo(fits[0].fit.logMarginalLikelihood, 6);
    expect(fits[1].fit.model.notes.join()).toMatch(/ignores .*: level/);
  });

  test("more inputs than rows give finite predictions and a warning", async () => {
    const { fit, on } = await fitGp("y ~ normal(gp(columns(e1, c25)))", eventRows(0, 20), RESPONSE);
    const { mean, latentSd } = gpMoments(fit, on(FRESH));
    expect([...mean, ...latentSd].every(Number.isFinite)).toBe(true);
    expect(fit.verdict.severity).toBe("warning");
    expect(findings(fit)).toMatch(/48 hyperparameters were tuned on only 20 rows/);
  });

  test("an exact response is interpolated, with no negative variance, and a warning", async () => {
    const csv = simulate(60, (_, at) => ({ x: (at % 30) / 5, y: Math.sin((at % 30) / 5) }));
    const { fit, on } = await fitGp("y ~ normal(gp(x))", csv);
    const { mean, latentSd } = gpMoments(fit, on("x\n1\n2.5\n"));
    expect(largestGap(mean, [Math.sin(1), Math.sin(2.5)])).toBeLessThan(1e-3);
    expect(latentSd.every((sd) => sd >= 0 && sd < 1e-3)).toBe(true);
    expect(fit.verdict.severity).toBe("warning");
    expect(findings(fit)).toMatch(/sigma fell to about its lower limit/);
  });

  test("a covariance that is singular as it is held is refused", async () => {
    const model = {
      formula: "y ~ normal(gp(x))",
      priors: constants({ sigma: 1e-9, gp_nu: 1, gp_gamma: 1, gp_linear: 1 }),
    };
    await expect(fitGp(model, "x,y\n1,1\n1,2\n2,3\n3,1\n")).rejects.toThrow(/too nearly singular/);
  });

  test("a term that repeats another is refused by name", async () => {
    const derive = { ...RESPONSE.derive, twice: "2 * e4" };
    await expect(fitGp("y ~ normal(e4 + twice + gp(e1))", FITTED, { derive })).rejects.toThrow(
      /b_twice cannot be estimated/,
    );
  });
});
