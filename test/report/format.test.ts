// Digits follow the uncertainty, at every magnitude.
import { expect, test } from "vitest";
import type { Summary } from "../../analysis/fit.ts";
import { formatEstimate, formatExact, formatRatio, formatSignificant, formatSummary } from "../../report/format.ts";

const SUMMARY: Summary = {
  estimate: 0.4012,
  se: 0.1034,
  median: 0.4,
  lower: 0.2,
  upper: 0.6,
  rhat: 1.01004,
  ess_bulk: 399.7,
  ess_tail: 2812.2,
  mcse_mean: 0.00517,
  mcse_sd: 0.0031,
};

test.each([
  [251.4051, 7.32, "251.4"],
  [-0.012345, 0.0042, "−0.0123"],
  [45678.9, 1234, "45,700"],
  [0.12345, 0.0996, "0.12"],
  [-0.001, 0.3, "0.00"],
  [1.2341e-9, 2.1e-11, "1.234e−9"],
  [3.21e15, 1e14, "3.21e15"],
  [2.5, 0, "2.5"],
  [Number.NaN, 1, "–"],
  [-Infinity, 1, "−∞"],
])("%d with an uncertainty of %d is %s", (value, uncertainty, text) => {
  expect(formatEstimate(value, uncertainty)).toBe(text);
});

test("significant digits keep their trailing zeros, and exact values lose them", () => {
  expect([0.0996, 1234, 5].map((value) => formatSignificant(value, 2))).toEqual(["0.10", "1,200", "5.0"]);
  expect([0.25, 1200, 249.56, 1e-8].map((value) => formatExact(value))).toEqual(["0.25", "1,200", "249.56", "1e−8"]);
});

test("a diagnostic that misses its limit does not print as the limit", () => {
  expect(formatSummary(SUMMARY)).toMatchObject({ estimate: "0.40", se: "0.10", rhat: "1.011", ess_bulk: "399" });
});

test("a few wild draws do not round the interval away", () => {
  expect(formatSummary({ ...SUMMARY, se: 800 })).toMatchObject({ se: "800", lower: "0.20", upper: "0.60" });
});

test("a constant has a value and no diagnostics", () => {
  const unknown = Number.NaN;
  const constant = { ...SUMMARY, estimate: 1.25, lower: 1.25, upper: 1.25, se: 0, rhat: unknown, ess_bulk: unknown };
  expect(formatSummary(constant)).toMatchObject({
    estimate: "1.25",
    se: "–",
    rhat: "–",
    ess_bulk: "–",
    mcse_mean: "–",
  });
});

test("a ratio exponentiates the quantiles, and keeps both ends of a wide interval", () => {
  expect(formatRatio(SUMMARY)).toEqual({ median: "1.49", lower: "1.22", upper: "1.82" });
  expect(formatRatio({ ...SUMMARY, median: 1, lower: -5, upper: 6 })).toEqual({
    median: "2.7",
    lower: "0.0067",
    upper: "400",
  });
});
