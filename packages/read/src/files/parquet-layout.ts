import type { Database } from "../duckdb/database";
import { describe } from "../duckdb/describe";
import { pathList } from "../duckdb/quote";
import { type Field, fieldName, type Layout, type LogFile, numberedRelation, TEXT } from "./table";

function paths(files: readonly LogFile[]): string {
  return pathList(files.map((file) => file.contentPath));
}

function reader(files: readonly LogFile[]): string {
  return `read_parquet(${paths(files)}, hive_partitioning = false)`;
}

/** The fields that hold decimals of over 38 digits, such as BigQuery's BIGNUMERIC. DuckDB passes them off as doubles. */
async function wideDecimals(database: Database, file: LogFile, fields: readonly Field[]): Promise<number[]> {
  const doubles = [...fields.entries()].filter(([, { shape }]) => "kind" in shape && shape.type === "DOUBLE");
  if (doubles.length === 0) return [];
  const wide = await database.rows<{ name: string }>(
    `SELECT name FROM parquet_schema(${paths([file])}) WHERE "precision" > 38`,
  );
  return doubles.filter(([, field]) => wide.some(({ name }) => name === field.name)).map(([index]) => index);
}

async function haveOneSchema(database: Database, files: readonly LogFile[]): Promise<boolean> {
  const schemas = await database.rows(
    `SELECT DISTINCT list(entry::VARCHAR ORDER BY column_id) AS entries
     FROM (SELECT file_name, column_id, row(*COLUMNS(* EXCLUDE (file_name))) AS entry FROM parquet_schema(${paths(files)}))
     GROUP BY file_name LIMIT 2`,
  );
  return schemas.length === 1;
}

/** Files are read together only when their types agree, since DuckDB would cast the rest to those of the first. */
export async function parquetLayout(database: Database, file: LogFile): Promise<Layout> {
  const stored = await describe(database, reader([file]));
  const wide = await wideDecimals(database, file, stored);
  const fields = stored.map((field, index) => (wide.includes(index) ? { ...field, shape: TEXT } : field));
  // 123456789 arrives as 123456789.00000001. Its first 14 digits are sound, and a longer id then shows as rounded.
  const repairs = wide.map(fieldName).map((name) => `printf('%.14g', ${name}) AS ${name}`);
  return {
    signature: JSON.stringify(["parquet", stored, wide]),
    fields,
    isSharedBy: (others) => haveOneSchema(database, [file, ...others]),
    relation(files): string {
      const relation = numberedRelation(reader(files), fields);
      return wide.length === 0 ? relation : `(SELECT * REPLACE (${repairs.join(", ")}) FROM ${relation})`;
    },
  };
}
