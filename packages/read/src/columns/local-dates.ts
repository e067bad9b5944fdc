import { type Database, QueryFailure } from "../duckdb/database";
import { literal } from "../duckdb/quote";
import { sampleColumn } from "../files/sample-column";
import type { Column, Table } from "../files/table";
import { DATE, ifDated } from "../query/local-time-rule";
import { FILTER } from "../query/value-rules";

const ISO = /^\s*\d{4}-\d\d-\d\d([T ]\d\d:\d\d[^aApP]*)?$/;

/** The orders of those parts, for `strptime`. A date with dots starts with its day, or with all of its year. */
const WITH_DOTS = [
  "%d %m %Y",
  "%Y %m %d",
  "%d %m %y",
  "%d %b %Y",
  "%d %B %Y",
  "%d %b %y",
  "%b %d %Y",
  "%B %d %Y",
];
const ORDERS = [...WITH_DOTS, "%m %d %Y", "%m %d %y", "%y %m %d"];

const PARTS: Record<string, string> = { d: "day", y: "year", Y: "year" };
const inWords = (order: string): string =>
  order.replace(/%(.)/g, (_, part) => PARTS[part] ?? "month").replaceAll(" ", "-");

/** A column of times in one of a log's tables. */
interface Times {
  table: Table;
  column: Column;
}

/** The order that reads the most dates of the whole log, unless another reads as many in another way. */
async function findOrder(database: Database, logs: readonly Times[]): Promise<Column["dates"]> {
  const texts = logs.map(({ table, column }) => `SELECT ${column.sql} AS text FROM ${table.from}`);
  const readings = ORDERS.map((order) => {
    const time = `try_strptime(array_to_string(parts, ' '), '${order}')`;
    return ifDated(time, `${time}::VARCHAR`);
  });
  const days = await database.rows<{ day: string; readings: (string | null)[] }>(
    `SELECT day, [${readings.join(", ")}] AS readings FROM (
       SELECT day, regexp_extract_all(day, '[0-9]+|[A-Za-z]{3,}') AS parts FROM (
         SELECT DISTINCT regexp_extract(text, ${literal(DATE.source)}) AS day FROM (${texts.join(" UNION ALL ")})
         WHERE NOT regexp_matches(text, ${literal(ISO.source)})))
     WHERE day <> '' ORDER BY day LIMIT 100000`,
  );
  const orders = days.every(({ day }) => day.includes(".")) ? WITH_DOTS : ORDERS;
  const counts = orders.map((_, at) => days.filter(({ readings }) => readings[at]).length);
  const most = Math.max(...counts);
  const [best, ...rivals] = [...orders.keys()].filter((at) => counts[at] === most);
  if (most === 0) return undefined;
  const rival = rivals.find((at) => days.some(({ readings }) => readings[at] !== readings[best]));
  if (rival === undefined)
    return {
      format: orders[best],
      advice: `a time in ${inWords(orders[best])} order, as the column's others are, with no zone. ${FILTER}`,
    };
  return {
    advice: `a time whose date can be read in one way. This column's may be ${inWords(orders[best])} or ${inWords(orders[rival])}: write them as 2025-01-31, or read them with a file that has a day past the 12th and four-digit years`,
  };
}

/** Where a log writes dates such as 31/01/2026, gives its columns of times their `dates`. */
export async function withLocalDates(database: Database, logs: readonly Times[]): Promise<Column[]> {
  const texts = logs.filter(({ column }) => column.kind === "text" && !column.isList);
  let dates: Column["dates"];
  try {
    let isLocal = false;
    for (const { table, column } of texts) {
      isLocal ||= (await sampleColumn(database, table, column)).some(
        (text) => DATE.test(text) && !ISO.test(text),
      );
    }
    if (isLocal) {
      for (const { table, column } of texts) await table.load?.(new Set([column.field]));
      dates = await findOrder(database, texts);
    }
  } catch (error) {
    // The read meets the same fault, and says where it is.
    if (!(error instanceof QueryFailure)) throw error;
  }
  return logs.map((log) => (dates && texts.includes(log) ? { ...log.column, dates } : log.column));
}
