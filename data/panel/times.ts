// Reading a column of times as periods on a regular grid, whose step is inferred.
import { describeStep, periodLabel, SECONDS_PER_DAY, type TimeScale } from "../../core/panel.ts";
import { refuse } from "../../core/problem.ts";
import type { Column, Table } from "../../core/table.ts";
import { describeRow } from "../columns.ts";
import { readDate } from "../csv/date-spellings.ts";
import { groupRows } from "../groups.ts";

interface Moment {
  readonly month: number;
  /** Absent for a month. */
  readonly day?: number;
  readonly second?: number;
  readonly dayOfMonth?: number;
  readonly endsMonth?: boolean;
}

const ISO = /^(\d{4})-(\d\d)(?:-(\d\d)(?: (\d\d):(\d\d):(\d\d))?)?$/;
/** Months and days that are packed into one number, as in 199701, where the next after 199712 is no neighbour. */
const PACKED = /^(1[5-9]\d\d|2[0-4]\d\d)(\d\d)(\d\d)?$/;
/** As in 2013Q2, 2013-W05 and 1990-1995. Stata's 2013w5 is no ISO week. */
const NAMED_PERIOD = /^([12]\d{3})(?:[- ]?[Qq]([1-4])|-?W(0[1-9]|[1-4]\d|5[0-3])|[-–/][12]\d{3})$/;
const MOST_PERIODS = 2 ** 30;
const DAYS_PER_WEEK = 7;

/** The Monday of an ISO week, of which the first holds 4 January. */
function mondayOf(year: number, week: number): string {
  const weekday = (new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % DAYS_PER_WEEK;
  return new Date(Date.UTC(year, 0, 4 - weekday + DAYS_PER_WEEK * (week - 1))).toISOString().slice(0, 10);
}

/** A quarter, a week or a span of years stands for its start. */
function asDate(label: string): string {
  const packed = PACKED.exec(label);
  if (packed) return packed.slice(1).filter(Boolean).join("-");
  const [, year, quarter, week] = NAMED_PERIOD.exec(label) ?? [];
  if (!year) return label;
  return week ? mondayOf(Number(year), Number(week)) : `${year}-${quarter ? 3 * Number(quarter) - 2 : 1}`;
}

function momentOf(label: string): Moment | undefined {
  const parts = ISO.exec(readDate(asDate(label), "day first") ?? "");
  if (!parts) return undefined;
  const [year, month, dayOfMonth, hour, minute, second] = parts.slice(1).map(Number);
  if (parts[3] === undefined) return { month: 12 * year + month - 1 };
  const date = new Date(0);
  const day = date.setUTCFullYear(year, month - 1, dayOfMonth) / 1000 / SECONDS_PER_DAY;
  date.setUTCDate(dayOfMonth + 1);
  const clock = parts[4] === undefined ? 0 : 3600 * hour + 60 * minute + second;
  const endsMonth = date.getUTCDate() === 1;
  return { month: 12 * year + month - 1, day, second: day * SECONDS_PER_DAY + clock, dayOfMonth, endsMonth };
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));
const stepOf = (ticks: readonly number[]): number =>
  ticks.reduce((step, tick) => greatestDivisor(Math.abs(tick - ticks[0]), step), 0) || 1;

/** The coarsest tick that keeps the moments apart. Months are uneven in days, so they are tried first. */
function tickOf(moments: readonly Moment[]): TimeScale["tick"] {
  if (moments.some(({ day }) => day === undefined)) return "month";
  const areApart = (tick: "month" | "day") => new Set(moments.map((moment) => moment[tick])).size === moments.length;
  if (!areApart("day")) return "second";
  if (!areApart("month")) return "day";
  const isSameDay = moments.every(({ dayOfMonth }) => dayOfMonth === moments[0].dayOfMonth);
  if (isSameDay || moments.every(({ endsMonth }) => endsMonth)) return "month";
  // Climate models date a month by its middle, which moves by a day or two.
  const days = moments.map(({ day }) => day as number);
  const step = stepOf(days);
  return step === 1 || (step < DAYS_PER_WEEK && moments.length > 2) ? "month" : "day";
}

const TICK_WORDS = { integer: "whole numbers", month: "months", day: "dates", second: "dates with a time" };

/** Each row's period, or anything where its time is missing. A replay gives the `fitted` scale. */
export function readTimes(
  column: Column,
  name: string,
  table: Table,
  fitted?: TimeScale,
): { time: Int32Array; scale: TimeScale } {
  const { index, levels } = groupRows([column]);
  function refuseLevel(level: number, complaint: string, fix: string): never {
    const row = index.indexOf(level);
    const message = `The time ${name} is "${levels[level]}" on ${describeRow(table, row)}, ${complaint}.`;
    refuse(table.origin.placeOf(table.records[row], name), message, fix);
  }
  const refuseUnread = (level: number): never =>
    fitted
      ? refuseLevel(level, `but the fit's times are ${TICK_WORDS[fitted.tick]}`, "Write times as in the fitted table.")
      : refuseLevel(
          level,
          "which is not a whole number, a month or a date",
          "Write times as 2013, 2013-01 or 2013-01-31, or build them, as in time: date(year, month).",
        );

  const isInteger = fitted ? fitted.tick === "integer" : column.kind === "number" && !levels.every(momentOf);
  const moments = isInteger ? [] : levels.map((label, level) => momentOf(label) ?? refuseUnread(level));
  const tick = fitted?.tick ?? (isInteger ? "integer" : tickOf(moments));
  const ticks = levels.map((label, level) => {
    const ticks = tick === "integer" ? Number(label) : moments[level][tick];
    return Number.isSafeInteger(ticks) ? (ticks as number) : refuseUnread(level);
  });

  const scale = fitted ?? { tick, origin: ticks.reduce((a, b) => Math.min(a, b)), step: stepOf(ticks) };
  const periods = ticks.map((ticks, level) => {
    const period = (ticks - scale.origin) / scale.step;
    const grid = () => `${periodLabel(scale, 0)} in steps of ${describeStep(scale)}`;
    if (!Number.isInteger(period)) {
      refuseLevel(level, `but the fit's periods run from ${grid()}`, "Date each row as the fitted table would.");
    }
    if (Math.abs(period) > MOST_PERIODS) {
      refuseLevel(level, `which is over a billion periods from ${grid()}`, "Correct it, or number the periods.");
    }
    return period;
  });
  for (let row = 0; row < index.length; row++) if (index[row] >= 0) index[row] = periods[index[row]];
  return { time: index, scale };
}
