// Reading a panel's times, and the variables that follow them.
import { describe, expect, test } from "vitest";
import { describePanel, describeStep, periodLabel } from "../../core/panel.ts";
import { takeRows } from "../../data/columns.ts";
import { prepareTable } from "../../data/prepare.ts";
import { expectClose, panelOf, specOf, WEATHER_SPEC, weather } from "./specs.ts";
import { computed, csv, problemOf } from "./tables.ts";

const series = (times: string, values = "") =>
  `g,t,x\n${times
    .split(";")
    .map((time, at) => `a,${time},${values.split(";")[at] ?? at}`)
    .join("\n")}`;

describe("from raw weather, shuffled and with gaps", () => {
  const { table, notes } = prepareTable(specOf(WEATHER_SPEC), weather);

  test.each(Object.entries(WEATHER_SPEC.derive))(
    "%s is what pandas gives, in derive and in a formula",
    (name, expression) => {
      expectClose(computed(name, table), computed(`pandas_${name}`, table));
      const some = takeRows(
        table,
        Int32Array.from({ length: 40 }, (_, at) => 3 * at),
      );
      expectClose(computed(expression, some), computed(`pandas_${name}`, some));
    },
  );

  test("the forcing's divisor is called unstable, and its stable forms are not", () => {
    expect(notes).toContainEqual(expect.stringContaining("The divisor median(PA, by = region) is near zero"));
    const derive = {
      PA: WEATHER_SPEC.derive.PA,
      standard: "mean(scale(PA, by = region), by = time)",
      share: "mean(PA > quantile(PA, 0.9, by = region), by = time)",
    };
    expect(prepareTable(specOf({ ...WEATHER_SPEC, derive }), weather).notes).toEqual([]);
  });

  test("the panel describes the filtered rows", () => {
    expect(describePanel(table.panel)).toBe(
      "3 units (region) over 60 periods (time) from 2000-01 to 2004-12, in steps of 1 month, with no row for 3 unit-periods",
    );
  });
});

test.each([
  ["1960;1965;1975", "5", "1975"],
  ["-1;0;2", "1", "2"],
  ["1999-12;2000-01;2000-03", "1 month", "2000-03"],
  ["199912;200001;200003", "1 month", "2000-03"],
  ["2000-01-01;2000-04-01;2000-10-01", "3 months", "2000-10"],
  ["2000-01-31;2000-02-29;2000-04-30", "1 month", "2000-04"],
  ["2000-01-16 12:00;2000-02-15;2000-04-16", "1 month", "2000-04"],
  ["1999-07-01;2000-07-01;2002-07-01", "1 year", "2002-07"],
  ["2015-12-28;2016-01-04;2016-01-18", "1 week", "2016-01-18"],
  ["2001-01-05;2001-02-02;2001-03-30", "4 weeks", "2001-03-30"],
  ["1999Q4;2000-Q1;2000q3", "3 months", "2000-07"],
  ["2015-W53;2016-W01;2016-W03", "1 week", "2016-01-18"],
  ["1990-1995;1995-2000;2005-2010", "5 years", "2005-01"],
  ["20000228;20000229;20000302", "1 day", "2000-03-02"],
  ["2000-01-01 18:00;2000-01-02 00:00;2000-01-02 12:00", "6 hours", "2000-01-02 12:00:00"],
])("the times %s have the step %s, and a gap before the last", (times, step, last) => {
  const { table } = panelOf(series(times, "10;20;30"));
  expect(describeStep(table.panel.scale)).toBe(step);
  expect(periodLabel(table.panel.scale, table.panel.time[2])).toBe(last);
  expect(computed("lag(x)", table)).toEqual([null, 10, null]);
  expect(computed("lag(x, 2)", table)).toEqual([null, null, 20]);
});

