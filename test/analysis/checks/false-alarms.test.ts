// Under a true simulated model each residual test holds its 5% level, and under a false one it rejects.
import { describe, expect, test } from "vitest";
import { gamma, normals, panelModel, poisson, rejections } from "./simulated.ts";

const [UNITS, PERIODS] = [12, 20];
/** Runs, and the count that a test with a true rate of 5% exceeds in them with a probability of about 0.001. */
const [MANY, FEW] = [
  { runs: 100, mostAlarms: 12 },
  { runs: 50, mostAlarms: 8 },
];
const TESTS = ["uniformity", "normality", "dispersion", "outliers", "predictions", "time", "space"];

const twoWay = (family) =>
  panelModel({ formula: `y ~ ${family}(x + fe(unit) + fe(period))`, method: "ml" }, UNITS, PERIODS);

/** A response about a predictor with an effect for each unit and period. */
const about = (respond) => (random) => {
  const [ofUnit, ofPeriod] = [normals(random, UNITS), normals(random, PERIODS)];
  const draw = respond(random);
  return (row) => draw(0.4 * (ofUnit[row.unit] + ofPeriod[row.period] + row.x), row);
};

function expectLevel(counts, names, { runs, mostAlarms } = MANY) {
  expect(Object.keys(counts).sort()).toEqual(names.toSorted());
  for (const name of names) expect(counts[name], name).toBeLessThanOrEqual(mostAlarms);
  // The sum is a sharper test of the level than any one count.
  expect(Object.values(counts).reduce((sum, count) => sum + count)).toBeLessThanOrEqual(0.07 * runs * names.length);
}

describe("a true model is rejected at most about one time in twenty", () => {
  test("by least squares with two sets of fixed effects", () => {
    expectLevel(
      rejections(
        twoWay("normal"),
        MANY.runs,
        about((random) => (eta) => eta + random.normal()),
      ),
      TESTS,
    );
  });

  test("by maximum likelihood, for counts that are mostly zeros", () => {
    const simulate = about((random) => (eta) => poisson(random, gamma(random, 1.5, 1.5) * Math.exp(eta - 0.5)));
    expectLevel(rejections(twoWay("nb"), FEW.runs, simulate), [...TESTS, "zeros"], FEW);
  });

  // Each period's rate has a gamma prior, so that its posterior is known exactly.
  test("by LOO-PIT", () => {
    const model = panelModel({ formula: "y ~ poisson(0 + fe(period))" }, UNITS, PERIODS);
    const simulate = (random) => {
      const rates = Array.from({ length: PERIODS }, () => gamma(random, 2, 1));
      return ({ period }) => poisson(random, rates[period]);
    };
    function posterior({ response, predictors }, random) {
      const [{ grouping, effects }] = predictors[0].blocks;
      const totals = new Float64Array(PERIODS);
      for (const [row, y] of response.values.entries()) totals[grouping.index[row]] += y;
      const values = new Float64Array(PERIODS * 400).map((_, at) =>
        Math.log(gamma(random, 2 + totals[Math.floor(at / 400)], 1 + UNITS)),
      );
      return { names: effects[0].levelNames, chains: 1, perChain: 400, values };
    }
    expectLevel(rejections(model, MANY.runs, simulate, posterior), [...TESTS, "zeros"]);
  });
});

test("a spread that differs between units does not pass for dependence", () => {
  const simulate = about(
    (random) =>
      (eta, { unit }) =>
        eta + (unit < 2 ? 6 : 1) * random.normal(),
  );
  const { time } = rejections(twoWay("normal"), FEW.runs, simulate);
  expect(time).toBeLessThanOrEqual(FEW.mostAlarms);
});

describe("a false model is rejected", () => {
  const rate = (family, respond) => rejections(twoWay(family), 10, about(respond));

  test("for counts that vary too much", () => {
    const counts = rate("poisson", (random) => (eta) => poisson(random, gamma(random, 0.5, 0.5) * Math.exp(eta + 1.5)));
    for (const name of ["uniformity", "dispersion", "outliers", "zeros"])
      expect(counts[name], name).toBeGreaterThanOrEqual(9);
  });

  test("for skewed errors, and for a spread that grows with the prediction", () => {
    expect(rate("normal", (random) => (eta) => eta + gamma(random, 1, 1)).normality).toBeGreaterThanOrEqual(9);
    const growing = rate("normal", (random) => (eta) => 5 * eta + Math.exp(1.5 * eta) * random.normal());
    expect(growing.predictions).toBeGreaterThanOrEqual(8);
  });

  test("for errors that persist in time", () => {
    const counts = rate("normal", (random) => {
      let error = 0;
      return (eta, { period }) => {
        error = (period === 0 ? 0 : 0.5 * error) + random.normal();
        return eta + error;
      };
    });
    expect(counts.time).toBeGreaterThanOrEqual(9);
  });

  test("for errors that neighbours share", () => {
    const counts = rate("normal", (random) => {
      const tilts = normals(random, PERIODS);
      return (eta, { unit, period }) => eta + tilts[period] * ((unit % 4) - 1.5) + random.normal();
    });
    expect(counts.space).toBeGreaterThanOrEqual(9);
  });
});
