import { FileError } from "@feedaudit/contract";
import { columnNamed, missingColumn, quoted, recognise } from "../columns/find-column";
import type { Chunk } from "../duckdb/chunk";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { eventOf, isEvent } from "../query/events";
import { combinedKey } from "../query/id-rules";
import { RECORD, readRecordHash } from "../query/record-hash";
import type { Plan } from "../query/select-impressions";
import { Selection } from "../query/selection";
import { clickRule, rankRule, rewardRule } from "../query/value-rules";
import { prepareWhereParts } from "../query/where";
import { type ClickJoin, clickRankKeys, type RankMatch, rankKeys, requireFeed } from "./clicks";
import { cannotJoin, counterparts, joinKeys, scanKeyed, sharedItemParts } from "./join";
import { Lookup } from "./lookup";

const RENAME = { fix: "Rename or remove all but one" };
const EVENTS_SHOWN = 12;

/** Which rows are to be joined to the impressions that they followed. */
export interface Wanted {
  role: "click" | "reward";
  events: readonly string[];
  /** Whether an option named the events, which a table must then tell apart. */
  isNamed: boolean;
  /** The column to add up. Without one, rows are counted. */
  amount?: string;
}

/** A table's columns for its part in the join. */
interface Keyed {
  table: Table;
  feed: Column[];
  item: Column[];
  rank?: Column;
  event?: Column;
  click?: Column;
}

function findColumns(table: Table, { mappings, readingOrder }: Plan, { isNamed }: Wanted): Keyed {
  const own = mappings.find((mapping) => mapping.table === table);
  if (own) return { table, feed: own.feed, item: own.item, rank: own.values.rank, event: own.events?.column };
  const [log] = mappings;
  const feed = counterparts(table, log.feed, "feed").filter((part) => part !== undefined);
  if (feed.length === 0 || feed.length < log.feed.length) throw cannotJoin(table, "feed id", log.feed);
  const name = log.values.rank?.name;
  const rank = readingOrder
    ? readingOrder.rankIn(table, feed)
    : log.values.rank && ((name && columnNamed(table, name)) || recognise(table, "rank", RENAME));
  const click = isNamed ? undefined : recognise(table, "click", RENAME);
  const event = click ? undefined : recognise(table, "event", RENAME);
  if (isNamed && !event) throw missingColumn(table, "column of events", 'Call that column "event"');
  return {
    table,
    feed,
    item: sharedItemParts(table, log).own.filter((part) => part !== event),
    rank,
    event,
    click,
  };
}

async function noSuchEvent(
  database: Database,
  { table, event }: Keyed,
  { role, events, isNamed }: Wanted,
): Promise<FileError> {
  const found = await database.rows<{ event: string }>(
    `SELECT ${eventOf(event as Column)} AS event FROM ${table.from} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ${EVENTS_SHOWN}`,
  );
  const words = (isNamed ? events : events.slice(0, 1)).map(quoted).join(" or ");
  const [column, fix] =
    role === "click"
      ? ["click column", "Choose one with `clickEvent`, or name the column of clicks with `click`"]
      : [`column ${words}`, "Check `reward`"];
  return new FileError(
    `${table.files[0].path} has no ${column}, and no row whose ${quoted(event?.name ?? "")} is ${words}. ` +
      `Its events are ${found.map((row) => quoted(row.event ?? "")).join(", ")}. ${fix}.`,
  );
}

/**
 * Clicks or rewards as rows of `tables`, which for an event log are the log's own. They are matched on feed and item,
 * and on rank where they have no item or `onRank` asks for both.
 */
