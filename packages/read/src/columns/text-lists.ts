import type { Database } from "../duckdb/database";
import { literal } from "../duckdb/quote";
import { sampleColumn } from "../files/sample-column";
import type { Column, Table } from "../files/table";

/** Whether a text column holds lists as Python, JSON or PostgreSQL print them: `[1, 2]`, `['a']`, `{1,2}`. */
export async function holdsPrintedLists(database: Database, table: Table, column: Column): Promise<boolean> {
  if (column.isList || column.kind !== "text") return false;
  const values = await sampleColumn(database, table, column);
  return values.length > 0 && values.every((value) => /^(\[.*\]|\{[^:]*\})$/s.test(value.trim()));
}

/** What does not parse stays `whole`, and is then refused as a value or for its length. */
function parsedList(bracketed: string, whole: string): string {
  // DuckDB would take a no-break space after a comma for part of the next id.
  return `coalesce(TRY_CAST(replace(${bracketed}, ',' || chr(160), ',') AS VARCHAR[]), [${whole}])`;
}

/** A text column as lists. Without a separator, they are in brackets, with commas between entries. */
export function asList(column: Column, separator: string | undefined): Column {
  if (column.isList || column.kind !== "text") return column;
  const text = `trim(${column.sql})`;
  const isBracketed = `(${text} LIKE '[%]' OR ${text} LIKE '{%}')`;
  const inner = `CASE WHEN ${isBracketed} THEN trim(${text}[2:-2]) ELSE ${text} END`;
  const printed = parsedList(`'[' || ${inner} || ']'`, text);
  const split =
    separator === " "
      ? `regexp_split_to_array(${inner}, '\\s+')`
      : `list_transform(string_split(${inner}, ${literal(separator ?? "")}), lambda entry: trim(entry))`;
  const isPrinted = separator === undefined || separator === ",";
  // Trimming and slicing are slow, and a list as programs print it needs neither.
  const isTidy = `${column.sql} BETWEEN '[!' AND '[~' AND ${column.sql} <> '[]' AND suffix(${column.sql}, ']')`;
  const shortCut = isPrinted ? `WHEN ${isTidy} THEN ${parsedList(column.sql, column.sql)} ` : "";
  return {
    ...column,
    sql: `CASE ${shortCut}WHEN ${inner} <> '' THEN ${isPrinted ? printed : split} END`,
    isList: true,
  };
}

/** The place of each entry of a list, from 1, as a column with no name. */
export function placesIn(list: Column): Column {
  return { ...list, name: "", kind: "integer", sql: `range(1, len(${list.sql}) + 1)` };
}
