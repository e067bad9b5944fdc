import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import { sampleColumn } from "../files/sample-column";
import type { Column, Table } from "../files/table";
import type { ReadOptions } from "../read-options";
import type { Needs } from "../source";
import { KINDS } from "./also-read";
import { quoted } from "./find-column";
import { asLabelSets } from "./label-lists";
import { idPart, type Mapping } from "./mapping";
import { ROLES, type Role, type ValueRole } from "./roles";
import { asList, holdsPrintedLists, placesIn } from "./text-lists";
import { plainName } from "./usual-names";

/** Ids may look like lists, so a rank that does not settles it. */
async function arePrintedLists(
  database: Database,
  { table, values }: Mapping,
  entries: Column,
): Promise<boolean> {
  for (const column of values.rank ? [values.rank, entries] : [entries]) {
    if (!(await holdsPrintedLists(database, table, column))) return false;
  }
  return true;
}

/** Where no row holds two items or two ranks, a separator is for an item's labels. */
async function separatesLabels(
  database: Database,
  { table, values, joined }: Mapping,
  entries: Column,
  separator: string,
): Promise<boolean> {
  if (!values.rank || !(values.viewpoint ?? joined.includes("viewpoint"))) return false;
  for (const column of [entries, values.rank].filter(({ kind }) => kind === "text")) {
    if ((await sampleColumn(database, table, column)).some((text) => text.trim().includes(separator)))
      return false;
  }
  return true;
}

async function listsFeeds(
  database: Database,
  mapping: Mapping,
  entries: Column,
  separator: string | undefined,
): Promise<boolean> {
  if (entries.isList) return true;
  if (separator !== undefined && !(await separatesLabels(database, mapping, entries, separator))) return true;
  return arePrintedLists(database, mapping, entries);
}

/** Whether a column has a value for each impression. */
export function fitsShape({ list }: Mapping, role: Role, { isList }: Column): boolean {
  return list ? isList || Boolean(ROLES[role].mayBePerFeed) : !isList;
}

/** A role's column where each row lists a feed: as lists, unless it has one value for the whole feed. */
export async function inListShape(
  database: Database,
  table: Table,
  role: Role,
  column: Column,
  separator: string | undefined,
): Promise<Column> {
  if (!ROLES[role].mayBePerFeed) return asList(column, separator);
  // An id in braces is a GUID, and a time may hold the separator.
  const [first = ""] =
    column.kind === "text" && !column.isList ? await sampleColumn(database, table, column) : [];
  return first.trimStart().startsWith("[") ? asList(column, separator) : column;
}

function valuesOf({ values }: Mapping): [ValueRole, Column][] {
  return Object.entries(values) as [ValueRole, Column][];
}

function requireOneShape(mapping: Mapping): void {
  const { table, list, feed, item, by, values } = mapping;
  const { path } = table.files[0];
  const perRow = [...feed, by].find((column) => column?.isList);
  if (perRow)
    throw new FileError(`${path}: ${quoted(perRow.name)} holds lists, so it cannot name a feed or a group.`);
  const id = idPart(item);
  const also = (mapping.also ?? []).map(({ as, found }) => [KINDS[as].shape, found] as const);
  const odd =
    id && !fitsShape(mapping, "item", id)
      ? id
      : [...valuesOf(mapping), ...also].find(([role, column]) => !fitsShape(mapping, role, column))?.[1];
  if (!odd) return;
  const hint =
    list && odd === values.click ? " If it holds the clicked item's id, pass it as `clickedItem`." : "";
  throw new FileError(
    `${path}: ${quoted(odd.name)} holds ${odd.isList ? "a list" : "one value"} a row, where each row ` +
      `${list ? "lists a whole feed" : "is one impression"}. Name a column that matches.${hint}`,
  );
}

/** Where a row holds a whole feed, reads its text columns as lists, and takes a missing rank from their order. */
export async function mapLists(
  database: Database,
  mapping: Mapping,
  options: ReadOptions,
  needs: Needs,
  unreadItem: readonly Column[],
): Promise<void> {
  const { values, feed } = mapping;
  const { listSeparator } = options;
  const id = idPart(mapping.item);
  const entries =
    id ?? idPart(unreadItem) ?? valuesOf(mapping).find(([role]) => !ROLES[role].mayBePerFeed)?.[1];
  if (entries && (await listsFeeds(database, mapping, entries, listSeparator))) {
    mapping.list = asList(entries, listSeparator);
    mapping.item = mapping.item.map((part) => (part === id ? asList(part, listSeparator) : part));
    for (const [role, column] of valuesOf(mapping))
      values[role] = await inListShape(database, mapping.table, role, column, listSeparator);
    for (const entry of mapping.also ?? [])
      entry.found = await inListShape(
        database,
        mapping.table,
        KINDS[entry.as].shape,
        entry.found,
        listSeparator,
      );
    mapping.clickedItem &&= asList(mapping.clickedItem, listSeparator);
    mapping.clickedRank &&= asList(mapping.clickedRank, listSeparator);
    // One value for a whole feed says nothing about which of its rows were shown.
    if (options.displayed === undefined && !values.displayed?.isList) delete values.displayed;
    const isSession = !options.feed && !values.rank && plainName(feed[0]?.name ?? "").startsWith("session");
    mapping.rowIsFeed = feed.length === 0 || isSession;
    if (needs.rank ?? mapping.clickedRank) values.rank ??= placesIn(mapping.list);
  } else if (mapping.clickedRank && (await holdsPrintedLists(database, mapping.table, mapping.clickedRank))) {
    mapping.clickedRank = asList(mapping.clickedRank, undefined);
  }
  const sets =
    !mapping.list &&
    values.viewpoint &&
    (await asLabelSets(database, mapping.table, values.viewpoint, listSeparator));
  if (sets) [values.viewpoint, mapping.hasLabelSets] = [sets, true];
  requireOneShape(mapping);
}
