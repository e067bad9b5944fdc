import { MAX_RANK } from "@feedaudit/contract";
import { BLANK_WORDS, MAX_CLICKS, MAX_DISPLAYED, shownWhen } from "@feedaudit/digest/internal";
import { literal } from "../duckdb/quote";
import type { Column, IdMark, Table } from "../files/table";

/** How a column's values become what a role needs. Both steps are SQL, and give null for a bad value. */
export interface Rule {
  /** `marks` are all that the column may hold, where that is known. */
  parse(raw: string, marks?: readonly IdMark[]): string;
  check?(parsed: string, raw: string): string;
  /** Completes "expected …", and says how to fix a value that is not. */
  expected: string | ((value: string | null) => string);
}

/** What the `click` and `displayed` rules give besides 0 and 1. */
export const SEVERAL = 2;
export const BLANK = 3;

/** What a rule may depend on besides its column. */
interface Settings {
  /** Whether an option named the column. */
  isNamed?: boolean;
  minDisplayed?: number;
  timeFormat?: string;
}

/** Makes a role's rule for one column. */
export type RuleMaker = (table: Table, column: Column, settings?: Settings) => Rule;

/** What exports write for a missing number. DuckDB reads the same pattern. */
export const BLANK_TEXT = new RegExp(`^\\s*(${BLANK_WORDS.join("|").replaceAll("\\", "\\\\")})\\s*$`, "i");
export const FILTER = "Correct the row, or leave it out with `where`";

/** SQL for whether a value is missing, in any of the ways that exports say so. */
export function isBlank({ kind }: Column, raw: string): string {
  if (kind === "float") return `(${raw} IS NULL OR isnan(${raw}))`;
  if (kind !== "text") return `${raw} IS NULL`;
  // DuckDB would turn a list of words into a join, and work it out for every row.
  return `(${raw} IS NULL OR regexp_matches(${raw}, ${literal(BLANK_TEXT.source)}, 'i'))`;
}

/** A number, from text with a decimal point or comma. `1,250` is one only where commas cannot be thousands. */
export function numberFrom(table: Table, { kind }: Column, raw: string, words = false): string {
  if (kind === "integer") return raw;
  if (kind === "float") return `CASE WHEN isfinite(${raw}) THEN ${raw}::DOUBLE END`;
  if (kind === "boolean") return words ? `${raw}::TINYINT` : "NULL::TINYINT";
  const text = `${raw}::VARCHAR`;
  const mayBeThousands =
    table.text?.delimiter === ";" ? "false" : `regexp_matches(${text}, '^\\s*-?[1-9]\\d{0,2},\\d{3}\\s*$')`;
  const readings = [
    `TRY_CAST(${text} AS DOUBLE)`,
    // This cast knows the same words as the warehouse query, and is much faster than a list of them.
    ...(words ? [`TRY_CAST(trim(${text}) AS BOOLEAN)::TINYINT`] : []),
    `CASE WHEN NOT ${mayBeThousands} THEN TRY_CAST(replace(${text}, ',', '.') AS DOUBLE) END`,
  ];
  const number = `coalesce(${readings.join(", ")})`;
  // Nearly every flag is 0, and comparing is much faster than parsing.
  return words ? `CASE WHEN ${text} = '0' THEN 0::DOUBLE ELSE ${number} END` : number;
}

function isWhole({ kind }: Column, number: string): string {
  return kind === "integer" || kind === "boolean" ? "true" : `${number} = trunc(${number})`;
}

function numeric(
  expected: string,
  check: (number: string, column: Column, blank: string) => string,
  { words = false } = {},
): RuleMaker {
  return (table, column) => ({
    parse: (raw) => numberFrom(table, column, raw, words),
    check: (number, raw) => `CASE ${check(number, column, isBlank(column, raw))} END`,
    expected,
  });
}

const isRank = (number: string, column: Column): string =>
  `${number} BETWEEN 0 AND ${MAX_RANK} AND ${isWhole(column, number)}`;

export const finiteRule = numeric(
  `a number. ${FILTER}`,
  (number) => `WHEN isfinite(${number}::DOUBLE) THEN ${number}::DOUBLE`,
);

export const probabilityRule = numeric(
  `a probability from 0 to 1. ${FILTER}`,
  (number) => `WHEN ${number} BETWEEN 0 AND 1 THEN ${number}::DOUBLE`,
);

export const rankRule = numeric(
  `a rank: a whole number from 0 or 1 up to 65,535. ${FILTER}`,
  (number, column) => `WHEN ${isRank(number, column)} THEN ${number}::USMALLINT`,
);

export const targetRankRule = numeric(
  `a rank up to 65,535, or nothing for an item that would not be shown. ${FILTER}`,
  (number, column, blank) =>
    `WHEN ${isRank(number, column)} THEN ${number}::DOUBLE WHEN ${blank} THEN 'nan'::DOUBLE`,
);

export const clickRule = numeric(
  `a click: 0 or 1, true or false, yes or no, or a whole count. ${FILTER}`,
  (number, column, blank) =>
    `WHEN ${number} = 0 THEN 0::UTINYINT WHEN ${number} = 1 THEN 1::UTINYINT
     WHEN ${number} BETWEEN 2 AND ${MAX_CLICKS} AND ${isWhole(column, number)} THEN ${SEVERAL}::UTINYINT
     WHEN ${blank} THEN ${BLANK}::UTINYINT`,
  { words: true },
);

export const rewardRule = numeric(
  `a number. ${FILTER}`,
  (number, _, blank) =>
    `WHEN isfinite(${number}::DOUBLE) THEN ${number}::DOUBLE WHEN ${blank} THEN 'nan'::DOUBLE`,
  { words: true },
);

export const countRule = numeric(
  `a whole count. ${FILTER}`,
  (number, column) =>
    `WHEN ${number} BETWEEN 0 AND 1e12 AND ${isWhole(column, number)} THEN ${number}::DOUBLE`,
  { words: true },
);

/** Shown means at least `minDisplayed`, or above zero without it. */
export const displayedRule: RuleMaker = (table, column, { minDisplayed } = {}) =>
  numeric(
    `a time on screen or a flag, from 0 up. ${FILTER}`,
    (number, _, blank) =>
      `WHEN ${number}::DOUBLE BETWEEN 0 AND ${MAX_DISPLAYED} THEN (${number} ${shownWhen(minDisplayed)})::UTINYINT
       WHEN ${blank} THEN ${BLANK}::UTINYINT`,
    { words: true },
  )(table, column);
