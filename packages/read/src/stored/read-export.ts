import { DigestError, FileError, LimitError } from "@feedaudit/contract";
import {
  ADDED_COLUMNS,
  CHECKSUM_MODULUS,
  COUNT_NAMES,
  countsOf,
  inconsistent,
  rowHash,
  SYNTAX,
  TABLE_COLUMNS,
  type TablePart,
  TEXT_COLUMNS,
} from "@feedaudit/digest/internal";
import { MAX_CELLS, sum } from "@feedaudit/logs";
import { type Database, withDatabase } from "../duckdb/database";
import { explainFailure } from "../files/explain-failure";
import { openTables } from "../files/open-tables";
import { filesIn, type SourceFile, sourceFiles, type Table } from "../files/table";
import type { ReadOptions } from "../read-options";

const NUMBER_COLUMNS = [...COUNT_NAMES, "checksum"];
const PART_KEY = TEXT_COLUMNS.join(", ");

type ExportOptions = Pick<ReadOptions, "files" | "encoding" | "signal">;

/** The rows of a warehouse's tally table, from the file or part files that it was exported to. */
export function readExport(options: ExportOptions): Promise<{ files: SourceFile[]; parts: TablePart[] }> {
  return withDatabase(options, async (database) => {
    const tables = await openExport(database, options);
    for (const table of tables) await table.load?.(new Set(table.fields.keys()));
    await database
      .run(`CREATE TEMP TABLE tally AS ${tables.map(typedRows).join(" UNION ALL ")}`)
      .catch((error) => {
        throw explainFailure(error, filesIn(tables));
      });
    return { files: sourceFiles(tables), parts: await readParts(database) };
  });
}

/** Spark and PostgreSQL write CSV without a header unless asked. The columns are then taken in the query's order. */
async function openExport(database: Database, { files, encoding }: ExportOptions): Promise<Table[]> {
  const isKnown = (name: string): boolean => TABLE_COLUMNS.includes(name.toLowerCase());
  const tables = await openTables(database, files, { encoding, isKnown });
  if (tables.some(({ columns }) => columns.some(({ name }) => name.toLowerCase() === TEXT_COLUMNS[0])))
    return tables;
  const openAs = (columns: readonly string[]): Promise<Table[]> =>
    openTables(database, files, { encoding, columns });
  const version1 = TABLE_COLUMNS.filter((name) => !ADDED_COLUMNS.includes(name));
  return openAs(TABLE_COLUMNS)
    .catch(() => openAs(version1))
    .catch((cause) => {
      if (!(cause instanceof FileError)) throw cause;
      throw new FileError(
        `${files[0]} looks like a warehouse's tally table without a header, but does not split into its ${TABLE_COLUMNS.length} columns. Export it with a header, or as Parquet.`,
        { cause },
      );
    });
}

/** A count that is not a whole number becomes null. Spreadsheets and data frames may write 12 as 12.0. */
function typedRows({ columns, files, from }: Table): string {
  const column = (name: string): string => {
    const found = columns.find((candidate) => candidate.name.toLowerCase() === name && !candidate.isList);
    if (found) return found.sql;
    // A row's hash skips nulls, so it is then that of version 1.
    if (ADDED_COLUMNS.includes(name)) return "NULL";
    throw new FileError(
      `${files[0].path} is read as a warehouse's tally table, but has no column ${name}. Export every column of the query, and read that export alone.`,
    );
  };
  const texts = TEXT_COLUMNS.map((name) => `COALESCE(${column(name)}::VARCHAR, '') AS ${name}`);
  const numbers = NUMBER_COLUMNS.map((name) => {
    const number = `TRY_CAST(${column(name)} AS DOUBLE)`;
    return `CASE WHEN ${number} = floor(${number}) THEN TRY_CAST(${number} AS BIGINT) END AS ${name}`;
  });
  return `SELECT ${[...texts, ...numbers].join(", ")} FROM ${from} WHERE ${column(TEXT_COLUMNS[0])}::VARCHAR <> ''`;
}

type PartSummary = Omit<TablePart, "counts"> & { size: number; badColumn: string | null };

async function readParts(database: Database): Promise<TablePart[]> {
  const badColumn = NUMBER_COLUMNS.filter((name) => !ADDED_COLUMNS.includes(name))
    .map((name) => `WHEN ${name} IS NULL THEN '${name}'`)
    .join(" ");
  await database.run(`CREATE TEMP TABLE parts AS
    SELECT (row_number() OVER (ORDER BY ${PART_KEY}) - 1)::UINTEGER AS part, ${PART_KEY}, count(*) AS size,
      (sum(${rowHash(SYNTAX.duckdb)}) % ${CHECKSUM_MODULUS})::BIGINT AS hash, sum(checksum::DOUBLE) AS checksums,
      min(CASE ${badColumn} END) AS badColumn
    FROM tally GROUP BY ${PART_KEY}`);
  const summaries = await database.rows<PartSummary & { part: number }>(
    `SELECT part, feedaudit_section AS section, group_key AS groupKey, label, size, hash, checksums AS checksum, badColumn FROM parts`,
  );
  checkSummaries(summaries);
  const parts = summaries
    .sort((left, right) => left.part - right.part)
    .map((summary) => {
      const columns = countsOf(summary.section).map(
        (name) => [name, new Float64Array(summary.size)] as const,
      );
      return { summary, columns, filled: 0 };
    });

  const doubles = COUNT_NAMES.map((name) => `COALESCE(${name}, 0)::DOUBLE AS ${name}`).join(", ");
  const sql = `SELECT part, ${doubles} FROM tally JOIN parts USING (${PART_KEY})`;
  await database.scan({ sql, names: ["part", ...COUNT_NAMES] }, (chunk) => {
    const values = Object.fromEntries(COUNT_NAMES.map((name) => [name, chunk.numbers(name, Float64Array)]));
    chunk.numbers("part", Uint32Array).forEach((number, row) => {
      const part = parts[number];
      for (const [name, column] of part.columns) column[part.filled] = values[name][row];
      part.filled++;
    });
  });
  return parts.map(({ summary, columns }) => ({
    ...summary,
    counts: Object.fromEntries(columns) as TablePart["counts"],
  }));
}

function checkSummaries(summaries: PartSummary[]): void {
  if (summaries.length === 0) {
    throw new DigestError(
      "The table has no rows. Check that the log, and any `where` condition, leaves some.",
    );
  }
  for (const { section, badColumn } of summaries) {
    if (badColumn !== null)
      inconsistent(`a ${JSON.stringify(section)} row has no whole number in ${badColumn}`);
  }
  const cells = sum(summaries.map(({ section, size }) => (section === "cell" ? size : 0)));
  if (cells > MAX_CELLS) {
    throw new LimitError(
      `The table has ${cells} cells, past the limit of ${MAX_CELLS}. Make the query with \`suppress\`.`,
    );
  }
}
