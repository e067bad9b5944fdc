import { columnNamed, missingColumn, quoted, recognise } from "../columns/find-column";
import type { Mapping } from "../columns/mapping";
import type { Chunk } from "../duckdb/chunk";
import type { Database } from "../duckdb/database";
import { explainFailure } from "../files/explain-failure";
import type { Column, Table } from "../files/table";
import { combinedKey, keyRule } from "../query/id-rules";
import { badRowError, firstBadRow, type Located } from "../query/locate";
import type { Selection } from "../query/selection";
import { explainWhereFailure } from "../query/where";
import type { Lookup } from "./lookup";

/**
 * Values from a second file, ready to be matched to a log's rows. SQL could join them, but would scatter the rows
 * of each feed, and need another pass to count what matched nothing.
 */
export interface Join {
  lookup: Lookup;
  /** The key of each impression in a selection from the log. */
  keyOf(selection: Selection, mapping: Mapping): string;
  /** The second file's columns that give the values. */
  columns: string[];
}

/** The key that matches rows of two files, whatever types they store ids in. */
export function joinKeys(selection: Selection, columns: readonly Column[]): string[] {
  return columns.map((column) => selection.read(column, keyRule(column)));
}

/** The second file's column for each part of a key in the log: one of the same name, or else of a usual name. */
export function counterparts(
  table: Table,
  key: readonly Column[],
  meaning: "feed" | "item" | "query",
): (Column | undefined)[] {
  const fix = "Give it the name that it has in the log";
  return key.map(
    (part) =>
      columnNamed(table, part.name) ?? (key.length === 1 ? recognise(table, meaning, { fix }) : undefined),
  );
}

/** The parts of the log's item key that a second file has too: its own columns, and how to pick the log's. */
export function sharedItemParts(
  table: Table,
  log: Mapping,
): { own: Column[]; ofLog: (mapping: Mapping) => Column[] } {
  const parts = counterparts(table, log.item, "item");
  return {
    own: parts.filter((part) => part !== undefined),
    ofLog: (mapping) => mapping.item.filter((_, index) => parts[index]),
  };
}

/** The error for a second file that lacks the columns to join on. */
export function cannotJoin(table: Table, what: string, key: readonly Column[]): Error {
  const names = key.map((column) => quoted(column.name)).join(" and ");
  const fix = names ? `Give it the log's ${names}` : "The log needs that column too: name it with `feed`";
  return missingColumn(table, `${what} to join on`, fix);
}

/** Reads the second file's rows, keyed by the output `key`. */
export async function scanKeyed(
  database: Database,
  selection: Selection,
  keys: readonly string[],
  take: (chunk: Chunk, words: Int32Array) => void,
): Promise<void> {
  selection.output("key", combinedKey(keys));
  let hasBadValue = false;
  try {
    await selection.table.load?.(selection.fields);
    await database.scan(selection.query(), (chunk) => {
      hasBadValue ||= chunk.hasNull();
      if (!hasBadValue) take(chunk, chunk.words("key"));
    });
    if (hasBadValue) throw badRowError((await firstBadRow(database, [selection])) as Located);
  } catch (error) {
    throw explainFailure(explainWhereFailure(error), selection.table.files);
  }
}
