// Which unit and which period each row of a panel belongs to.
import { counted } from "./digits.ts";
import { gather } from "./gather.ts";

/** A regular grid of times. Ticks are the column's own integers, months since year 0, or days or seconds since 1970. */
export interface TimeScale {
  readonly tick: "integer" | "month" | "day" | "second";
  /** The tick of period 0, which is the first one in the fitted file. */
  readonly origin: number;
  /** Ticks from one period to the next. */
  readonly step: number;
}

/** Plain data. No row lacks a unit or a time, and no two rows share both. */
export interface Panel {
  /** The columns, as the spec names them. */
  readonly unitName: string;
  readonly timeName: string;
  /** The labels of the units, of which some may have no row. */
  readonly units: readonly string[];
  /** Each row's position in `units`. */
  readonly unit: Int32Array;
  /** Each row's period, in steps of `scale`. A difference of two is a lag, also across gaps. */
  readonly time: Int32Array;
  readonly scale: TimeScale;
  /** In degrees, where the spec names them. NaN is a missing value. */
  readonly lat?: Float64Array;
  readonly lon?: Float64Array;
}

export function takePanelRows(panel: Panel, rows: Int32Array): Panel {
  const { unit, time, lat, lon } = panel;
  return {
    ...panel,
    unit: gather(unit, rows),
    time: gather(time, rows),
    lat: lat && gather(lat, rows),
    lon: lon && gather(lon, rows),
  };
}

export const SECONDS_PER_DAY = 86_400;

/** A period as an integer or as ISO text. */
export function periodLabel({ tick, origin, step }: TimeScale, time: number): string {
  const ticks = origin + step * time;
  if (tick === "integer") return String(ticks);
  if (tick === "month") {
    return `${String(Math.floor(ticks / 12)).padStart(4, "0")}-${String((ticks % 12) + 1).padStart(2, "0")}`;
  }
  const iso = new Date(1000 * ticks * (tick === "day" ? SECONDS_PER_DAY : 1)).toISOString();
  return tick === "day" ? iso.slice(0, 10) : iso.slice(0, 19).replace("T", " ");
}

const SPANS: Record<Exclude<TimeScale["tick"], "integer">, Record<string, number>> = {
  month: { year: 12, month: 1 },
  day: { week: 7, day: 1 },
  second: { day: SECONDS_PER_DAY, hour: 3600, minute: 60, second: 1 },
};

/** As in "3 months". */
export function describeStep({ tick, step }: TimeScale): string {
  if (tick === "integer") return String(step);
  const [noun, ticks] = Object.entries(SPANS[tick]).find(([, ticks]) => step % ticks === 0) as [string, number];
  return counted(step / ticks, noun);
}

/** As in "18 units (region) over 156 periods (month_year) from 1997-01 to 2009-12, in steps of 1 month". */
export function describePanel({ unitName, timeName, units, unit, time, scale }: Panel): string {
  const hasRows = new Uint8Array(units.length);
  let [first, last] = [time[0], time[0]];
  for (let row = 0; row < unit.length; row++) {
    hasRows[unit[row]] = 1;
    if (time[row] < first) first = time[row];
    if (time[row] > last) last = time[row];
  }
  const unitCount = hasRows.reduce((count, has) => count + has, 0);
  const periods = last - first + 1;
  const absent = unitCount * periods - unit.length;
  return (
    `${counted(unitCount, "unit")} (${unitName}) over ${counted(periods, "period")} (${timeName}) ` +
    `from ${periodLabel(scale, first)} to ${periodLabel(scale, last)}, in steps of ${describeStep(scale)}` +
    (absent > 0 ? `, with no row for ${counted(absent, "unit-period")}` : "")
  );
}
