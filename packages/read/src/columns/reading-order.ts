import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { textRule } from "../query/id-rules";
import { numberFrom, rankRule } from "../query/value-rules";
import { columnNamed, quoted, requireColumn } from "./find-column";
import type { Mapping } from "./mapping";

/** A rank made of several columns, such as a page and a position that starts again on each. */
export interface ReadingOrder {
  names: string[];
  /** The rank in a table that has those columns, and these for the feed. */
  rankIn(table: Table, feed: readonly Column[]): Column | undefined;
  /** How many feeds have shorter pages or rows than the log's longest. */
  narrowFeeds: number;
}

type Expression = (table: Table, feed: readonly Column[]) => string;

let narrowTables = 0;

/** The columns that `rank` names, outermost first. */
export function rankParts(table: Table, name: string): Column[] {
  const isWhole = !name.includes(",") || table.columns.some((column) => column.name === name);
  const parts = (isWhole ? [name] : name.split(",")).map((part) => requireColumn(table, part.trim(), "rank"));
  const list = parts.find(({ isList }) => isList);
  if (isWhole || !list) return parts;
  throw new FileError(
    `${table.files[0].path}: ${quoted(list.name)} holds lists, and a rank of several columns needs a row for each impression.`,
  );
}

function wholeNumber(name: string): Expression {
  return (table) => {
    const column = columnNamed(table, name) as Column;
    return `(${rankRule(table, column).check?.(`(${numberFrom(table, column, column.sql)})`, column.sql)})::INTEGER`;
  };
}

const feedKey: Expression = (_, feed) =>
  feed.length > 0 ? `[${feed.map((column) => textRule(column).parse(column.sql)).join(", ")}]` : "NULL";

/** SQL for how many places come before each page, as a list, given a list of the pages' sizes. */
const offsetsOf = (sizes: string, count: number): string =>
  `list_transform(range(${count}), lambda page: coalesce(list_sum(${sizes}[1:page]), 0)::BIGINT)`;

/**
 * The place of `inner` when the pages that `outer` numbers are read in turn. A page is as long as it is anywhere in the
 * log, so a feed that skips or cuts one keeps its ranks. But a feed whose pages are all shorter has a layout of its own.
 */
async function inTurn(
  database: Database,
  mappings: readonly Mapping[],
  outer: Expression,
  inner: Expression,
): Promise<{ rank: Expression; narrowFeeds: number }> {
  const selects = mappings.map(
    ({ table, feed }) =>
      `SELECT ${feedKey(table, feed)} AS feed, ${outer(table, feed)} AS page, ${inner(table, feed)} AS place FROM ${table.from}`,
  );
  const places = `(SELECT * FROM (${selects.join(" UNION ALL ")}) WHERE page IS NOT NULL AND place IS NOT NULL)`;
  const pages = await database.rows<{ page: number; first: number; last: number }>(
    `SELECT page, min(place) AS "first", max(place) AS "last" FROM ${places} GROUP BY page ORDER BY page`,
  );
  const runsOn = pages.every(({ first }, at) => at === 0 || first > pages[at - 1].last);
  if (pages.length !== 1 && runsOn) return { rank: inner, narrowFeeds: 0 };

  const [firstPage, firstPlace] = [Math.min(pages[0].page, 1), Math.min(pages[0].first, 1)];
  const lasts = new Map(pages.map(({ page, last }) => [page, last]));
  const longest = pages.reduce((most, { last }) => Math.max(most, last), 0);
  const count = pages[pages.length - 1].page - firstPage + 1;
  const sizes = Array.from(
    { length: count },
    (_, at) => (lasts.get(at + firstPage) ?? longest) - firstPlace + 1,
  );
  const offsets = [0];
  for (const size of sizes) offsets.push(offsets[offsets.length - 1] + size);
  const usual = `[${offsets}]`;

  const narrow = `narrow_feeds_${narrowTables++}`;
  await database.run(
    `CREATE TABLE ${narrow} AS SELECT feed AS narrow_feed, ${offsetsOf(`list_transform([${sizes}], lambda each: least(each, size))`, count)} AS offsets
     FROM (SELECT feed, max(place) - ${firstPlace} + 1 AS size, max(page) - ${firstPage} AS pages_before FROM ${places}
       WHERE feed IS NOT NULL GROUP BY feed HAVING min(page) < max(page))
     WHERE size < list_max([${sizes}][1:pages_before])`,
  );
  const [{ narrowFeeds }] = await database.rows<{ narrowFeeds: number }>(
    `SELECT count(*) AS "narrowFeeds" FROM ${narrow}`,
  );
  const rank: Expression = (table, feed) => {
    const at = `${outer(table, feed)} - ${firstPage} + 1`;
    const own = `(SELECT offsets[${at}] FROM ${narrow} WHERE narrow_feed = ${feedKey(table, feed)})`;
    return `(coalesce(${narrowFeeds > 0 ? own : "NULL"}, ${usual}[${at}]) + ${inner(table, feed)})`;
  };
  return { rank, narrowFeeds };
}

/** Measures the pages and rows of a whole log, before any row is left out, and gives each mapping its one rank. */
export async function readingOrder(
  database: Database,
  mappings: readonly Mapping[],
): Promise<ReadingOrder | undefined> {
  const names = mappings[0].rankParts?.map(({ name }) => name);
  if (!names) return undefined;
  for (const { table, feed, rankParts = [] } of mappings)
    await table.load?.(new Set([...feed, ...rankParts].map(({ field }) => field)));
  let rank = wholeNumber(names[names.length - 1]);
  let narrowFeeds = 0;
  for (const name of names.slice(0, -1).reverse()) {
    const step = await inTurn(database, mappings, wholeNumber(name), rank);
    rank = step.rank;
    narrowFeeds = Math.max(narrowFeeds, step.narrowFeeds);
  }
  const rankIn: ReadingOrder["rankIn"] = (table, feed) =>
    names.every((name) => columnNamed(table, name))
      ? { name: names.join(","), sql: rank(table, feed), kind: "integer", isList: false, field: -1 }
      : undefined;
  for (const { table, feed, values } of mappings) values.rank = rankIn(table, feed);
  return { names, rankIn, narrowFeeds };
}
