import { InputError } from "@feedaudit/contract";
import { append, typeOf, type Values } from "../duckdb/append";
import { type Database, withDatabase } from "../duckdb/database";
import { identifier } from "../duckdb/quote";
import { resolveOutput } from "../files/output-file";
import {
  copyTable,
  explainWriting,
  type OutputColumn,
  type TableFile,
  tableDestination,
  type WrittenTable,
} from "./table-file";

/** Columns of one length, by name. */
export type NamedValues = Record<string, Values>;

/** Makes a table of the parts, which have the same columns. Returns those, and how many rows it has. */
async function loadTable(
  database: Database,
  table: string,
  parts: Iterable<NamedValues>,
): Promise<{ columns: OutputColumn[]; rows: number }> {
  let columns: OutputColumn[] | undefined;
  let firstTypes: string | undefined;
  let rows = 0;
  for (const part of parts) {
    const entries = Object.entries(part);
    const definitions = entries.map(([name, values]) => `${identifier(name)} ${typeOf(values)}`);
    // The wait also lets an abort be heard between parts.
    await database.run(`CREATE TABLE IF NOT EXISTS ${table} (${definitions.join(", ")})`);
    columns ??= entries.map(([name, values]) => ({
      name,
      sql: `${table}.${identifier(name)}`,
      isText: Array.isArray(values),
    }));
    const types = Object.values(part).map(typeOf).join();
    firstTypes ??= types;
    // Values are copied as bytes, so another type would be read as nonsense.
    if (types !== firstTypes)
      throw new InputError({
        argument: "parts",
        value: types,
        expected: "the same types of array in every part",
      });
    append(database, table, Object.values(part));
    rows += entries[0][1].length;
  }
  return { columns: columns ?? [], rows };
}

/** Writes one or more parts, one after another, as a CSV or Parquet file. */
export async function writeTable({
  parts,
  signal,
  ...file
}: TableFile & { parts: Iterable<NamedValues>; signal?: AbortSignal }): Promise<WrittenTable> {
  await resolveOutput(tableDestination(file));
  return withDatabase({ signal }, async (database) => {
    const { columns, rows } = await loadTable(database, "written", parts).catch((cause) =>
      explainWriting(file.path, cause),
    );
    return { rows, ...(await copyTable(database, { columns, from: "written" }, file)) };
  });
}
