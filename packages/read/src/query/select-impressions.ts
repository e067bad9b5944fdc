import type { KeyObject } from "node:crypto";
import { alsoField, KINDS } from "../columns/also-read";
import type { Mapping } from "../columns/mapping";
import type { ReadingOrder } from "../columns/reading-order";
import { columnOption, ROLES, VALUE_ROLES, type ValueRole } from "../columns/roles";
import type { Query } from "../duckdb/database";
import type { Column } from "../files/table";
import type { PassOptions, ReadOptions } from "../read-options";
import type { FeedLimits } from "../rows/feed-assembler";
import type { Numbering } from "../rows/numbering";
import type { Needs, Note } from "../source";
import { isEvent } from "./events";
import { combinedKey, keyRule, shortHash, textRule } from "./id-rules";
import { ROW_NUMBER, Selection } from "./selection";
import { selectTotals } from "./totals";
import { finiteRule, rankRule } from "./value-rules";
import type { Condition } from "./where";

/** A log's tables with their columns mapped, and what is wanted from them. */
export interface Plan {
  options: ReadOptions & PassOptions;
  needs: Needs;
  mappings: Mapping[];
  /** `options.where` for each mapping. */
  conditions: Condition[];
  /** The roles whose guessed columns proved unusable. */
  dropped: Map<ValueRole, Note>;
  readingOrder?: ReadingOrder;
  feedLimits?: FeedLimits;
  /** What the latest pass over this log leaves for the next. */
  latest?: { numbering?: Numbering };
  /** For a pass that makes a keyed digest. */
  secret?: KeyObject;
  /** For a pass that writes its rows out again: what else to select, and the query that reads them once stored. */
  copy?: { select(selection: Selection, index: number): void; store(query: Query): Promise<Query> };
}

/** Why a row of a file gives no impression. */
export type Omission = "where" | "event" | "emptyList";

function generated(sql: string): Column {
  return { name: sql, sql, kind: "integer", isList: false, field: -1 };
}

/** The columns that tell one feed from another. */
export function feedColumns({ feed, rowIsFeed, dataset }: Mapping): Column[] {
  if (rowIsFeed) return [generated("file_number"), generated(ROW_NUMBER)];
  return dataset?.feedsPerFile && feed.length > 0 ? [generated("file_number"), ...feed] : feed;
}

function itemColumns({ item, query, queryJoinsItem }: Mapping): Column[] {
  return query && queryJoinsItem ? [query, ...item] : item;
}

function selectKeys(
  selection: Selection,
  mapping: Mapping,
  { options, needs, mappings, secret }: Plan,
): void {
  const mayBeEmpty = (column: Column): boolean => column === mapping.query && !mapping.feed.includes(column);
  /** A key for each part of an id. `stable` gives keys that do not depend on how the files store it. */
  const keysOf = (columnsOf: (mapping: Mapping) => Column[]): { fast: string[]; stable: () => string[] } => {
    const read = (column: Column, asInteger: boolean): string =>
      selection.read(column, keyRule(column, { asInteger, mayBeEmpty: mayBeEmpty(column) }));
    const columns = columnsOf(mapping);
    const isInteger = (part: number): boolean =>
      mappings.every((each) => columnsOf(each)[part]?.kind === "integer");
    const fast = columns.map((column, part) => read(column, isInteger(part)));
    return {
      fast,
      stable: () => columns.map((column, part) => (isInteger(part) ? read(column, false) : fast[part])),
    };
  };
  const { by, values } = mapping;
  const group = by ? [selection.read(by, keyRule(by, { mayBeEmpty: true, keepsSpelling: true }))] : [];
  if (by && !options.ungrouped) {
    selection.output("group", group[0]);
    selection.output(
      "groupText",
      selection.read(by, textRule(by, { mayBeEmpty: true, keepsSpelling: true })),
    );
  }
  if (needs.feed && feedColumns(mapping).length > 0) {
    const feed = keysOf(feedColumns);
    selection.output("feed", combinedKey([...group, ...feed.fast]));
    // A file's number depends on the order of the files, so it counts only where feeds have no id.
    const id = (): string[] => feed.stable().slice(mapping.rowIsFeed ? 0 : -mapping.feed.length);
    if (options.feedHashes) selection.output("feedHash", shortHash(combinedKey(id())));
  }
  if (options.queryTexts && mapping.query && mappings.every(({ query }) => query)) {
    const settings = { mayBeEmpty: true, keepsSpelling: true };
    selection.output("query", selection.read(mapping.query, keyRule(mapping.query, settings)));
    selection.output("queryText", selection.read(mapping.query, textRule(mapping.query, settings)));
  }
  if (!needs.item || mapping.item.length === 0) return;

  const buckets: string[] = [];
  if (values.score && options.score?.edges) {
    const score = selection.read(values.score, finiteRule(mapping.table, values.score));
    buckets.push(
      `(${[`(${score} * 0)::BIGINT`, ...options.score.edges.map((edge) => `(${score} >= '${edge}'::DOUBLE)::BIGINT`)].join(" + ")})`,
    );
  }
  const item = keysOf(itemColumns);
  selection.output("item", combinedKey([...item.fast, ...buckets]));
  if (!options.itemTexts && !secret) return;
  const texts = itemColumns(mapping).map((column) =>
    selection.read(column, textRule(column, { mayBeEmpty: mayBeEmpty(column) })),
  );
  for (const [part, text] of [...texts, ...buckets].entries())
    selection.output(`itemText${part}`, `${text}::VARCHAR`);
  const keys = [...item.fast, ...buckets];
  if (options.itemTexts && keys.length > 1)
    for (const [part, key] of keys.entries()) selection.output(`itemText${part}Key`, key);
}

