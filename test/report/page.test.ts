// What the page says about real fits.
import { createHash } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import type { Study } from "../../analysis/fit.ts";
import { groupEffects } from "../../analysis/group-effects.ts";
import { predictiveStatistics } from "../../analysis/predictive-statistics.ts";
import { renderReport } from "../../report/render.tsx";
import { exampleTable, fitPanel, fitSleep, fitStudy } from "./studies.ts";

const textOf = (html: string): string => html.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");

/** The text of each cell in the first table row with this heading. */
function cellsOf(html: string, heading: string): string[] {
  const rows = html.split("<tr>").map((row) =>
    row
      .split("</tr>")[0]
      .split(/<\/t[hd]>/)
      .map((cell) => textOf(cell).trim()),
  );
  return rows.find(([first]) => first === heading)?.slice(1, -1) ?? [];
}

const modelPart = (html: string, name: string): string => html.split(`<h2>Model ${name}</h2>`)[1].split("<h2>")[0];

describe("the sleep study", () => {
  let study: Study;
  let html: string;
  beforeAll(async () => {
    study = await fitSleep();
    html = renderReport(study);
  });

  test("has the same bytes when fitted again", async () => {
    expect(renderReport(await fitSleep())).toBe(html);
  });

  test("opens with the verdict and ends with what reproduces it", () => {
    expect([...html.matchAll(/<h2>(.*?)<\/h2>/g)].map(([, heading]) => heading)).toEqual([
      "Convergence",
      "Model sleep",
      "Methods",
      "How to reproduce this",
    ]);
    const last = textOf(html.slice(html.lastIndexOf("<h2>")));
    expect(last).toContain(createHash("sha256").update(exampleTable("sleepstudy")).digest("hex"));
    expect(last).toContain("Seed 7");
    expect(last).toContain("formula: Reaction ~ normal(Days|Subject)");
  });

  // The expected effects are lme4's, from lmer(Reaction ~ Days + (Days | Subject), sleepstudy).
  test("shows the slope to the digit that its SD supports, and no ratio", () => {
    const [estimate] = cellsOf(html, "b_Days");
    expect(estimate).toMatch(/^\d+\.\d$/);
    expect(Math.abs(Number(estimate) - 10.47)).toBeLessThan(0.5);
    expect(html).not.toContain("Ratio");
  });

  test("adds the population slope to each subject's deviation", () => {
    const [rows, mean, , slope] = cellsOf(html, "308");
    expect([rows, mean]).toEqual(["10", "342"]);
    expect(Math.abs(Number.parseFloat(slope) - 19.67)).toBeLessThan(1);
  });

  test("sums per draw, so that a deviation which cancels the population value leaves no uncertainty", () => {
    const [fit] = study.fits;
    const count = fit.draws.chains * fit.draws.perChain;
    const values = fit.draws.values.slice();
    const start = (name: string): number => fit.draws.names.indexOf(name) * count;
    values.set(
      values.subarray(start("b_Days"), start("b_Days") + count).map((slope) => -slope),
      start("r_Subject[308,Days]"),
    );
    const [{ effects }] = groupEffects({ ...fit, draws: { ...fit.draws, values } });
    expect(effects[1].levels[0]).toEqual({ mean: 0, lower: 0, upper: 0 });
  });

  test("traces the worst-mixing parameter even when it is a level's deviation", () => {
    const [fit] = study.fits;
    const summaries = new Map(
      [...fit.summaries].map(([name, summary]) => [
        name,
        name === "r_Subject[350,Days]" ? { ...summary, rhat: 1.5 } : summary,
      ]),
    );
    expect(renderReport({ ...study, fits: [{ ...fit, summaries }] })).toContain("r_Subject[350,Days] (highest R-hat)");
  });

  test("survives draws and simulations that overflowed", () => {
    const [fit] = study.fits;
    const overflowed = (values: Float64Array): Float64Array =>
      values.map((value, i) => (i % 9 === 0 ? Infinity : value));
    const summaries = new Map(
      [...fit.summaries].map(([name, summary]) => [
        name,
        name === "b_Days" ? { ...summary, estimate: Number.NaN, upper: Infinity } : summary,
      ]),
    );
    const draws = { ...fit.draws, values: overflowed(fit.draws.values) };
    const replicates = fit.replicates && { ...fit.replicates, simulated: fit.replicates.simulated.map(overflowed) };
    const statistics = predictiveStatistics(fit.model.response.values, replicates.simulated, "real");
    const checks = { ...fit.checks, statistics };
    const page = renderReport({ ...study, fits: [{ ...fit, summaries, draws, replicates, checks }] });
    expect(page.match(/.{0,40}(NaN|Infinity|undefined)/)?.[0]).toBeUndefined();
    expect(page).toContain("too high a maximum");
    expect(page).not.toContain("reproduces the observed mean");
  });

  test("lists the most influential rows by their line in the file", () => {
    // Line 58 is subject 332 on day 6, which is over 100 ms slower than the days on either side.
    expect(cellsOf(html, "line 58")).toEqual(["454.162", expect.any(String), expect.any(String), "332"]);
  });

  test("explains a model that gave no draws, and what the sampler repaired", () => {
    const [fit] = study.fits;
    const failure = {
      model: { ...fit.model, name: "stuck" },
      finding: "No start was found.",
      advice: "Use `flat` less.",
    };
    const repaired = { ...fit, sampling: { ...fit.sampling, repairs: ["The steps were shortened."] } };
    const [verdict] = textOf(renderReport({ ...study, fits: [repaired], failures: [failure] })).split("Equations");
    expect(verdict).toContain("Model stuck failed.");
    expect(verdict).toContain("No start was found. What to do: Use flat less.");
    expect(verdict).toContain("The steps were shortened.");
  });
});

