// The ways in which people write dates, each turned into ISO text, which sorts by time.

export type DateOrder = "day first" | "month first";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME = /[T ](\d{1,2}):(\d\d)(?::(\d\d)(\.\d+)?)?(?: ?([ap])m)?(?:Z| UTC|\+00:?00)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4})$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[- /](\d\d?)(?:st|nd|rd|th)?,?[- /](\d{4})$/i;
const YEAR_THEN_MONTH = /^(\d{4})[-/m](\d\d?)$/;
const MONTH_THEN_YEAR = /^(?:(\d\d?)[-/]|([a-z]{3,9})\.?[- ])(\d{4})$/i;
const SHORT_YEAR = /^(?:\d\d?\/\d\d?\/|\d\d\.\d\d\.|\d\d?[- ][a-z]{3}[- ])\d\d$/i;

const monthNumber = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
const twoDigits = (value: number | string): string => String(value).padStart(2, "0");

function isoDay(year: string, month: number, day: number): string | undefined {
  const daysInMonth = new Date(Date.UTC(Number(year), month, 0)).getUTCDate();
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth) return undefined;
  return `${year}-${twoDigits(month)}-${twoDigits(day)}`;
}

function readDay(cell: string, order: DateOrder): string | undefined {
  let parts = YEAR_FIRST.exec(cell);
  if (parts) return isoDay(parts[1], Number(parts[3]), Number(parts[4]));
  parts = YEAR_LAST.exec(cell);
  if (parts) {
    // Nobody writes the month first with full stops.
    const [day, month] = order === "day first" || parts[2] === "." ? [parts[1], parts[3]] : [parts[3], parts[1]];
    return isoDay(parts[4], Number(month), Number(day));
  }
  parts = DAY_THEN_NAME.exec(cell);
  if (parts) return isoDay(parts[3], monthNumber(parts[2]), Number(parts[1]));
  parts = NAME_THEN_DAY.exec(cell);
  return parts ? isoDay(parts[3], monthNumber(parts[1]), Number(parts[2])) : undefined;
}

function readMonth(cell: string): string | undefined {
  let parts = YEAR_THEN_MONTH.exec(cell);
  if (parts) return isoDay(parts[1], Number(parts[2]), 1)?.slice(0, 7);
  parts = MONTH_THEN_YEAR.exec(cell);
  return parts ? isoDay(parts[3], parts[1] ? Number(parts[1]) : monthNumber(parts[2]), 1)?.slice(0, 7) : undefined;
}

/** `YYYY-MM`, `YYYY-MM-DD`, or that with ` HH:MM:SS` unless the time is midnight. Undefined if it is no date. */
export function readDate(cell: string, order: DateOrder): string | undefined {
  const time = TIME.exec(cell);
  if (!time) return readDay(cell, order) ?? readMonth(cell);
  const [, written, minute, second = "00", fraction = "", half] = time;
  const hour = half ? (Number(written) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(written);
  const clock = `${twoDigits(hour)}:${minute}:${second}${Number(fraction) > 0 ? fraction : ""}`;
  const day = readDay(cell.slice(0, time.index), order);
  return day && clock !== "00:00:00" ? `${day} ${clock}` : day;
}

/** A date such as 3/4/21, which leaves the century and the order of its parts open. */
export const hasShortYear = (cell: string): boolean => SHORT_YEAR.test(cell.replace(TIME, ""));
