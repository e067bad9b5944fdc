import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { EVENT_WORDS, eventOf, eventWords, isEvent } from "../query/events";
import { numberFrom } from "../query/value-rules";
import type { ReadOptions } from "../read-options";
import type { Needs } from "../source";
import { recogniseDataset } from "./datasets";
import { bestNamed, columnNamed, missingColumn, quoted, recognise } from "./find-column";
import { tierOf } from "./usual-names";

/** How to read a table in which impressions and what followed them are rows of their own. */
export interface Events {
  column: Column;
  impressions: string[];
  clicks: string[];
  /** The events that give the reward: 1 for each impression that had one, or the sum of the column `amount`. */
  reward?: { events: string[]; amount?: string };
}

/** The columns that may say what each row is, best first. Where nothing else names an item, `action` does. */
function candidatesIn(table: Table, options: ReadOptions): Column[] {
  const { dataset } = recogniseDataset(table);
  if (dataset?.event) return table.columns.filter(({ name }) => name === dataset.event);
  const has = (meaning: "click" | "clickedItem"): boolean => bestNamed(table.columns, meaning).length > 0;
  if (options.clickEvent === undefined && (dataset || has("click") || has("clickedItem"))) return [];
  const items = options.item ?? bestNamed(table.columns, "item").map(({ name }) => name);
  return table.columns
    .filter(({ name, isList }) => !isList && Number.isFinite(tierOf(name, "event")) && !items.includes(name))
    .sort((left, right) => tierOf(left.name, "event") - tierOf(right.name, "event"));
}

async function firstThatSays(
  database: Database,
  table: Table,
  columns: Column[],
  words: string[],
): Promise<Column | undefined> {
  for (const column of columns) {
    await table.load?.(new Set([column.field]));
    const rows = await database.rows(
      `SELECT 1 AS one FROM ${table.from} WHERE ${isEvent(column, words)} LIMIT 1`,
    );
    if (rows.length > 0) return column;
  }
  return undefined;
}

/** The reward as an event, or as a column that only one kind of event fills. Impressions that hold their own need none. */
async function rewardEvents(
  database: Database,
  logs: { table: Table; events: Events }[],
  named: string | undefined,
): Promise<Events["reward"]> {
  const filled = new Set<string>();
  let amount: Column | undefined;
  for (const { table, events } of logs) {
    const column = named === undefined ? recognise(table, "reward") : columnNamed(table, named);
    if (!column || column.isList) continue;
    amount = column;
    await table.load?.(new Set([column.field, events.column.field]));
    const rows = await database.rows<{ event: string }>(
      `SELECT DISTINCT ${eventOf(events.column)} AS event FROM ${table.from} WHERE ${numberFrom(table, column, column.sql, true)} <> 0`,
    );
    for (const { event } of rows) filled.add(event);
  }
  const [{ table, events }] = logs;
  if (!amount)
    return named === undefined || columnNamed(table, named) ? undefined : { events: eventWords(named) };
  const others = [...filled].filter((event) => !events.impressions.includes(event)).sort();
  if (others.length === 0 || others.length < filled.size) return undefined;
  if (others.length === 1) return { events: others, amount: amount.name };
  throw new FileError(
    `${table.files[0].path}: ${quoted(amount.name)} is filled on several kinds of event (${others.map((event) => quoted(event ?? "")).join(", ")}), ` +
      "so their sum may count one reward twice. Keep it on one kind, or name an event as the reward.",
  );
}

/**
 * How each table is read as events, if the log is one of events: it has no clicks of its own, and some row says that
 * it is an impression. That holds whichever roles a pass reads, so that every pass has the same rows.
 */
export async function mapEvents(
  database: Database,
  tables: readonly Table[],
  options: ReadOptions,
  needs: Needs,
): Promise<(Events | undefined)[]> {
  if (options.click ?? options.clickedItem ?? options.clickedRank ?? options.clickLog) return [];
  const clicks = options.clickEvent === undefined ? EVENT_WORDS.click : eventWords(options.clickEvent);
  const taken = [...clicks, ...eventWords(options.reward ?? "")];
  const usual = recogniseDataset(tables[0]).dataset?.event ? ["impression"] : EVENT_WORDS.impression;
  const impressions = usual.filter((word) => !taken.includes(word));
  const candidates = tables.map((table) => candidatesIn(table, options));
  const proven: (Column | undefined)[] = [];
  for (const [at, table] of tables.entries())
    proven.push(await firstThatSays(database, table, candidates[at], impressions));
  if (options.clickEvent !== undefined && !candidates.some((columns) => columns.length > 0))
    throw missingColumn(
      tables[0],
      "column of events for `clickEvent`",
      'Call that column "event", or leave `clickEvent` out',
    );
  if (!proven.some(Boolean) && needs.click !== "required") return [];

  const found = candidates.map(
    ([best], at): Events | undefined => best && { column: proven[at] ?? best, impressions, clicks },
  );
  const logs = found.flatMap((events, at) => (events ? { table: tables[at], events } : []));
  const mayBeReward = logs.length > 0 && (needs.reward ?? options.reward);
  const reward = mayBeReward ? await rewardEvents(database, logs, options.reward) : undefined;
  return found.map((events) => events && { ...events, reward });
}
