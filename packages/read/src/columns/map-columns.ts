import type { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import type { PassOptions, ReadOptions } from "../read-options";
import type { Needs } from "../source";
import { type Dataset, recogniseDataset } from "./datasets";
import {
  asOption,
  bestNamed,
  columnNamed,
  missingColumn,
  nounOf,
  recognise,
  requireColumn,
} from "./find-column";
import type { Events } from "./map-events";
import { mapLists } from "./map-lists";
import { mapTotals } from "./map-totals";
import type { Mapping } from "./mapping";
import { rankParts } from "./reading-order";
import { columnOption, ROLES, type Role, VALUE_ROLES, type ValueRole } from "./roles";
import { plainName } from "./usual-names";

function lacking(table: Table, role: Role): FileError {
  const { whyNeeded, otherWays } = ROLES[role];
  const why = whyNeeded ? `${whyNeeded}, so export that if it is missing. ` : "";
  const fix = `${why}Name it with ${asOption(role)}${otherWays ? `, or ${otherWays}` : ""}`;
  return missingColumn(table, `column with a usual name for the ${nounOf(role)}`, fix);
}

/** Every column name that the options mention. */
export function namedColumns(options: ReadOptions): string[] {
  const single = [
    ...VALUE_ROLES.map((role) => columnOption(options, role)),
    options.by,
    options.clickedItem,
    options.clickedRank,
  ];
  const parts = options.rank?.split(",") ?? [];
  return [
    ...(options.feed ?? []),
    ...(options.item ?? []),
    ...parts,
    ...(options.alsoRead ?? []).map(({ column }) => column),
    ...single.filter((name) => name !== undefined),
  ];
}

/** The columns that may be guessed for an incidental role: those that are not already a value, or a whole key. */
export function freeColumns(table: Table, options: ReadOptions): Column[] {
  const keys = [options.feed, options.item].flatMap((key) => (key?.length === 1 ? key : []));
  const numbers = (options.alsoRead ?? []).flatMap(({ as, column }) => (as === "label" ? [] : column));
  const taken = [
    ...keys,
    ...numbers,
    ...VALUE_ROLES.flatMap((role) => columnOption(options, role) ?? []),
  ].map(plainName);
  return table.columns.filter((column) => !taken.includes(plainName(column.name)));
}

function withDefaults(given: ReadOptions, { options }: Dataset): ReadOptions {
  const hasOwnClicks =
    (given.click ?? given.clickedItem ?? given.clickedRank ?? given.clickLog) !== undefined;
  return {
    ...given,
    feed: given.feed ?? options.feed,
    item: given.item ?? options.item,
    rank: given.rank ?? options.rank,
    ...(!hasOwnClicks && { click: options.click, clickedItem: options.clickedItem }),
  };
}

/** A column that an option names plays another role too only when no other column can. */
function recogniseRole(
  table: Table,
  role: Role,
  options: ReadOptions,
  columns = table.columns,
): Column | undefined {
  const taken = namedColumns(options).map(plainName);
  const free = columns.filter((column) => !taken.includes(plainName(column.name)));
  return recognise(table, role, { columns: free }) ?? recognise(table, role, { columns });
}

function keyColumns(table: Table, role: "feed" | "item", options: ReadOptions): Column[] {
  const names = options[role];
  if (names) {
    const whole = table.columns.find((column) => names.length > 1 && column.name === names.join(","));
    return whole ? [whole] : names.map((name) => requireColumn(table, name, role));
  }
  const columns = table.columns.filter((column) => {
    // `impressions` is a list of items or a count, and never a feed's id.
    if (plainName(column.name) === "impressions")
      return role === "item" && (column.isList || column.kind === "text");
    return role === "item" || !column.isList;
  });
  const column = recogniseRole(table, role, options, columns);
  return column ? [column] : [];
}

function itemsIfClear(table: Table, options: ReadOptions): Column[] {
  return options.item || bestNamed(table.columns, "item").length === 1
    ? keyColumns(table, "item", options)
    : [];
}

/** Finds the roles that have a column of their own, and returns those that are joined to each row instead. */
function mapValues(mapping: Mapping, options: ReadOptions, needs: Needs): ValueRole[] {
  const { table, values, events } = mapping;
  const isElsewhere = (role: ValueRole): boolean =>
    (role === "click" && events !== undefined) ||
    (role === "reward" && events?.reward !== undefined) ||
    (ROLES[role].joinedBy?.some((option) => options[option] !== undefined) ?? false);
  const joined = VALUE_ROLES.filter((role) => needs[role] && isElsewhere(role));
  for (const role of VALUE_ROLES.filter((each) => !isElsewhere(each))) {
    const name = columnOption(options, role);
    // A file of clicks may hold the reward as an event.
    if (role === "reward" && name && options.clickLog && !columnNamed(table, name)) {
      if (needs.reward) joined.push(role);
      continue;
    }
    const named =
      name === undefined ? [] : role === "rank" ? rankParts(table, name) : [requireColumn(table, name, role)];
    const columns = ROLES[role].mayBePerFeed ? freeColumns(table, options) : table.columns;
    const column = needs[role] && (named.at(-1) ?? recogniseRole(table, role, options, columns));
    if (column) values[role] = column;
    if (column && named.length > 1) mapping.rankParts = named;
  }
  for (const option of ["clickedItem", "clickedRank"] as const) {
    const name = options[option];
    const named = name === undefined ? undefined : requireColumn(table, name, option);
    if (!needs.click || values.click) continue;
    mapping[option] = joined.includes("click") ? named : recognise(table, option);
    if (mapping[option] && !joined.includes("click")) joined.push("click");
  }
  return joined;
}

function mapQuery(mapping: Mapping, mayJoinItem: boolean): void {
  const { table, feed, dataset } = mapping;
  const columns = table.columns.filter((column) => !column.isList && !feed.includes(column));
  mapping.query = recognise(table, "query", {
    columns: columns.filter(({ name }) => name === (dataset?.query ?? name)),
    fix: 'Name all the columns of the item, as in `item: ["query","url"]`',
  });
  mapping.queryJoinsItem = mayJoinItem && mapping.query !== undefined;
}

/** Finds the columns that `needs` asks for: by the options, then by a known dataset, then by usual names. */
export async function mapColumns(
  database: Database,
  opened: Table,
  given: ReadOptions & PassOptions,
  asked: Needs,
  events: Events | undefined,
): Promise<Mapping> {
  const { table, dataset } = recogniseDataset(opened);
  const options = dataset ? withDefaults(given, dataset) : given;
  const mapping: Mapping = {
    table,
    dataset,
    events,
    feed: [],
    item: [],
    values: {},
    joined: [],
    queryJoinsItem: false,
    rowIsFeed: false,
  };
  // A name that the file lacks is a mistake even where this read has no use for the column.
  for (const role of ["feed", "item"] as const) if (given[role]) keyColumns(table, role, given);
  const isByRank = asked.click && options.clickedRank !== undefined;
  const needs: Needs = isByRank ? { ...asked, rank: "required" } : asked;
  const joined = mapValues(mapping, options, needs);
  mapping.joined = joined;
  if (needs.feed || joined.some((role) => role !== "viewpoint"))
    mapping.feed = keyColumns(table, "feed", options);
  if (needs.item || joined.length > 0) mapping.item = keyColumns(table, "item", options);
  if (mapping.item.length === 0 && (needs.item === "required" || joined.length > 0))
    throw lacking(table, "item");
  const mayJoinItem =
    needs.item !== undefined &&
    mapping.item.length > 0 &&
    given.item === undefined &&
    given.queryInItem !== false;
  const hasClearQuery = given.queryTexts && bestNamed(table.columns, "query").length === 1;
  if (mayJoinItem || hasClearQuery || joined.some((role) => ROLES[role].joinedBy?.includes("targetLog")))
    mapQuery(mapping, mayJoinItem);
  if (options.by !== undefined) mapping.by = requireColumn(table, options.by, "by");
  mapping.also = options.alsoRead?.map((entry) => ({
    ...entry,
    found: requireColumn(table, entry.column, entry.option),
  }));
  // Only the items show that a row lists a feed, whose order is the rank.
  const shape =
    mapping.item.length === 0 && needs.rank && !mapping.values.rank ? itemsIfClear(table, options) : [];
  await mapLists(database, mapping, options, needs, shape);

  const { list, feed, values } = mapping;
  if (needs.feed === "required" && feed.length === 0 && !list) throw lacking(table, "feed");
  const lacked = VALUE_ROLES.find(
    (role) => needs[role] === "required" && !values[role] && !joined.includes(role),
  );
  if (lacked) throw lacking(table, lacked);
  if (mapping.clickedRank && !values.rank) throw lacking(table, "rank");
  if ((values.click ?? values.reward) && feed.length === 0 && !list)
    await mapTotals(database, mapping, options);
  return mapping;
}