function selectValues(
  selection: Selection,
  { table, dataset, values, impressionCount, rankParts = [], also = [] }: Mapping,
  { options }: Plan,
): void {
  const settings = { minDisplayed: options.minDisplayed, timeFormat: dataset?.timeFormat };
  // A bad part leaves the rank null, and is what the message should name.
  for (const part of rankParts) selection.read(part, rankRule(table, part));
  for (const role of VALUE_ROLES) {
    const [column, rule] = [values[role], ROLES[role].values?.rule];
    const isOnlyBucketed = role === "score" && options.score?.edges && !options.score.withValues;
    if (!column || !rule || isOnlyBucketed || (role === "click" && impressionCount)) continue;
    const isNamed = columnOption(options, role) !== undefined;
    selection.output(role, selection.read(column, rule(table, column, { ...settings, isNamed })));
  }
  for (const [index, { as, found }] of also.entries())
    selection.output(
      alsoField(index),
      selection.read(found, KINDS[as].rule(table, found, { ...settings, isNamed: true })),
    );
  const { viewpoint } = values;
  if (viewpoint) {
    const names = { listed: options.viewpoints ?? [] };
    selection.output("viewpoint", selection.read(viewpoint, keyRule(viewpoint, names)));
    selection.output("viewpointText", selection.read(viewpoint, textRule(viewpoint, names)));
  }
  if (impressionCount) selectTotals(selection, impressionCount, values.click as Column);
}

/** The query for the impressions in the plan's `index`th table. `counter` gives SQL that counts omitted rows. */
export function selectImpressions(
  plan: Plan,
  index: number,
  { skipEmptyRows, counter }: { skipEmptyRows: boolean; counter: (omission: Omission) => string },
): Selection {
  const mapping = plan.mappings[index];
  const { table, list, events, values } = mapping;
  const selection = new Selection(table, list);
  if (skipEmptyRows || list || events || mapping.impressionCount || plan.conditions[index])
    selection.skipEmptyRows();
  if (events) {
    const { column, impressions, clicks, reward } = events;
    selection.skip(isEvent(column, [...clicks, ...(reward?.events ?? [])]), { fields: [column.field] });
    selection.skip(`NOT ${isEvent(column, impressions)}`, { counter: counter("event") });
  }
  if (plan.conditions[index]) selection.keep(plan.conditions[index], counter("where"));
  if (list) {
    const lists = [
      list,
      ...VALUE_ROLES.flatMap((role) => (ROLES[role].isIncidental ? [] : (values[role] ?? []))),
    ].filter((column) => column.name !== "");
    const areEmpty = lists.map((column) => `coalesce(len(${column.sql}), 0) = 0`).join(" AND ");
    selection.skip(areEmpty, { counter: counter("emptyList"), fields: [list.field] });
  }
  selectKeys(selection, mapping, plan);
  selectValues(selection, mapping, plan);
  // Every role may be optional and absent, and a query needs a column.
  if (selection.inputs.length === 0)
    selection.output("row", selection.read(generated("file_number"), { parse: (raw) => raw, expected: "" }));
  return selection;
}
