import { literal } from "../duckdb/quote";
import { timeRule } from "./time-rule";
import type { RuleMaker } from "./value-rules";

/** Three parts of a date, and what parts them from a time of day. DuckDB reads the same pattern. */
export const DATE = /^\s*(\d{1,4}|[A-Za-z]{3,9})[-/. ]+(\d{1,2}|[A-Za-z]{3,9})[-/., ]+(\d{1,4})(?:[T, ]+|$)/;
const CLOCKS = [" %H:%M", " %H:%M:%S", "", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S.%f"];

/** Spreadsheets count days from 1900, but as many seconds would be a duration. */
const DAY_NUMBER = /^\s*[3-5]\d{4}([.,]\d+)?\s*$/;
const AS_DATES =
  "a time. If this is a spreadsheet's day number, format the column as dates and save it again";

/** `%Y` would take 26 for the year 26. */
export const ifDated = (time: string, value: string): string =>
  `CASE WHEN year(${time}) >= 1000 THEN ${value} END`;

/** `timeRule`, after any local way of writing dates that the column has. */
export const localTimeRule: RuleMaker = (table, column, settings) => {
  const usual = timeRule(table, column, settings);
  if (!column.dates)
    return { ...usual, expected: (value) => (DAY_NUMBER.test(value ?? "") ? AS_DATES : `${usual.expected}`) };
  const { format, advice } = column.dates;
  if (format === undefined) return { ...usual, expected: advice };
  const formats = CLOCKS.map((clock) => `'${format}${clock}'`).join(", ");
  return {
    parse: (raw) =>
      `try_strptime(trim(regexp_replace(${raw}, ${literal(DATE.source)}, '\\1 \\2 \\3 ')), [${formats}])`,
    check: (time, raw) =>
      `coalesce(${ifDated(time, `epoch_ms(${time})::DOUBLE`)}, ${usual.check?.(`(${usual.parse(raw)})`, raw)})`,
    expected: advice,
  };
};
