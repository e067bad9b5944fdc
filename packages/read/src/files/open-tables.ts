import { dirname } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import type { Database } from "../duckdb/database";
import { literal } from "../duckdb/quote";
import { csvLayout, type HeaderHints } from "./csv/csv-layout";
import { strayQuoteNotes } from "./csv/quoting";
import { explainFailure } from "./explain-failure";
import { groupByLayout } from "./group-by-layout";
import { jsonLayout } from "./json-layout";
import { listFiles, noDataIn, type Skipped, skippedNotes } from "./list-files";
import { parquetLayout } from "./parquet-layout";
import { pause } from "./raw-bytes";
import { stageFiles } from "./stage-file";
import { columnsOf, fieldName, filesIn, type Layout, type LogFile, type Table, TEXT } from "./table";

async function layoutOf(database: Database, file: LogFile, hints: HeaderHints): Promise<Layout> {
  if (file.format === "csv") return csvLayout(database, file, hints);
  if (file.format === "json") return jsonLayout(database, file);
  if (file.format === "parquet") return parquetLayout(database, file);
  return (await import("./arrow/arrow-layout")).arrowLayout(database, file);
}

/** The values that Hive and Spark keep in folder names, such as `day=2025-01-31`. */
function partitionsOf(file: LogFile): Map<string, string> {
  const pairs = [...dirname(file.path).matchAll(/([^/\\=]+)=([^/\\]*)/g)];
  return new Map(
    pairs.map(([, name, value]) => [
      name,
      value === "__HIVE_DEFAULT_PARTITION__" ? "" : decodePercents(value),
    ]),
  );
}

function tableOf(layout: Layout, files: LogFile[]): Table {
  const partitions = [...new Set(files.flatMap((file) => [...partitionsOf(file).keys()]))].filter(
    (name) => !layout.fields.some((field) => field.name === name),
  );
  const fields = [...layout.fields, ...partitions.map((name) => ({ name, shape: TEXT }))];
  const relation = (some: readonly LogFile[]): string => {
    const perFile = (value: (file: LogFile) => string | number): string =>
      `[${some.map(value).join(", ")}][file_index::BIGINT + 1]`;
    const added = partitions.map(
      (name, index) =>
        `${perFile((file) => literal(partitionsOf(file).get(name) ?? ""))} AS ${fieldName(layout.fields.length + index)}`,
    );
    added.push(`${perFile((file) => file.number)} AS file_number`);
    return `(SELECT *, ${added.join(", ")} FROM ${layout.relation(some)})`;
  };
  const load = async (used: ReadonlySet<number>): Promise<void> => layout.load?.(used, files);
  return { ...layout, load, fields, files, columns: columnsOf(fields), relation, from: relation(files) };
}

/** Opens the files and folders at `paths`, as one table for each distinct layout among them. */
export async function openTables(
  database: Database,
  paths: readonly string[],
  options: HeaderHints & {
    encoding?: string;
    /** The layout of a file that the caller knows better. */
    layoutFor?: (database: Database, file: LogFile) => Promise<Layout | undefined>;
  },
): Promise<Table[]> {
  const skipped: Skipped[] = [];
  const listed = await listFiles(paths, skipped);
  const staged = await stageFiles(database, listed, options.encoding);
  for (const [at, path] of listed.entries()) if (!staged[at]) skipped.push({ path, reason: "empty" });
  const groups = await groupByLayout(
    staged.filter((file) => file !== undefined),
    async (file) => {
      await pause(database.signal);
      try {
        return (await options.layoutFor?.(database, file)) ?? (await layoutOf(database, file, options));
      } catch (error) {
        throw explainFailure(error, [file]);
      }
    },
  );
  if (groups.length === 0) throw noDataIn(paths, skipped);
  const tables = groups.map(({ layout, files }) => tableOf(layout, files));
  const unquoted = filesIn(tables.filter(({ text }) => text?.hasStrayQuotes));
  tables[0].notes = [...skippedNotes(skipped), ...strayQuoteNotes(unquoted)];
  return tables;
}
