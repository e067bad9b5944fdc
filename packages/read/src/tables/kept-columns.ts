import { isLabelSets } from "../columns/label-lists";
import type { Mapping } from "../columns/mapping";
import { tierOf } from "../columns/usual-names";
import type { Database } from "../duckdb/database";
import type { Column } from "../files/table";
import type { Selection } from "../query/selection";
import type { OutputColumn } from "./table-file";

/** A log's column as it is written out again, with a value for each impression. */
export interface KeptColumn {
  name: string;
  /** Its column in each mapping that has one. Only a list with an entry for each impression is still `isList`. */
  sources: Map<Mapping, Column>;
  isId: boolean;
}

const WHOLE = "-?(0|[1-9][0-9]{0,14})";
const NUMBER = `(${WHOLE}|-?((0|[1-9][0-9]{0,14})?[.][0-9]+|[0-9]+([.][0-9]+)?[eE][-+]?[0-9]{1,3}))`;

function roleColumns({ feed, item, query, by, values }: Mapping): { ids: Column[]; all: Column[] } {
  const ids = [...feed, ...item, query, by].filter((column) => column !== undefined);
  return { ids, all: [...ids, ...Object.values(values)] };
}

/** The table's columns. Where a row lists a feed, the lists that are as long as it in every row go with its entries. */
async function columnsOf(database: Database, mapping: Mapping): Promise<Column[]> {
  const { table, list } = mapping;
  await table.load?.(new Set(table.fields.keys()));
  const all = roleColumns(mapping).all.filter((column) => !isLabelSets(column));
  const columns = table.columns.map((column) => all.find(({ name }) => name === column.name) ?? column);
  const lists = columns.filter((column) => column.isList && !all.includes(column));
  let fits: boolean[] = [];
  if (list && lists.length > 0) {
    const tests = lists.map(
      ({ sql }) => `bool_and(coalesce(len(${sql}), 0) = coalesce(len(${list.sql}), 0))`,
    );
    [{ fits }] = await database.rows<{ fits: boolean[] }>(
      `SELECT [${tests.join(", ")}] AS fits FROM ${table.from}`,
    );
  }
  return columns.map((column) =>
    lists.includes(column) && !fits[lists.indexOf(column)]
      ? { ...column, isList: false, kind: "other" }
      : column,
  );
}

/** Every named column of the log. Files are matched by name, and one that lacks a column leaves it empty. */
export async function findKept(database: Database, mappings: readonly Mapping[]): Promise<KeptColumn[]> {
  const kept = new Map<string, KeptColumn>();
  for (const mapping of mappings) {
    const ids = roleColumns(mapping).ids.map(({ name }) => name);
    for (const column of await columnsOf(database, mapping)) {
      const { name } = column;
      const isId = ids.includes(name) || Number.isFinite(tierOf(name, "reader"));
      if (name !== "" && !kept.has(name)) kept.set(name, { name, sources: new Map(), isId });
      kept.get(name)?.sources.set(mapping, column);
    }
  }
  return [...kept.values()];
}

/** Adds the outputs `kept0`, `kept1` and so on, unchecked. */
export function selectKept(selection: Selection, mapping: Mapping, kept: readonly KeptColumn[]): void {
  for (const [at, { sources }] of kept.entries()) {
    const column = sources.get(mapping);
    selection.output(`kept${at}`, column ? selection.read(column, { parse: String, expected: "" }) : "NULL");
  }
}

/** The kept columns of a table. Text files have no types, so with `findsNumbers` a column of plain numbers becomes one. */
export async function keptOutputs(
  database: Database,
  table: string,
  kept: readonly KeptColumn[],
  findsNumbers: boolean,
): Promise<OutputColumn[]> {
  const kindsOf = ({ sources }: KeptColumn): string[] => [...sources.values()].map(({ kind }) => kind);
  const textAt = (at: number): string => `nullif(kept${at}::VARCHAR, '')`;
  const tests = kept.map((column, at) => {
    if (!findsNumbers || column.isId || kindsOf(column).some((kind) => kind !== "text")) return "NULL";
    const all = (pattern: string): string => `bool_and(regexp_full_match(${textAt(at)}, '${pattern}'))`;
    return `CASE WHEN ${all(WHOLE)} THEN 'BIGINT' WHEN ${all(NUMBER)} THEN 'DOUBLE' END`;
  });
  const [{ types }] = tests.every((test) => test === "NULL")
    ? [{ types: [] }]
    : await database.rows<{ types: (string | null)[] }>(
        `SELECT [${tests.join(", ")}] AS types FROM ${table}`,
      );
  return kept.map((column, at) => ({
    name: column.name,
    sql: types[at] ? `TRY_CAST(${textAt(at)} AS ${types[at]})` : `kept${at}`,
    isText: kindsOf(column).some((kind) => kind === "text" || kind === "other"),
  }));
}
