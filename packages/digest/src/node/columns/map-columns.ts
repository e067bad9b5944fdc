import { FileError } from "../../errors";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import type { ReadOptions } from "../read-options";
import type { Needs, Role } from "../source";
import { type Dataset, recogniseDataset } from "./datasets";
import { columnNamed, flagOf, missingColumn, quoted, recognise, requireColumn } from "./find-column";
import { asList, holdsPrintedLists, placesIn } from "./text-lists";
import { plainName, tierOf } from "./usual-names";

/** The roles that one column fills with one value for each impression. */
export type ValueRole = Exclude<Role, "feed" | "item">;

/** Which columns of one table mean what. */
export interface Mapping {
  table: Table;
  dataset?: Dataset;
  feed: Column[];
  item: Column[];
  /** Joins the item key, or a target log. */
  query?: Column;
  queryJoinsItem: boolean;
  values: Partial<Record<ValueRole, Column>>;
  by?: Column;
  clickedItem?: Column;
  /** Tells impressions from clicks, where each is a row of its own. */
  event?: Column;
  /** Counts impressions, in what may be a table of totals and not a log. */
  impressionCount?: Column;
  /** Has an entry for each impression, where a row holds many. */
  list?: Column;
  /** Each row of lists is a feed, whatever its id. */
  rowIsFeed: boolean;
}

const VALUE_ROLES: ValueRole[] = [
  "rank",
  "click",
  "displayed",
  "viewpoint",
  "propensity",
  "targetPropensity",
  "reward",
  "score",
  "targetRank",
  "targetScore",
];

const OTHER_WAYS: Partial<Record<Role, string>> = {
  item: ", or a row's list of items with --item and --list-separator",
  rank: ", or, if each row holds a feed as text, pass --list-separator",
  click: ", or give clicks with --clicked-item or --click-log",
  viewpoint: ", or give a file of them with --labels",
};

function lacking(table: Table, role: Role): FileError {
  const flag = flagOf(role);
  const what = `column with a usual name for the ${flag.slice(2).replace("-", " ")}`;
  return missingColumn(table, what, `Name it with ${flag}${OTHER_WAYS[role] ?? ""}`);
}

/** Every column name that the options mention. */
export function namedColumns(options: ReadOptions): string[] {
  const single = [...VALUE_ROLES.map((role) => nameFor(options, role)), options.by, options.clickedItem];
  return [...(options.feed ?? []), ...(options.item ?? []), ...single.filter((name) => name !== undefined)];
}

function nameFor(options: ReadOptions, role: ValueRole): string | undefined {
  return role === "score" ? options.score?.column : options[role];
}

function keyColumns(
  table: Table,
  role: "feed" | "item",
  names: readonly string[] | undefined,
  free: Column[],
): Column[] {
  if (names) {
    const whole = table.columns.find((column) => column.name === names.join(","));
    return whole ? [whole] : names.map((name) => requireColumn(table, name, role));
  }
  // `impressions` may be a list of items or a count of rows, and is never a feed's id.
  const isPlural = (column: Column): boolean => plainName(column.name) === "impressions";
  const columns = free.filter((column) =>
    role === "feed"
      ? !column.isList && !isPlural(column)
      : !isPlural(column) || column.kind === "text" || column.isList,
  );
  const column = recognise(table, role, { columns });
  return column ? [column] : [];
}

/** Of the columns of an item key, the one that holds the item's own id. */
export function idPart(item: readonly Column[]): Column | undefined {
  return (
    item.find((part) => part.isList) ?? item.find((part) => tierOf(part.name, "item") < 2) ?? item.at(-1)
  );
}

/** Turns the text columns of a row that holds a whole feed into lists. */
async function splitLists(
  database: Database,
  mapping: Mapping,
  separator: string | undefined,
): Promise<void> {
  const { table, values } = mapping;
  const id = idPart(mapping.item);
  const first = id ?? values.rank ?? values.viewpoint ?? values.propensity;
  if (!first) return;
  // Ids may look like lists, so a rank that is not one settles it.
  const witnesses = [values.rank, first].filter((column) => column !== undefined);
  let isListed = first.isList || separator !== undefined;
  if (!isListed && witnesses.every((column) => column.kind === "text")) {
    isListed = true;
    for (const column of witnesses) isListed &&= await holdsPrintedLists(database, table, column);
  }
  if (isListed) {
    mapping.list = asList(first, separator);
    mapping.item = mapping.item.map((part) => (part === id ? asList(part, separator) : part));
    for (const [role, column] of Object.entries(values))
      values[role as ValueRole] = asList(column, separator);
    mapping.clickedItem &&= asList(mapping.clickedItem, separator);
  }
  const odd = [...mapping.item.filter((part) => part === id || part.isList), ...Object.values(values)].find(
    (column) => column.isList !== isListed,
  );
  if (!odd) return;
  const hint =
    odd === values.click && isListed ? " If it holds the clicked item's id, pass it as --clicked-item." : "";
  throw new FileError(
    `${table.files[0].path}: ${quoted(odd.name)} holds ${odd.isList ? "a list" : "one value"} a row, ` +
      `where each row ${isListed ? "lists a whole feed" : "is one impression"}. Name a column that matches.${hint}`,
  );
}

