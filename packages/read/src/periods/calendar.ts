export const PERIODS = ["day", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

/** The key of the feeds that have no time. It sorts after every date. */
export const UNDATED = "undated";

export const DAY = 86_400_000;
/** Every zone's day starts on a quarter of an hour. */
const QUARTER_HOUR = 900_000;
/** An earlier time is a placeholder, as 0 is, or counts from some other start. A later one has no four-digit year. */
const [EARLIEST, LATEST] = [Date.UTC(1980, 0), Date.UTC(9999, 0)];

function dateFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "numeric", day: "numeric" });
}

export function isTimeZone(name: unknown): boolean {
  try {
    return typeof name === "string" && Boolean(dateFormat(name));
  } catch {
    return false;
  }
}

/** A week belongs to the year of its Thursday, so 30 December 2024 is in 2025-W01. */
function isoWeek(date: Date): string {
  const thursday = new Date(date.getTime() + (3 - ((date.getUTCDay() + 6) % 7)) * DAY);
  const year = thursday.getUTCFullYear();
  const week = 1 + Math.floor((thursday.getTime() - Date.UTC(year, 0)) / (7 * DAY));
  return `${year}-W${String(week).padStart(2, "0")}`;
}

/** Names the period of a time in milliseconds: 2025-01-31, 2025-W05 or 2025-01. */
export function calendar(every: Period, timeZone: string): (time: number) => string {
  const format = timeZone === "UTC" ? undefined : dateFormat(timeZone);
  const step = format ? QUARTER_HOUR : DAY;
  const names = new Map<number, string>();
  const nameOf = (time: number): string => {
    const [month, day, year] = format?.format(time).split("/").map(Number) ?? [];
    const date = new Date(format ? Date.UTC(year, month - 1, day) : time);
    return every === "week" ? isoWeek(date) : date.toISOString().slice(0, every === "day" ? 10 : 7);
  };
  return (time) => {
    if (!(time >= EARLIEST && time < LATEST)) return UNDATED;
    const steps = Math.floor(time / step);
    if (!names.has(steps)) names.set(steps, nameOf(steps * step));
    return names.get(steps) as string;
  };
}