describe("several models of a panel", () => {
  let html: string;
  beforeAll(async () => {
    html = renderReport(await fitPanel());
  });

  test("are set side by side, with a warning about their scales, and only some by ELPD", () => {
    const [comparison] = html.split("<h2>Models side by side</h2>")[1].split("<h2>");
    expect(cellsOf(comparison, "Link")).toEqual(["log", "logit", "identity", "log"]);
    expect(cellsOf(comparison, "b_DL")).toEqual(["", "", "0.25 held constant", ""]);
    expect(comparison).toContain("not all on one scale");
    expect(comparison).not.toContain("do not all use the same rows");
    expect(comparison).toContain("counts predicts conflict best");
    expect(comparison).toContain("onset is not compared with counts, because they model different outcomes");
    expect(comparison).toContain("hasty is not compared with any model, because its fit failed");
  });

  test("warn against the failed fit alone", () => {
    expect(textOf(html)).toContain("Model hasty failed.");
    expect(modelPart(html, "hasty")).toContain("Do not report these estimates.");
    expect(modelPart(html, "onset")).not.toContain("Do not report");
  });

  test("give ratios under a log link", () => {
    const [estimate, , , ratio] = cellsOf(modelPart(html, "counts"), "b_TA");
    expect(Math.log(Number.parseFloat(ratio))).toBeCloseTo(Number(estimate.replace("−", "-")), 1);
  });

  test("neither plot nor diagnose a constant", () => {
    const linear = modelPart(html, "linear");
    expect(cellsOf(linear, "b_DL")).toEqual(["0.25", "–", "held constant", "–", "–", "–", "–"]);
    expect(linear).toContain("<title>b_TA</title>");
    expect(linear).not.toContain("<title>b_DL");
  });

  test("keep years and months in their order", () => {
    expect(textOf(modelPart(html, "onset"))).toContain("1997 1998 1999 2000 2001 2002");
    expect(textOf(modelPart(html, "counts"))).toMatch(/1997-01 18 .* 1997-02 18 .* 2002-12 18/);
  });

  test("each get the predictive check of their support", () => {
    expect(modelPart(html, "counts")).toContain("How often each value of conflict occurs");
    expect(modelPart(html, "onset")).toContain("Calibration for any");
    expect(textOf(modelPart(html, "linear"))).toMatch(/too few zeros.*never gives exactly 0/);
  });
});

test("dropped rows are counted and listed by line, with the column that they lack", async () => {
  const lines = exampleTable("sleepstudy").split("\n");
  for (const line of [3, 4, 5, 9]) lines[line - 1] = lines[line - 1].replace(/^[^,]*/, "NA");
  const study = await fitStudy(
    lines.join("\n"),
    "filter: Days < 9\nmodels:\n  main:\n    formula: Reaction ~ normal(Days)",
  );
  expect(textOf(renderReport(study))).toContain(
    "158 of the 180 rows of table.csv. The spec's filter removed 18. 4 rows were dropped for a missing value: 4 without Reaction: lines 3–5, 9 ",
  );
});

test("deviations are shown alone only when an uncertain intercept hides how the levels differ", async () => {
  const study = await fitStudy(
    exampleTable("sleepstudy"),
    `derive:
  year: Days + 2000
models:
  near:
    formula: Reaction ~ normal(Days + (1|Subject))
  far:
    formula: Reaction ~ normal(year + (1|Subject))`,
  );
  const html = renderReport(study);
  expect(modelPart(html, "far")).toContain("Intercept by Subject: deviations");
  expect(modelPart(html, "near")).not.toContain("Subject: deviations");
});

test("thousands of levels make a small page that still names the extremes", async () => {
  const study = await fitStudy(
    exampleTable("paper-panel"),
    "models:\n  main:\n    formula: conflict ~ poisson(TA + (1|region:month_year))\n    sampler: {chains: 1, warmup: 150, draws: 200}",
  );
  const html = renderReport(study);
  expect(textOf(html)).toContain("2,808 levels");
  expect(html).toContain("Highest Intercept");
  expect(html.length).toBeLessThan(200_000);
});
