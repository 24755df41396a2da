// What a fit learned from its table is replayed on other rows, and a shock flows where it should.
import { describe, expect, test } from "vitest";
import type { Table } from "../../core/table.ts";
import { rowsWhere } from "../../data/columns.ts";
import { prepareTable, replayTable } from "../../data/prepare.ts";
import { Stepper } from "../../data/stepper.ts";
import { expectClose, shockOf, specOf, WEATHER_SPEC, weather, where } from "./specs.ts";
import { computed, csv, problemOf, warningsOf } from "./tables.ts";

const PANEL = { unit: "g", time: "t" };
const FITTED = "g,t,x,y\na,1,1,0\na,2,2,1\na,3,6,2\nb,1,-1,3\nb,2,4,4\nb,3,0,8\n";

function replayed(derive: object, rows: string, set = {}, rest = {}): Table {
  const spec = specOf({ panel: PANEL, derive, ...rest });
  const stored = structuredClone(prepareTable(spec, csv(FITTED)).table.encodings.stored());
  return replayTable(spec, csv(rows), stored, { set: shockOf(set) }).table;
}

describe("on raw weather", () => {
  const spec = specOf(WEATHER_SPEC);
  const stored = prepareTable(spec, weather).table.encodings.stored();

  test("a few fitted rows get their fitted values, whatever rows come with them", () => {
    const { table } = replayTable(spec, where('region == "Gedo" and year >= 2000 and month < 3', weather), stored);
    for (const name of Object.keys(WEATHER_SPEC.derive)) {
      expectClose(computed(name, table), computed(`pandas_${name}`, table), name);
    }
  });

  test("later rows alone get lags, windows, runs and period means from the fit's history", () => {
    const early = prepareTable(spec, where("year < 2004", weather)).table.encodings.stored();
    const table = where('region != "Bari"', replayTable(spec, where("year == 2004", weather), early).table);
    for (const name of ["lag2", "diff12", "window_max", "TA", "PA", "DL", "DL_t", "TA_t_before"]) {
      expectClose(computed(name, table), computed(`pandas_${name}`, table), name);
    }
  });

  test("warmer weather is measured against the fitted normals", () => {
    const { table } = replayTable(spec, weather, stored, { set: shockOf({ temp: "temp + 2" }) });
    const kept = where(WEATHER_SPEC.filter, table);
    expectClose(computed("departure", kept), computed("pandas_departure + 2", kept));
    expectClose(computed("TA_r", kept), computed("pandas_TA_r", kept));
  });
});

describe("a shock", () => {
  const derive = {
    z: "2 * x",
    before: "lag(z)",
    run: "run_length(z > 0)",
    of_period: "mean(z, by = t)",
    of_unit: "mean(z, by = g)",
  };

  test.each([{ x: "x + 2" }, { z: "z + 4" }, { x: "x + 1", z: "z + of_unit / of_unit + 1" }])(
    "%j flows through time",
    (set) => {
      const table = replayed(derive, FITTED, set);
      expect(computed("before", table)).toEqual([null, 6, 8, null, 2, 12]);
      expect(computed("run", table)).toEqual([1, 2, 3, 1, 2, 3]);
      expect(computed("of_period", table)).toEqual([4, 10, 10, 4, 10, 10]);
      expect(computed("of_unit", table)).toEqual([6, 6, 6, 2, 2, 2]);
    },
  );

  test("leaves a median inside a period's sum as it was fitted", () => {
    const table = replayed({ C: "sum(x / median(x + 1, by = g), by = t)" }, FITTED, { x: "x + 3" });
    expectClose(computed("C", table).slice(0, 3), [4 / 3 + 2, 5 / 3 + 7, 3 + 3]);
  });

  test("takes its own statistics from the filtered rows without it", () => {
    const table = replayed({}, FITTED, { x: "x + max(x)" }, { filter: "t < 3" });
    expect(computed("x", table)).toEqual([5, 6, 10, 3, 8, 4]);
  });

  test("does not move the mean of a new unit", () => {
    expect(computed("m", replayed({ m: "mean(x, by = g)" }, "g,t,x\nc,1,1\nc,2,3\n", { x: "x + 5" }))).toEqual([2, 2]);
  });

  test("leaves the fit's history alone", () => {
    const table = replayed(derive, "g,t,x\na,4,1\na,5,1\n", { x: "x + 10" });
    expect(computed("before", table)).toEqual([12, 22]);
  });

  test("of an unknown column is refused", () => {
    expect(problemOf(() => replayed(derive, FITTED, { X: "1" })).fix).toBe('Did you mean "x"?');
  });
});

