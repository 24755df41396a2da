// Simulated tables with their models: shapes that break samplers, and two large ones. Tests use them too.
import { numbers } from "../core/numbers.ts";
import { Random } from "../core/random.ts";
import { VARIATES, type Variate } from "../core/variates.ts";

type Row = Record<string, number | string>;

export interface Simulated {
  readonly model: { readonly formula: string; readonly priors?: Record<string, string> };
  readonly derive?: Record<string, string>;
  rows(draw: Draw): Row[];
}

class Draw {
  private readonly random: Random;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  private variate(name: string, ...args: number[]): number {
    return (VARIATES.get(name) as Variate).draw(this.random, ...args);
  }

  normal = (sd = 1): number => Number((sd * this.random.normal()).toPrecision(5));
  effects = (count: number, sd: number): number[] => Array.from({ length: count }, () => this.normal(sd));
  level = (count: number): number => Math.floor(count * this.random.uniform());
  poisson = (eta: number): number => this.variate("poisson_rng", Math.exp(eta));
  nb = (eta: number, shape: number): number => this.poisson(eta + Math.log(this.variate("gamma_rng", shape, shape)));
  binomial = (eta: number, trials = 1): number => this.variate("binomial_rng", trials, numbers.logistic(eta));
}

/** Each row gets a standard normal `x`, beside the columns that `rest` gives. */
const table = (draw: Draw, count: number, rest: (x: number, row: number) => Row): Row[] =>
  Array.from({ length: count }, (_, row) => {
    const x = draw.normal();
    return { x, ...rest(x, row) };
  });

export const HARD: Record<string, Simulated> = {
  "sd-near-zero": {
    model: { formula: "y ~ normal(x|g)" },
    rows: (draw) => table(draw, 400, (x, row) => ({ g: row % 40, y: 1 + x + draw.normal() })),
  },
  "three-levels": {
    model: { formula: "y ~ poisson(x|g)" },
    rows(draw) {
      const u = draw.effects(3, 0.7);
      return table(draw, 300, (x, row) => ({ g: row % 3, y: draw.poisson(1.5 + 0.3 * x + u[row % 3]) }));
    },
  },
  "row-per-level": {
    model: { formula: "y ~ poisson(x + (1|id))" },
    rows: (draw) => table(draw, 400, (x, id) => ({ id, y: draw.poisson(0.5 + 0.4 * x + draw.normal(0.8)) })),
  },
  "all-zero-groups": {
    model: { formula: "y ~ nb(x + (1|g))" },
    rows(draw) {
      const u = draw.effects(30, 2.5);
      return table(draw, 900, (x, row) => ({ g: row % 30, y: draw.nb(-2.5 + 0.3 * x + u[row % 30], 1.5) }));
    },
  },
  "dollars-and-years": {
    model: { formula: "income ~ normal(wealth + year + (1|state))" },
    rows(draw) {
      const u = draw.effects(25, 8000);
      return table(draw, 1500, (x, row) => {
        const [wealth, year] = [Math.round(2e5 * Math.exp(x)), 2005 + draw.level(15)];
        const income = 5e4 + 0.03 * wealth + 900 * (year - 2012) + u[row % 25] + draw.normal(15000);
        return { state: row % 25, wealth, year, income: Math.round(income) };
      });
    },
  },
  "year-slopes": {
    model: { formula: "y ~ poisson(year|g)" },
    rows(draw) {
      const [u, v] = [draw.effects(20, 0.6), draw.effects(20, 0.04)];
      return table(draw, 600, (_, row) => {
        const [g, year] = [row % 20, 1990 + Math.floor(row / 20)];
        return { g, year, y: draw.poisson(1 + u[g] + (0.02 + v[g]) * (year - 2005)) };
      });
    },
  },
  "near-collinear": {
    model: { formula: "y ~ nb(x + twin + (1|g))" },
    rows(draw) {
      const u = draw.effects(20, 0.5);
      return table(draw, 2000, (x, row) => ({
        g: row % 20,
        twin: x + draw.normal(1e-3),
        y: draw.nb(1 + 0.5 * x + u[row % 20], 3),
      }));
    },
  },
  "near-separation": {
    model: { formula: "y ~ bernoulli(x + rare + (1|g))" },
    rows: (draw) =>
      table(draw, 200, (x, row) => ({ g: row % 10, rare: +(row < 8), y: row < 8 ? 1 : draw.binomial(9 * x) })),
  },
  "flat-priors": {
    model: { formula: "y ~ normal(x + (1|g))", priors: { Intercept: "flat", b: "flat", sd: "flat", sigma: "flat" } },
    rows(draw) {
      const u = draw.effects(8, 2);
      return table(draw, 48, (x, row) => ({ g: row % 8, y: 10 + x + u[row % 8] + draw.normal(3) }));
    },
  },
  "poisson-limit": {
    model: { formula: "y ~ nb(x + (1|g))" },
    rows(draw) {
      const u = draw.effects(20, 0.5);
      return table(draw, 1000, (x, row) => ({ g: row % 20, y: draw.poisson(1.5 + 0.3 * x + u[row % 20]) }));
    },
  },
  "nested-three-deep": {
    model: { formula: "y ~ binomial(x + (1|a/b/c), trials = n)" },
    rows(draw) {
      const [u, v, w] = [draw.effects(8, 0.6), draw.effects(40, 0.5), draw.effects(200, 0.4)];
      return table(draw, 1000, (x, row) => {
        const [a, b, c] = [row % 8, row % 40, row % 200];
        return { a, b, c, n: 20, y: draw.binomial(-0.5 + 0.4 * x + u[a] + v[b] + w[c], 20) };
      });
    },
  },
  "crossed-three-ways": {
    model: { formula: "y ~ poisson(x|a + (1|b) + (1|c))" },
    rows(draw) {
      const [u, v, w] = [draw.effects(40, 0.5), draw.effects(25, 0.4), draw.effects(12, 0.3)];
      return table(draw, 3000, (x) => {
        const [a, b, c] = [draw.level(40), draw.level(25), draw.level(12)];
        return { a, b, c, y: draw.poisson(1 + 0.2 * x + u[a] + v[b] + w[c]) };
      });
    },
  },
  "two-predictors": {
    model: { formula: "y ~ normal(x|g, sigma = x + (1|g))" },
    rows(draw) {
      const [u, v, w] = [draw.effects(30, 2), draw.effects(30, 0.5), draw.effects(30, 0.5)];
      return table(draw, 900, (x, row) => {
        const g = row % 30;
        return { g, y: 5 + u[g] + (1 + v[g]) * x + draw.normal(Math.exp(0.3 * x + w[g])) };
      });
    },
  },
  "wide-factor": {
    model: { formula: "y ~ poisson(x + factor(k) + (1|g))" },
    rows(draw) {
      const [u, v] = [draw.effects(80, 0.5), draw.effects(30, 0.5)];
      return table(draw, 4000, (x) => {
        const [k, g] = [draw.level(80), draw.level(30)];
        return { k, g, y: draw.poisson(0.5 + 0.2 * x + u[k] + v[g]) };
      });
    },
  },
};