export async function joinEventRows(
  database: Database,
  plan: Plan,
  { tables, wanted, match }: { tables: readonly Table[]; wanted: Wanted; match: RankMatch },
): Promise<ClickJoin> {
  const [log] = plan.mappings;
  requireFeed(log);
  const [lookup, seen] = [new Lookup(tables[0].files[0].path), new Lookup(tables[0].files[0].path)];
  const keyed = tables.map((table) => findColumns(table, plan, wanted));
  const hasItem = keyed[0].item.length > 0;
  const onRank = match.onRank || !hasItem;
  const topRanks: ClickJoin["topRanks"] = [0, 0];
  const leftOut = { where: 0, copies: 0 };
  let couldUseRank = !onRank && keyed.every(({ rank }) => rank);
  let hasOddRanks = false;
  database.define("count_left_out", (chunk) => {
    leftOut.where += database.engine.data_chunk_get_size(chunk);
  });

  function take(chunk: Chunk, words: Int32Array): void {
    const codes = chunk.has("click") ? chunk.numbers("click", Uint8Array) : undefined;
    const amounts = chunk.has("amount") ? chunk.numbers("amount", Float64Array) : undefined;
    const records = amounts && chunk.words(RECORD);
    const ranks = onRank ? chunk.numbers("rank", Int32Array) : undefined;
    if (chunk.has("unranked") && chunk.numbers("unranked", Uint8Array).includes(1)) couldUseRank = false;
    hasOddRanks ||= chunk.has("isOdd") && chunk.numbers("isOdd", Uint8Array).includes(1);
    for (let row = 0; row < chunk.size; row++) {
      // The codes for none, one and several clicks are 0, 1 and 2.
      const value = amounts ? amounts[row] : codes ? codes[row] % 3 : 1;
      if (!value) continue;
      if (records && seen.has(records[2 * row], records[2 * row + 1])) {
        leftOut.copies++;
        continue;
      }
      if (records) seen.update(records[2 * row], records[2 * row + 1], () => 1);
      if (ranks && ranks[row] < 2) (topRanks as number[])[ranks[row]]++;
      lookup.update(words[2 * row], words[2 * row + 1], (held = 0) => held + value);
    }
  }

  for (const { table, feed, item, rank, event, click } of keyed) {
    if (item.length !== keyed[0].item.length || (onRank && !rank))
      throw cannotJoin(table, "item or rank", log.item);
    const amount = wanted.amount === undefined ? undefined : columnNamed(table, wanted.amount);
    if (wanted.amount !== undefined && !amount) continue;
    const selection = new Selection(table);
    selection.skipEmptyRows();
    const rankParts = plan.readingOrder?.names.flatMap((name) => columnNamed(table, name) ?? []) ?? [];
    for (const { field } of rankParts) selection.fields.add(field);
    if (event) selection.skip(`NOT ${isEvent(event, wanted.events)}`, { fields: [event.field] });
    if (plan.options.where !== undefined) {
      // A click's rank may count from elsewhere, so the rank of its impression decides.
      const ignored = [...rankParts, ...(rank ? [rank] : [])];
      const parts = await prepareWhereParts(database, table, plan.options.where, ignored);
      selection.keepUnlessFailing(parts, "count_left_out(file_index)");
    }
    if (click) selection.output("click", selection.read(click, clickRule(table, click)));
    if (amount) {
      selection.output("amount", selection.read(amount, rewardRule(table, amount)));
      selection.output(RECORD, readRecordHash(selection));
    }
    if (rank && couldUseRank) {
      const { parse, check } = rankRule(table, rank);
      selection.output(
        "unranked",
        selection.read(rank, { parse: (raw) => `TRY_CAST(${raw} AS DOUBLE) IS NULL`, expected: "" }),
      );
      selection.output(
        "isOdd",
        selection.read(rank, {
          parse,
          check: (number, raw) => `${check?.(number, raw)} IS NULL`,
          expected: "",
        }),
      );
    }
    const keys = [
      ...joinKeys(selection, [...feed, ...item]),
      ...clickRankKeys(selection, onRank ? rank : undefined, match.shift),
    ];
    await scanKeyed(database, selection, keys, take);
  }
  const withEvents = keyed.findLast(({ event }) => event);
  if (withEvents && lookup.held().length === 0) {
    if (leftOut.where === 0) throw await noSuchEvent(database, withEvents, wanted);
    throw new FileError(
      `\`where\` keeps no ${wanted.role} of ${lookup.path}. It applies to the rows of every event, so check the condition.`,
    );
  }
  const { ofLog } = sharedItemParts(tables[0], log);
  return {
    lookup,
    keyOf: (selection, mapping) =>
      combinedKey([
        ...joinKeys(selection, [...mapping.feed, ...(hasItem ? ofLog(mapping) : [])]),
        ...rankKeys(selection, onRank ? mapping.values.rank : undefined),
      ]),
    columns: log.events ? [wanted.amount ?? log.events.column.name] : [],
    topRanks: onRank ? topRanks : undefined,
    couldUseRank,
    hasOddRanks,
    isSummed: wanted.amount !== undefined,
    leftOut,
  };
}
