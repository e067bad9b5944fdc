import { identifier } from "../duckdb/quote";
import type { Note } from "./note";

/** How a value is stored. Text and JSON files hold only `text`; `other` is read through its text, as is `time` except as a time. */
export type Kind = "integer" | "float" | "boolean" | "text" | "time" | "other";

/** The type of a column, with DuckDB's name for each value in it. */
export type Shape = { kind: Kind; type: string } | { list: Shape } | { fields: Field[] };

/** A column of a file, or a member of a struct. */
export interface Field {
  name: string;
  shape: Shape;
}

/** The shape of every value in a text file. */
export const TEXT: Shape = { kind: "text", type: "VARCHAR" };

/** DuckDB's name for a shape. */
export function typeName(shape: Shape): string {
  if ("kind" in shape) return shape.type;
  if ("list" in shape) return `${typeName(shape.list)}[]`;
  return `STRUCT(${shape.fields.map((field) => `${identifier(field.name)} ${typeName(field.shape)}`).join(", ")})`;
}

/** A value, or a list of values, in each row. Members of structs are named `parent.member`. */
export interface Column {
  name: string;
  /** Selects it from the table's relation. */
  sql: string;
  kind: Kind;
  isList: boolean;
  /** The index of the table's field that holds it. */
  field: number;
  /** Of text with dates such as 31/01/2026: the order of their parts if it is clear, and what to expect of a bad one. */
  dates?: { format?: string; advice: string };
}

/** One file that was read. */
export interface SourceFile {
  path: string;
  format: "csv" | "json" | "parquet" | "arrow" | "digest" | "npz";
  bytes: number;
}

/** A file ready for DuckDB. */
export interface LogFile extends SourceFile {
  /** Its place among the files of one call. */
  number: number;
  /** Where its own bytes can be read again: itself, or the copy of a pipe. */
  savedPath: string;
  /** The absolute path of its content: itself, or a temporary copy that is unpacked and in UTF-8. */
  contentPath: string;
  /** Of delimited text: those of `ID_MARKS` that are nowhere in it. */
  lacks?: readonly IdMark[];
}

/** An id needs cleaning only if it holds one of these: a space pads it, and the others spell it as a float. */
export const ID_MARKS = [" ", ".", "+"] as const;
export type IdMark = (typeof ID_MARKS)[number];

/** How one file is read. Files whose layouts have the same `signature` are read as one table. */
export interface Layout {
  signature: string;
  fields: Field[];
  /** A relation with the fields under their `fieldName`, then `file_index` into `files`. */
  relation(files: readonly LogFile[]): string;
  /** Whether other files of this format surely have this layout too, where that is quicker to tell than their own. */
  isSharedBy?(files: readonly LogFile[]): Promise<boolean>;
  /** Must be called with the fields a query uses before it runs, for formats that DuckDB cannot open itself. */
  load?(fields: ReadonlySet<number>, files: readonly LogFile[]): Promise<void>;
  /** Of delimited text only. */
  text?: {
    delimiter: string;
    width: number;
    linesAbove: number;
    firstRows: string[][];
    hasStrayQuotes?: boolean;
  };
}

/** Files with one layout. */
export interface Table extends Omit<Layout, "signature" | "isSharedBy" | "load"> {
  /** `Layout.load` for all its files. */
  load?(fields: ReadonlySet<number>): Promise<void>;
  files: LogFile[];
  columns: Column[];
  /** What was interpreted or passed over in opening it. */
  notes?: Note[];
  /** The relation over all its files. Besides the fields, it has each file's `number` as `file_number`. */
  from: string;
}

/** The marks that a column may hold. Looking for them in a file's bytes is far faster than in each of its values. */
export function marksIn({ text, files }: Table, { sql, field }: Column): readonly IdMark[] {
  const isAsSaved = text && field < text.width && sql === fieldName(field);
  return ID_MARKS.filter((mark) => !isAsSaved || !files.every(({ lacks }) => lacks?.includes(mark)));
}

/** The files of several tables, in the order that they were given. */
export function filesIn(tables: readonly Table[]): LogFile[] {
  return tables.flatMap((table) => table.files).sort((left, right) => left.number - right.number);
}

/** Those files as a result lists them. */
export function sourceFiles(tables: readonly Table[]): SourceFile[] {
  return filesIn(tables).map(({ path, format, bytes }) => ({ path, format, bytes }));
}

function columnsWithin({ name, shape }: Field, sql: string, field: number): Column[] {
  if ("kind" in shape) return [{ name, sql, kind: shape.kind, isList: false, field }];
  if ("fields" in shape) {
    return shape.fields.flatMap((member, index) =>
      columnsWithin(
        { ...member, name: `${name}.${member.name}` },
        `struct_extract_at(${sql}, ${index + 1})`,
        field,
      ),
    );
  }
  return columnsWithin({ name, shape: shape.list }, "entry", field)
    .filter((column) => !column.isList)
    .map((column) => ({
      ...column,
      sql: column.sql === "entry" ? sql : `list_transform(${sql}, lambda entry: ${column.sql})`,
      isList: true,
    }));
}

/** Flattens fields into columns. Lists of lists can play no role, and are left out. */
export function columnsOf(fields: readonly Field[]): Column[] {
  return fields.flatMap((field, index) => columnsWithin(field, fieldName(index), index));
}

/** Gives the output of a DuckDB file reader the names that `Layout.relation` promises. */
export function numberedRelation(reader: string, fields: readonly Field[]): string {
  return `(SELECT *, file_index FROM ${reader} t(${fields.map((_, index) => fieldName(index)).join(", ")}))`;
}

/** The name of a field inside queries, which no column that `where` mentions is likely to share. */
export function fieldName(index: number): string {
  return `__field${index}`;
}
