import { FileError } from "@feedaudit/contract";
import { quoted } from "../columns/find-column";
import type { Database } from "../duckdb/database";
import { pathList } from "../duckdb/quote";
import { MAX_LINE_BYTES } from "../files/raw-bytes";
import { fieldName, type Layout, numberedRelation, type Table, TEXT } from "../files/table";

const FIELDS = [{ name: "line", shape: TEXT }];
const LINE = fieldName(0);

/** Text whose lines differ in their number of cells, as one column. `start` is how the file begins. */
export function linesLayout(start: string): Layout {
  // No line holds a unit separator, so none is split.
  const settings = `auto_detect = false, header = false, hive_partitioning = false, compression = 'none', strict_mode = false,
    delim = '\u001f', quote = '', escape = '', max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${4 * MAX_LINE_BYTES},
    columns = {${LINE}: 'VARCHAR'}`;
  return {
    signature: "lines",
    fields: FIELDS,
    relation: (files) =>
      numberedRelation(`read_csv(${pathList(files.map((file) => file.contentPath))}, ${settings})`, FIELDS),
    text: { delimiter: "\n", width: 1, linesAbove: 0, firstRows: [[start]] },
  };
}

/** Whether a log is made of lines alone, and starts as `test` wants. */
export function holdsLines(tables: readonly Table[], test: (start: string) => boolean): boolean {
  return tables.every(({ text }) => text?.delimiter === "\n" && test(text.firstRows[0][0]));
}

/** A relation with each line's number and its tab-separated `cells`. A line that is not valid is an error. */
export async function cellsOf(
  database: Database,
  table: Table,
  { isValid, expected }: { isValid: string; expected: string },
): Promise<string> {
  const lines = `(SELECT file_number, line, string_split(text, chr(9)) AS cells
    FROM (SELECT file_number, row_number() OVER () AS line, rtrim(replace(${LINE}, '"', ''), ' ' || chr(9)) AS text FROM ${table.from})
    WHERE text <> '')`;
  const [bad] = await database.rows<{ file: number; cells: string[] }>(
    `SELECT file_number AS file, cells FROM ${lines} WHERE NOT coalesce(${isValid}, false) LIMIT 1`,
  );
  if (!bad) return lines;
  throw new FileError(
    `${table.files.find(({ number }) => number === bad.file)?.path} has the line ${quoted(bad.cells.join(" "))}; ` +
      `expected ${expected}, with tabs between. Complete or remove the line.`,
  );
}
