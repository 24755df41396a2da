// Nonlinear, lagged and dependent terms beside brms, on the first six years of the simulated panel.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Case, WORK } from "../cases.ts";
import { samplingSuite } from "./sampler.ts";

const TABLE = "specs/data/paper-panel.csv";
const USUAL = { Intercept: "normal(0, 5)", b: "normal(0, 2.5)" };
const GROUPED = { ...USUAL, sd: "exponential(1)", shape: "exponential(1)" };
const SMOOTHED = { ...GROUPED, sds: "exponential(1)" };

/** bench/peers/terms.R has the same models and priors. */
function onPanel(name: string, formula: string, priors: Record<string, string>, filter = "year <= 2002"): Case {
  const files = (): { spec: string; table: string } => {
    const spec = join(WORK, `${name}.yaml`);
    const panel = { unit: "region", time: "month_year" };
    mkdirSync(WORK, { recursive: true });
    writeFileSync(spec, JSON.stringify({ data: resolve(TABLE), filter, panel, models: { main: { formula, priors } } }));
    return { spec, table: TABLE };
  };
  return { name, files, peers: ["brms"] };
}

export const suite = samplingSuite("terms", [
  onPanel(
    "shapes-and-lags",
    "conflict ~ nb(poly(TA, 2, raw = TRUE) + bins(PA, -0.5, 0.5) + lags(PA, 1:3) + hinge(DL, 6) + within_between(DL, by = region) + (1|region))",
    GROUPED,
  ),
  onPanel("splines", "conflict ~ nb(s(TA) + s(PA, by = factor(lat > 5)) + (1|region))", SMOOTHED),
  onPanel("pooled-splines", "conflict ~ nb(s(TA, k = 5) + (1 + s(TA, k = 5) || region))", SMOOTHED),
  onPanel("random-walk", "conflict ~ nb(TA + (1|region) + rw(month_year))", GROUPED),
  // In brms, only a single series can have an autoregression in its predictor.
  onPanel(
    "ar1",
    "conflict ~ poisson(TA + ar1(month_year))",
    { ...USUAL, sd: "exponential(1)" },
    'region == "Banaadir"',
  ),
]);
