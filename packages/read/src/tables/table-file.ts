import { FileError } from "@feedaudit/contract";
import { type Database, QueryFailure } from "../duckdb/database";
import { identifier, literal } from "../duckdb/quote";
import { type Destination, type OutputKind, writeOutput } from "../files/output-file";

/** What a table holds, so that it replaces only an earlier one of its own. */
export interface TableKind {
  /** As in "is not a table of judgments". */
  noun: string;
  /** The key that marks a Parquet file. */
  mark: string;
  /** Matches the start of a CSV file. */
  header: RegExp;
}

/** A CSV or Parquet file to write, by its extension. */
export interface TableFile {
  path: string;
  kind: TableKind;
  inputs: readonly string[];
}

/** What a file now holds. */
export interface WrittenTable {
  rows: number;
  /** The cells of a CSV file that got an apostrophe in front, since a spreadsheet would run them as formulas. */
  guardedCells: number;
}

/** A column to write. Only text can be taken for a formula. */
export interface OutputColumn {
  name: string;
  sql: string;
  isText: boolean;
}

const FORMULA = "^[-=+@\\t\\r]";

export function isParquet(path: string): boolean {
  return /\.parquet$/i.test(path);
}

/** Where a table goes, for `resolveOutput` to check before a long job. */
export function tableDestination({ path, kind: { noun, mark, header }, inputs }: TableFile): Destination {
  if (!/\.(parquet|csv|csv\.gz)$/i.test(path))
    throw new FileError(`${path} must end in .csv, .csv.gz or .parquet, which chooses its format.`);
  const kind: OutputKind = isParquet(path)
    ? { noun, recognises: ({ text }) => text.includes(mark) }
    : { noun, recognises: ({ text }) => header.test(text), isStamped: true };
  return { path, kind, inputs };
}

/** A number such as -7 is no formula, and stays as it is. */
function guarded({ name, sql, isText }: OutputColumn): string {
  const text = `${sql}::VARCHAR`;
  const cell = `CASE WHEN ${text} = '' THEN NULL
    WHEN ${text} < 'A' AND regexp_matches(${text}, '${FORMULA}') AND TRY_CAST(${text} AS DOUBLE) IS NULL
    THEN CASE WHEN NOT count_guarded(${text}) THEN '''' || ${text} END ELSE ${text} END`;
  return `${isText ? cell : sql} AS ${identifier(name.replace(new RegExp(FORMULA), "'$&"))}`;
}

/**
 * Writes the columns of a relation, in its order. The file appears whole or not at all.
 * Rows that one thread produces, as `isSerial` says, are in order already, and DuckDB would pile them up to keep it.
 */
export async function copyTable(
  database: Database,
  { columns, from, isSerial = false }: { columns: readonly OutputColumn[]; from: string; isSerial?: boolean },
  file: TableFile,
): Promise<Pick<WrittenTable, "guardedCells">> {
  const { path, kind } = file;
  let guardedCells = 0;
  database.define("count_guarded", (chunk) => {
    guardedCells += database.engine.data_chunk_get_size(chunk);
  });
  const [selected, settings] = isParquet(path)
    ? [
        columns.map(({ name, sql }) => `${sql} AS ${identifier(name)}`),
        `FORMAT parquet, KV_METADATA {${kind.mark}: 'true'}`,
      ]
    : [columns.map(guarded), `FORMAT csv, HEADER, COMPRESSION ${/\.gz$/i.test(path) ? "gzip" : "none"}`];
  const query = `SELECT ${selected.join(", ")} FROM ${from}`;
  const contents = (draft: string): Promise<void> =>
    database[isSerial ? "runSerial" : "run"](
      `COPY (${query}) TO ${literal(draft)} (${settings}, USE_TMP_FILE false, PRESERVE_ORDER ${!isSerial})`,
    );
  await writeOutput({ ...tableDestination(file), contents }).catch((cause) => explainWriting(path, cause));
  return { guardedCells };
}

/** DuckDB fails to write for lack of room or rights, in the file's folder or in the one that it spills to. */
export function explainWriting(path: string, cause: unknown): never {
  if (!(cause instanceof QueryFailure)) throw cause;
  throw new FileError(
    `${path} cannot be written. Check that its folder and TMPDIR are writable and have room.`,
    { cause },
  );
}