const STATED_PRIORS = { Intercept: "normal(0, 5)", b: "normal(0, 2.5)", sd: "exponential(1)" };

/** A panel in the shape of the example one, which has 18 regions, with the formula of the paper's model 7. */
export const panel = (regions: number): Simulated => ({
  model: {
    formula: "conflict ~ nb(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + TA_t + DL_t + C + (1|month_year))",
    priors: { ...STATED_PRIORS, cor: "lkj(2)", shape: "exponential(1)" },
  },
  derive: {
    ...Object.fromEntries(["TA", "DL", "PA"].map((name) => [`${name}_r`, `mean(${name}, by = region)`])),
    ...Object.fromEntries(["TA", "DL"].map((name) => [`${name}_t`, `mean(${name}, by = month_year)`])),
    C: "sum(PA / median(PA, by = region), by = month_year)",
  },
  rows(draw) {
    const [shock, heat, rain] = [0.95, 0.5, 0.5].map((sd) => draw.effects(156, sd));
    return Array.from({ length: regions }).flatMap((_, region) => {
      const [level, perTA, perDL, perPA] = [1.6, 0.25, 0.05, 0.18].map((sd) => draw.normal(sd));
      let DL = 0;
      return shock.map((common, month_year) => {
        const [TA, PA] = [0.3 + heat[month_year], rain[month_year]].map((mean) =>
          Number((mean + draw.normal(0.5)).toFixed(4)),
        );
        DL = TA > 0 ? DL + 1 : 0;
        const eta = -2 + level + common + perTA * TA + (0.02 + perDL) * DL + perPA * PA;
        return { region, month_year, TA, DL, PA, conflict: draw.nb(eta, 1.1) };
      });
    });
  },
});

export const CROSSED_BINARY: Simulated = {
  model: { formula: "y ~ bernoulli(x + (1|a) + (1|b))", priors: STATED_PRIORS },
  rows(draw) {
    const [u, v] = [draw.effects(400, 0.8), draw.effects(170, 0.5)];
    return table(draw, 50_000, (x) => {
      const [a, b] = [draw.level(400), draw.level(170)];
      return { a, b, y: draw.binomial(-0.5 + 0.4 * x + u[a] + v[b]) };
    });
  },
};

/** The files of a spec that reads its table as `table.csv`. JSON is YAML too. */
export function filesOf({ model, derive, rows }: Simulated, seed: number): { spec: string; csv: string } {
  const simulated = rows(new Draw(seed));
  return {
    spec: JSON.stringify({ title: "Simulated data", data: "table.csv", derive, models: { main: model } }, null, 1),
    csv: [Object.keys(simulated[0]).join(","), ...simulated.map((row) => Object.values(row).join(","))].join("\n"),
  };
}
