// Tables that break samplers, under default settings.
import { expect, test } from "vitest";
import { summaryOf } from "../../analysis/named-draws.ts";
import { HARD, type Simulated } from "../../bench/simulated.ts";
import { MOST_ERRORS } from "../monte-carlo.ts";
import { fitter, simulatedModel } from "./fits.ts";

const fit = fitter();

test.each(Object.keys(HARD))("%s passes its checks", async (name) => {
  const { verdict } = await fit(simulatedModel(HARD[name]));
  expect(verdict.checks.filter(({ severity }) => severity !== "pass")).toEqual([]);
});

const yearSlopes = (levels: number, sd: number, model: Simulated["model"]): Simulated => ({
  model,
  rows(draw) {
    const [u, v] = [draw.effects(levels, 1), draw.effects(levels, sd)];
    return Array.from({ length: 30 * levels }, (_, row) => {
      const [g, since] = [row % levels, Math.floor(row / levels) - 15];
      return { g, year: 2005 + since, y: u[g] + v[g] * since + draw.normal() };
    });
  },
});

test("raw and centred years give the same slope and the same SD of slopes", async () => {
  const raw = await fit(simulatedModel(yearSlopes(20, 0.02, { formula: "y ~ normal(year|g)" })));
  const centred = await fit(simulatedModel(yearSlopes(20, 0.02, { formula: "y ~ normal(I(year - 2005)|g)" })));
  for (const stem of ["b_", "sd_g__"]) {
    const [a, b] = [summaryOf(raw, `${stem}year`), summaryOf(centred, `${stem}I(year - 2005)`)];
    expect(Math.abs(a.estimate - b.estimate) / Math.hypot(a.mcse_mean, b.mcse_mean), stem).toBeLessThan(MOST_ERRORS);
  }
});

// A prior on the correlations keeps the block's priors at the year 0, which makes two modes.
// In the wrong mode the slopes do not vary, and sigma takes up their spread, while every diagnostic passes.
test.each([
  [20, 0.2],
  [7, 0.5],
  [20, 0],
])("slopes on raw years in %i levels, with an SD of %d, are found", async (levels, sd) => {
  const model = { formula: "y ~ normal(year|g)", priors: { cor: "lkj(2)" } };
  const fitted = await fit(simulatedModel(yearSlopes(levels, sd, model)));
  for (const [name, truth] of Object.entries({ sigma: 1, sd_g__year: sd })) {
    const { estimate, se } = summaryOf(fitted, name);
    expect(Math.abs(estimate - truth) / se, name).toBeLessThan(MOST_ERRORS);
  }
  expect(fitted.verdict.severity).not.toBe("failure");
});

test("a wide uncorrelated factor needs no more than short trajectories", async () => {
  const { verdict, sampling, draws } = await fit(
    simulatedModel({
      model: { formula: "y ~ poisson(factor(k) + (factor(k)||g))" },
      rows(draw) {
        const u = draw.effects(12, 1);
        return Array.from({ length: 1200 }, (_, row) => ({
          g: row % 12,
          k: draw.level(25),
          y: draw.poisson(1 + u[row % 12]),
        }));
      },
    }),
  );
  expect(verdict.severity).toBe("pass");
  expect(sampling.gradients / (draws.chains * draws.perChain)).toBeLessThan(20);
});

test.each(["national|g + fe(t)", "national|g + copy + (1|t)"])(
  "a varying slope that only the priors set, in %s, needs no more than short trajectories",
  async (terms) => {
    const { verdict, sampling, draws } = await fit(
      simulatedModel({
        model: { formula: `y ~ normal(${terms})` },
        rows(draw) {
          const [u, v, w] = [draw.effects(12, 1), draw.effects(30, 0.5), draw.effects(30, 1)];
          return Array.from({ length: 360 }, (_, row) => {
            const [g, t] = [row % 12, Math.floor(row / 12)];
            return { g, t, national: 1 + w[t], copy: 1 + w[t], y: u[g] + v[t] + 0.3 * draw.normal() };
          });
        },
      }),
    );
    expect(verdict.severity).toBe("pass");
    expect(sampling.gradients / (draws.chains * draws.perChain)).toBeLessThan(20);
  },
);
