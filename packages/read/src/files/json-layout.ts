import type { Database } from "../duckdb/database";
import { describe } from "../duckdb/describe";
import { literal, pathList } from "../duckdb/quote";
import { bytePattern, MAX_LINE_BYTES, readHead, someLines } from "./raw-bytes";
import { type Field, type Layout, type LogFile, numberedRelation, TEXT, typeName } from "./table";

const FIRST_RECORDS = 2048;
const ALL_RECORDS = -1;

function withTextValues({ name, shape }: Field): Field {
  if ("kind" in shape) return { name, shape: TEXT };
  if ("list" in shape) return { name, shape: { list: withTextValues({ name, shape: shape.list }).shape } };
  return { name, shape: { fields: shape.fields.map(withTextValues) } };
}

/** Whether later records may have what the first lacked. In flat records, that can only be a key under a new name. */
async function mayHaveMore(file: LogFile, fields: readonly Field[], signal?: AbortSignal): Promise<boolean> {
  // A key that has only been null comes as one of these types, which no value has, and may yet hold a list.
  if (fields.some(({ shape }) => !("kind" in shape) || ["SQLNULL", "INTEGER"].includes(shape.type)))
    return true;
  const newKey = new RegExp(`"\\s*:(?<!"(?:${fields.map(({ name }) => bytePattern(name)).join("|")})"\\s*:)`);
  return someLines(file.contentPath, (block) => newKey.test(block.toString("latin1")), signal);
}

/** Keys and nesting are taken from every record. Values are read as text, as in a CSV file. */
export async function jsonLayout(database: Database, file: LogFile): Promise<Layout> {
  const start = (await readHead(file.contentPath, 4096)).toString();
  const format = /^\s*\[/.test(start)
    ? "array"
    : /^\s*\{\s*\n/.test(start)
      ? "unstructured"
      : "newline_delimited";
  const reader = (files: readonly LogFile[], settings: string): string =>
    `read_json(${pathList(files.map((each) => each.contentPath))}, format = '${format}', records = true, ` +
    `hive_partitioning = false, compression = 'uncompressed', maximum_object_size = ${MAX_LINE_BYTES}, ${settings})`;
  const fieldsIn = (records: number): Promise<Field[]> =>
    describe(
      database,
      reader(
        [file],
        `sample_size = ${records}, field_appearance_threshold = 0, map_inference_threshold = -1`,
      ),
    );
  const first = await fieldsIn(FIRST_RECORDS);
  const found = (await mayHaveMore(file, first, database.signal)) ? await fieldsIn(ALL_RECORDS) : first;
  const fields = found.map(withTextValues);
  const types = fields.map(({ name, shape }) => `${literal(name)}: ${literal(typeName(shape))}`).join(", ");
  return {
    signature: JSON.stringify([format, fields]),
    fields,
    relation: (files) => numberedRelation(reader(files, `columns = {${types}}`), fields),
  };
}