/** Finds the columns that `needs` asks for: by the options, then by a known dataset, then by usual names. */
export async function mapColumns(
  database: Database,
  opened: Table,
  given: ReadOptions,
  needs: Needs,
): Promise<Mapping> {
  const { table, dataset } = recogniseDataset(opened);
  const hasOwnClicks = (given.click ?? given.clickedItem ?? given.clickLog) !== undefined;
  const options: ReadOptions = {
    ...given,
    feed: given.feed ?? dataset?.options.feed,
    item: given.item ?? dataset?.options.item,
    click: hasOwnClicks ? given.click : dataset?.options.click,
    clickedItem: hasOwnClicks ? given.clickedItem : dataset?.options.clickedItem,
  };
  const taken = namedColumns({ ...options, by: undefined }).map(plainName);
  const free = table.columns.filter((column) => !taken.includes(plainName(column.name)));
  const elsewhere = {
    click: options.clickLog ?? options.clickedItem,
    viewpoint: options.labels,
    targetRank: options.targetLog,
  } as Partial<Record<ValueRole, string>>;

  const mapping: Mapping = {
    table,
    dataset,
    feed: [],
    item: [],
    values: {},
    queryJoinsItem: false,
    rowIsFeed: false,
  };
  for (const role of VALUE_ROLES.filter((each) => needs[each] && elsewhere[each] === undefined)) {
    const name = nameFor(options, role);
    const column =
      name === undefined ? recognise(table, role, { columns: free }) : requireColumn(table, name, role);
    if (column) mapping.values[role] = column;
  }
  if (needs.click && !mapping.values.click && options.clickLog === undefined) {
    mapping.clickedItem =
      options.clickedItem === undefined
        ? recognise(table, "clickedItem")
        : requireColumn(table, options.clickedItem, "clickedItem");
    if (!mapping.clickedItem) mapping.event = recognise(table, "event", { fix: "Rename all but one" });
  }
  const joinsClicks = needs.click && (options.clickLog ?? mapping.clickedItem ?? mapping.event) !== undefined;
  const joinsTargets = needs.targetRank && options.targetLog !== undefined;
  const joinsLabels = needs.viewpoint && options.labels !== undefined;
  if (needs.feed || joinsClicks || joinsTargets) mapping.feed = keyColumns(table, "feed", options.feed, free);
  const needsItem = needs.item === "required" || joinsClicks || joinsTargets || joinsLabels;
  if (needsItem || needs.item) mapping.item = keyColumns(table, "item", options.item, free);
  // Of an item key that was not asked for, only a list matters, as the order of a feed.
  else if (needs.rank && !mapping.values.rank && Object.keys(mapping.values).length === 0) {
    mapping.item = keyColumns(table, "item", options.item, free);
  }
  if (needsItem && mapping.item.length === 0) throw lacking(table, "item");
  const mayJoinQuery = needs.item !== undefined && mapping.item.length > 0 && given.item === undefined;
  if (mayJoinQuery || joinsTargets) {
    const columns = table.columns.filter(
      (column) => !column.isList && !(mayJoinQuery && mapping.feed.includes(column)),
    );
    mapping.query = recognise(table, "query", {
      columns,
      fix: "Name the item's columns with --item, such as --item query,url",
    });
    mapping.queryJoinsItem = mayJoinQuery && mapping.query !== undefined;
  }
  if (options.by !== undefined) mapping.by = requireColumn(table, options.by, "by");

  await splitLists(database, mapping, options.listSeparator);
  const { list, feed, values } = mapping;
  const perRow = [...feed, mapping.by].find((column) => column?.isList);
  if (perRow)
    throw new FileError(
      `${table.files[0].path}: ${quoted(perRow.name)} holds lists, so it cannot name a feed or a group.`,
    );
  if (list) {
    const isSession = !options.feed && !values.rank && /^session/.test(plainName(feed[0]?.name ?? ""));
    mapping.rowIsFeed = feed.length === 0 || isSession;
    if (needs.rank) values.rank ??= placesIn(list);
  } else if (values.click && feed.length === 0) {
    mapping.impressionCount = ["impressions", "impression_count", "n_impressions", "num_impressions"]
      .map((name) => columnNamed(table, name))
      .find(Boolean);
  }
  if (needs.feed === "required" && feed.length === 0 && !list) throw lacking(table, "feed");
  const isFilled = (role: ValueRole): unknown =>
    values[role] ?? elsewhere[role] ?? (role === "click" && joinsClicks);
  const lacked = VALUE_ROLES.find((role) => needs[role] === "required" && !isFilled(role));
  if (lacked) throw lacking(table, lacked);
  return mapping;
}