describe("new rows", () => {
  test("a new unit gets its own mean, and leaves the period's sum alone", () => {
    const table = replayed({ m: "mean(x, by = g)", s: "sum(x, by = t)" }, "g,t,x\nc,2,10\nc,3,20\na,3,6\n");
    expect(computed("m", table)).toEqual([15, 15, 3]);
    expect(computed("s", table)).toEqual([6, 6, 6]);
  });

  test("a new period with some of the units has no sum, and its mean gets a warning", () => {
    const table = replayed({ m: "mean(x, by = t)", s: "sum(x, by = t)" }, "g,t,x\na,4,7\n");
    expect(problemOf(() => computed("s", table)).message).toContain(
      "at least 2 units in each fitted period, but t.csv has 1",
    );
    expect(computed("m", table)).toEqual([7]);
    expect(warningsOf("m", table)).toEqual([expect.stringContaining("has 1 of them in 4")]);
  });

  test("the response need not be there, and a new unit's outcomes make no statistic", () => {
    const derive = { before: "lag(y)", m: "mean(y, by = g)", unused: "lag(x)" };
    const table = replayed(derive, "g,t\na,4\na,5\nb,3\n");
    expect(computed("before", table)).toEqual([2, null, 4]);
    expect(computed("m", table)).toEqual([1, 1, 5]);
    expect(problemOf(() => computed("unused", table)).message).toContain('no column "x"');
    expect(problemOf(() => computed("m", replayed(derive, "g,t,y\nc,1,5\n"))).message).toContain(
      "outcomes that are to be predicted",
    );
  });

  test("a series that starts long after the fit starts its runs afresh", () => {
    const table = replayed({ run: "run_length(x > 0)" }, "g,t,x\na,4,1\nb,50,1\nb,51,1\n");
    expect(computed("run", table)).toEqual([4, 1, 2]);
  });

  test("a name keeps apart the columns that it means above and below its definition", () => {
    const table = replayed({ first: "mean(x)", x: "x - mean(x)", second: "mean(x)" }, "g,t,x\na,4,10\n");
    expect(["first", "x", "second"].map((name) => computed(name, table)[0])).toEqual([2, 8, 0]);
  });

  test("times off the fitted grid are refused", () => {
    const spec = specOf({ panel: PANEL });
    const stored = prepareTable(spec, csv("g,t\na,1960\na,1965\n")).table.encodings.stored();
    expect(problemOf(() => replayTable(spec, csv("g,t\na,1972\n"), stored)).message).toContain(
      "from 1960 in steps of 5",
    );
    expect(problemOf(() => replayTable(spec, csv("g,t\na,1970-01\n"), stored)).message).toContain("are whole numbers");
  });

  test.each([{}, { panel: PANEL }])("a formula's statistics are replayed with %j", (rest) => {
    const spec = specOf(rest);
    const { table } = prepareTable(spec, csv(FITTED));
    const own = { ...table, encodings: table.encodings.fork() };
    computed("scale(x - mean(x, by = g))", own);
    const later = replayTable(spec, csv("g,t,x\na,4,10\n"), own.encodings.stored()).table;
    expectClose(computed("scale(x - mean(x, by = g))", later), [7 / Math.sqrt(28 / 5)]);
  });
});

test("a training fold learns from its own rows, and never sees a held-out outcome", () => {
  const derive = { m: "mean(x, by = g)", of_period: "sum(x, by = t)", before: "lag(y)", normal: "anomaly(x, by = g)" };
  const spec = specOf({ panel: PANEL, derive });
  const fold = { only: Int32Array.of(0, 2, 3, 4, 5), hidden: { columns: ["y"], records: Int32Array.of(1) } };
  const { table } = prepareTable(spec, csv(FITTED), fold);
  expect(computed("m", table)).toEqual([3.5, 3.5, 1, 1, 1]);
  expect(computed("normal", table).slice(0, 2)).toEqual([-2.5, 2.5]);
  expect(computed("of_period", table)).toEqual([0, 6, 0, 6, 6]);
  expect(computed("before", table)).toEqual([null, null, null, 3, 4]);
  expect(prepareTable(spec, csv(FITTED.replace("a,2,2,1", "a,2,2,99")), fold).table.encodings.stored()).toEqual(
    table.encodings.stored(),
  );
});

describe("stepping through simulated responses", () => {
  const derive = { twice: "2 * y", lagged: "lag(twice) + lag(x)", others: "lag(sum(y, by = t) - y)" };
  const TERMS = [
    "lagged",
    "others",
    "lag(y, 3)",
    "lag(run_length(y > 1))",
    "lag(rolling_sd(y, 3))",
    "diff(lag(scale(y)), 2)",
  ];
  const spec = specOf({ panel: PANEL, derive });
  const { table: fitted } = prepareTable(spec, csv(FITTED));
  for (const term of TERMS) computed(term, fitted);
  const stored = fitted.encodings.stored();
  const future = ["a", "b"].flatMap((g, unit) =>
    Array.from({ length: 9 }, (_, at) => ({ g, t: at + 4, x: at * unit })),
  );
  const outcome = (row: number, copy: number) => (row * 7 + copy * 3) % 5;
  const tableOf = (copy?: number) =>
    csv(
      `g,t,x,y\n${future.map(({ g, t, x }, row) => [g, t, x, copy === undefined ? 77 : outcome(row, copy)]).join("\n")}`,
    );

  test("each copy sees what a table of its own outcomes would give", () => {
    const stepper = new Stepper(replayTable(spec, tableOf(), stored), spec.models[0].formula, 3);
    const worlds = [0, 1, 2].map((copy) => replayTable(spec, tableOf(copy), stored).table);
    for (let t = 4; t < 13; t++) {
      const rows = rowsWhere(future.length, (row) => future[row].t === t);
      const table = stepper.tableAt(rows);
      for (const term of TERMS) {
        expectClose(
          computed(term, table),
          [...rows].flatMap((row) => worlds.map((world) => computed(term, world)[row])),
          term,
        );
      }
      stepper.record(Float64Array.from([...rows].flatMap((row) => worlds.map((_, copy) => outcome(row, copy)))));
    }
  });

  test.each([
    ["y ~ normal(x)", "lead(y)", "later values of the response"],
    ["log(y + 1) ~ normal(x)", "lag(y)", "as in lag(log(y + 1))"],
  ])("%s cannot use %s", (formula, term, words) => {
    const stepper = new Stepper(replayTable(spec, tableOf(), stored), specOf({}, formula).models[0].formula, 1);
    const { message, fix } = problemOf(() => computed(term, stepper.tableAt(Int32Array.of(0, 9))));
    expect(`${message} ${fix}`).toContain(words);
  });
});
