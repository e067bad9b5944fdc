import { FileError } from "@feedaudit/contract";
import { span } from "@feedaudit/logs";
import { quoted } from "../columns/find-column";
import type { Mapping } from "../columns/mapping";
import type { Database } from "../duckdb/database";
import type { Fold } from "../fold";
import type { Plan } from "../query/select-impressions";
import type { Batch } from "../rows/rows";
import type { Needs } from "../source";
import { holdColumn, type Numbers } from "./held-column";
import { findKept, keptOutputs, selectKept } from "./kept-columns";
import {
  copyTable,
  explainWriting,
  isParquet,
  type OutputColumn,
  type TableFile,
  type WrittenTable,
} from "./table-file";

/** A table of a log's impressions, with every column that they have and some more. */
export interface ExtendedRows<Name extends string = string> extends TableFile {
  /** The roles that `extend` needs. */
  columns: Needs;
  /** The columns to add, and the array that holds each. */
  added: Record<Name, new (length: number) => Numbers>;
  /** Called before a group's first feeds, and again if the read starts over. */
  start?(key: string | null): void;
  /** Takes whole feeds. It returns those to write, and their added values. A row with a NaN among them is left out. */
  extend(
    key: string | null,
    batch: Batch,
  ): { batch: Batch; values: Record<Name, ArrayLike<number>> } | undefined;
}

/** What a log may give by other means than a column, though a trainer needs one. */
function lackedRoles({ rowIsFeed, joined, values, rankParts }: Mapping): string[] {
  return [
    ...(rowIsFeed ? ["logged_feed"] : []),
    ...(!values.rank?.name || rankParts?.length ? ["logged_rank"] : []),
    ...(joined.includes("click") ? ["logged_click"] : []),
  ];
}

/** Each added value by row number, and in `is_written` whether a row has any. */
class AddedValues {
  rows = 0;
  columns: Record<string, Numbers> = {};

  constructor(
    private readonly target: ExtendedRows,
    private readonly lacked: string[],
  ) {}

  reset(): void {
    const { target, lacked } = this;
    const types = {
      ...target.added,
      ...(lacked.includes("logged_rank") && { logged_rank: Uint16Array }),
      ...(lacked.includes("logged_click") && { logged_click: Uint8Array }),
      is_written: Uint8Array,
    };
    this.columns = Object.fromEntries(Object.entries(types).map(([name, Type]) => [name, new Type(0)]));
    this.rows = 0;
  }

  /** Pages that are never written take no memory, so it is cheapest to grow seldom. */
  private makeRoom(rowNumbers: Uint32Array): void {
    const rows = span(rowNumbers);
    for (const [name, values] of Object.entries(this.columns)) {
      if (rows <= values.length) continue;
      const Type = values.constructor as new (length: number) => Numbers;
      this.columns[name] = new Type(Math.max(2 ** 16, 4 * rows));
      this.columns[name].set(values);
    }
  }

  add(key: string | null, whole: Batch): void {
    this.makeRoom(whole.rowNumbers as Uint32Array);
    const extended = this.target.extend(key, whole);
    if (!extended) return;
    const { ranks, clicks, rowNumbers = new Uint32Array() } = extended.batch;
    const { is_written: isWritten, ...columns } = this.columns;
    const values: Record<string, ArrayLike<number>> = {
      ...extended.values,
      logged_rank: ranks,
      logged_click: clicks,
    };
    for (let at = 0; at < rowNumbers.length; at++) isWritten[rowNumbers[at]] = 1;
    for (const [name, into] of Object.entries(columns)) {
      const from = values[name];
      for (let at = 0; at < rowNumbers.length; at++) {
        into[rowNumbers[at]] = from[at];
        if (Number.isNaN(from[at])) isWritten[rowNumbers[at]] = 0;
      }
    }
    for (let at = 0; at < rowNumbers.length; at++) this.rows += isWritten[rowNumbers[at]];
  }
}

/**
 * Writes a log's impressions in their own order, and holds only the added values. One pass works those out by row
 * number, and a second, which numbers the rows alike, lays them beside the log's columns.
 */
export async function writeRows(
  database: Database,
  { mappings }: Plan,
  target: ExtendedRows,
  run: (fold: Fold<string | null>, copy: Plan["copy"]) => Promise<unknown>,
): Promise<WrittenTable> {
  const [mapping] = mappings;
  const { table } = mapping;
  const log = table.files[0].path;
  if (mapping.impressionCount)
    throw new FileError(
      `${log} holds totals, so it has no impressions to write to ${target.path}. Give the raw log.`,
    );
  const kept = await findKept(database, mappings);
  const names = [...lackedRoles(mapping), ...Object.keys(target.added)];
  const taken = kept.find(({ name }) => names.includes(name.toLowerCase()));
  if (taken)
    throw new FileError(
      `${log} has a column ${quoted(taken.name)}, which ${target.path} would add again. Rename it.`,
    );
  const added = new AddedValues(target, names);
  const fold: Fold<string | null> = {
    columns: target.columns,
    borrows: true,
    start(key) {
      target.start?.(key);
      return key;
    },
    add: (key, batch) => added.add(key, batch),
  };
  let numbered = "";
  let held: Record<string, ReturnType<typeof holdColumn>> = {};
  try {
    await run(fold, {
      select: (selection, index) => selectKept(selection, mappings[index], kept),
      async store({ sql, names: outputs }) {
        const isGrouped = outputs.includes("copies");
        let rows = `(${sql})`;
        // Only a plain scan is sure to give its rows in the same order twice.
        if (isGrouped || mappings.length > 1 || table.from !== table.relation?.(table.files)) {
          const order = isGrouped ? "ORDER BY feed, rank" : "";
          await database.run(`CREATE OR REPLACE TABLE copied AS SELECT * FROM ${rows} ${order}`);
          rows = "copied";
        }
        numbered = `(SELECT *, (row_number() OVER () - 1)::UINTEGER AS "rowNumber" FROM ${rows})`;
        added.reset();
        const read = [...outputs.filter((name) => !/^kept\d/.test(name)), "rowNumber"];
        return { sql: `SELECT "${read.join('", "')}" FROM ${numbered}`, names: read };
      },
    });
    held = Object.fromEntries(
      Object.entries(added.columns).map(([name, values]) => [name, holdColumn(database, values)]),
    );
    const sqlOf = (name: string): string =>
      name === "logged_feed" ? "feed::VARCHAR" : `${held[name].name}("rowNumber")`;
    const columns: OutputColumn[] = [
      ...(await keptOutputs(database, numbered, kept, isParquet(target.path))),
      ...names.map((name) => ({ name, sql: sqlOf(name), isText: false })),
    ];
    const from = `${numbered} WHERE ${sqlOf("is_written")} = 1`;
    const written = await copyTable(database, { columns, from, isSerial: true }, target);
    await database.run("DROP TABLE IF EXISTS copied");
    return { ...written, rows: added.rows };
  } catch (cause) {
    return explainWriting(target.path, cause);
  } finally {
    for (const { release } of Object.values(held)) release();
  }
}
