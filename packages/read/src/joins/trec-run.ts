import { FileError } from "@feedaudit/contract";
import { quoted } from "../columns/find-column";
import type { Database } from "../duckdb/database";
import { linesLayout } from "../events/lines";
import { readHead } from "../files/raw-bytes";
import { type Field, fieldName, type Layout, type LogFile, TEXT } from "../files/table";

/** The column of a run's first field, which may be the log's query or its feed. */
export const TOPIC = "trec topic";

const FIELDS: Field[] = [
  { name: TOPIC, shape: TEXT },
  { name: "item", shape: TEXT },
  { name: "rank", shape: { kind: "integer", type: "BIGINT" } },
  { name: "score", shape: { kind: "float", type: "DOUBLE" } },
];

const START_BYTES = 2 ** 14;
const FORM = "query Q0 document rank score run";
const LINE = /^\S+\s+(?:Q0|\d+)\s+\S+\s+[\d.]+\s+[-+]?\.?\d\S*(?:\s|$)/i;

/**
 * The layout of a TREC run, if the file starts as one. As in trec_eval, fields have any white space between, lines
 * that are blank or start with # are passed over, and the rank field is ignored: a query's documents go by falling
 * score, and ties by falling id.
 */
export async function trecLayout(database: Database, file: LogFile): Promise<Layout | undefined> {
  if (file.format !== "csv") return undefined;
  const start = readHead(file.contentPath, START_BYTES).toString();
  if (
    !LINE.test(
      start
        .split("\n")
        .map((line) => line.trim())
        .find((line) => /^[^#]/.test(line)) ?? "",
    )
  )
    return undefined;
  const lines = (files: readonly LogFile[]): string =>
    `(SELECT *, TRY_CAST(cells[5] AS DOUBLE) AS score FROM
      (SELECT file_index, regexp_extract_all(${fieldName(0)}, '[^\\s\\x{feff}]+') AS cells FROM ${linesLayout(start).relation(files)})
      WHERE NOT prefix(cells[1], '#'))`;
  const [bad] = await database.rows<{ cells: string[] }>(
    `SELECT cells FROM ${lines([file])} WHERE NOT coalesce(isfinite(score), false) LIMIT 1`,
  );
  if (bad) {
    throw new FileError(
      `${file.path} is a TREC run, and has the line ${quoted(bad.cells.join(" "))}; expected "${FORM}", with a finite score. Correct or remove the line.`,
    );
  }
  const rank = "row_number() OVER (PARTITION BY topic ORDER BY score DESC, item DESC)";
  const columns = ["topic", "item", rank, "score"].map((sql, index) => `${sql} AS ${fieldName(index)}`);
  return {
    signature: "trec",
    fields: FIELDS,
    relation: (files) =>
      `(SELECT ${columns.join(", ")}, file_index FROM (SELECT cells[1] AS topic, cells[3] AS item, score, file_index FROM ${lines(files)}))`,
  };
}