test("a unit may be several columns, a time may be built, and a name needs no backticks", () => {
  const table = csv("from,to,Calendar year,m,x\na,b,2000,12,1\na,c,2001,1,2\na,b,2001,1,3\n");
  const lagged = (panel: object) =>
    computed("lag(x)", prepareTable(specOf({ panel, derive: { k: "m" } }), table).table);
  expect(lagged({ unit: "from:to", time: "date(`Calendar year`, k)" })).toEqual([null, null, 1]);
  expect(lagged({ unit: "from:to", time: "Calendar year" })).toEqual([null, null, 1]);
});

test("rows without a time, and periods that no unit has, are reported", () => {
  const { table, notes } = panelOf(series("1;2;;5", "1;2;3;4"), { derive: { before: "lag(g)" } });
  expect(computed("before", table)).toEqual([null, "a", null]);
  expect(notes).toEqual([
    "The panel left out 1 row without g or t.",
    expect.stringContaining("no unit has a row in 2 of its periods, starting with 3."),
  ]);
});

test("a run that reaches back to a gap is unknown until it ends", () => {
  const { table } = panelOf(series("1;2;3;5;6;7;8;9;10", ";1;1;1;1;0;1;;1"));
  expect(computed("run_length(x)", table)).toEqual([null, 1, 2, null, null, 0, 1, null, null]);
});

test("a huge value spoils only its own windows, and a large mean no SD", () => {
  const { table } = panelOf(series("1;2;3;4;5", "1e15;0.1;0.2;0.3;0.3"));
  expect(computed("rolling_sum(x, 2)", table).slice(2)).toEqual([0.1 + 0.2, 0.5, 0.6]);
  expect(computed("rolling_sd(1e9 + t, 3)", table)).toEqual([null, null, 1, 1, 1]);
  expect(computed("rolling_mean(x, 1000000000)", table)).toEqual(Array(5).fill(null));
});

test.each([
  "lag(log(x))",
  "diff(log(x))",
  "rolling_mean(log(x), 2)",
  "run_length(log(x) < 9)",
  "anomaly(log(x), by = g)",
])("a fault in a filtered row reaches %s", (expression) => {
  const { table } = panelOf(series("1;2;3", "0;1;2"), { filter: "t > 1" });
  expect(problemOf(() => computed(expression, table)).message).toContain("log(x) has no finite value on line 2");
});

test.each([
  ["g,t\na,2000-01\nb,2000-01\na,2000m1\n", {}, 'g "a" has two rows for t 2000-01: lines 2 and 4 of t.csv.'],
  [series("2000.25;2000.5"), {}, "not a whole number, a month or a date"],
  [series("spring;summer"), {}, "not a whole number, a month or a date"],
  [series("0;1;1e12"), {}, "over a billion periods"],
  [series("1;2"), { panel: { unit: "g", time: "tt" } }, 'Did you mean "t"?'],
  [series("1;2"), { panel: { unit: "g", time: "lag(t)" } }, "those depend on the panel"],
  [series("1;2"), { panel: { unit: "g", time: "t", lat: "x" } }, "both lat and lon"],
  [series("1;2", "1;120"), { panel: { unit: "g", time: "t", lat: "x", lon: "x" } }, "lat is 120 on line 3"],
  [series("1;2"), { panel: { unit: "g", time: "date(2000, t + 11)" } }, "is no date on line 3"],
  [series("1;2"), { derive: { z: "lag(x, -1)" } }, "use lead()"],
  [series("1;2"), { derive: { z: "rolling_mean(x, 1.5)" } }, "a whole number of periods"],
  [series("1;2"), { derive: { z: "anomaly(x)" } }, "does not tell their calendar months"],
  [series("2001;2002"), { derive: { z: "anomaly(x, 1981)" } }, "A baseline is a condition"],
  [series("2001;2002", "1;2"), { filter: "anomaly(x, t < 2000) > 0" }, "has no values"],
  [series("2001;2002", "3;3"), { filter: "std_anomaly(x) > 0" }, "is always 3"],
])("refuses %j with %j", (text, rest, words) => {
  const { message, fix } = problemOf(() => panelOf(text, rest));
  expect(`${message} ${fix}`).toContain(words);
});
