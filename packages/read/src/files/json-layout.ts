import { statSync } from "node:fs";
import { type Database, QueryFailure } from "../duckdb/database";
import { describe } from "../duckdb/describe";
import { literal, pathList } from "../duckdb/quote";
import { hasAllKeys, patternOf } from "./json-pattern";
import { MAX_LINE_BYTES, readHead } from "./raw-bytes";
import { type Field, type Layout, type LogFile, numberedRelation, TEXT, typeName } from "./table";

const FIRST_RECORDS = 2048;
const ALL_RECORDS = -1;
/** A file this small is read whole as quickly as it is checked. */
const SMALL_BYTES = 2 ** 18;

function withTextValues({ name, shape }: Field): Field {
  if ("kind" in shape) return { name, shape: TEXT };
  if ("list" in shape) return { name, shape: { list: withTextValues({ name, shape: shape.list }).shape } };
  return { name, shape: { fields: shape.fields.map(withTextValues) } };
}

function formatOf(file: LogFile): string {
  const start = readHead(file.contentPath, 4096).toString();
  if (/^\s*\[/.test(start)) return "array";
  return /^\s*\{\s*\n/.test(start) ? "unstructured" : "newline_delimited";
}

/** Keys and nesting are taken from every record. Values are read as text, as in a CSV file. */
export async function jsonLayout(database: Database, file: LogFile): Promise<Layout> {
  const format = formatOf(file);
  const source = (files: readonly LogFile[]): string =>
    `${pathList(files.map((each) => each.contentPath))}, format = '${format}', ` +
    `hive_partitioning = false, compression = 'uncompressed', maximum_object_size = ${MAX_LINE_BYTES}`;
  const reader = (files: readonly LogFile[], settings: string): string =>
    `read_json(${source(files)}, records = true, ${settings})`;
  const holdNoMore = (files: readonly LogFile[], fields: Field[]): Promise<boolean> =>
    database
      .rows(
        `SELECT 1 AS one FROM read_json_objects(${source(files)})
         WHERE NOT regexp_full_match(json, ${literal(patternOf({ fields }))}) LIMIT 1`,
      )
      .then(
        (others) => others.length === 0,
        (error) => {
          // There are too many keys for a pattern, or a record is broken. The full look says which.
          if (error instanceof QueryFailure) return false;
          throw error;
        },
      );
  const fieldsIn = (records: number): Promise<Field[]> =>
    describe(
      database,
      reader(
        [file],
        `sample_size = ${records}, field_appearance_threshold = 0, map_inference_threshold = -1`,
      ),
    );
  const first = statSync(file.contentPath).size > SMALL_BYTES && (await fieldsIn(FIRST_RECORDS));
  const found = first && (await holdNoMore([file], first)) ? first : await fieldsIn(ALL_RECORDS);
  const fields = found.map(withTextValues);
  const types = fields.map(({ name, shape }) => `${literal(name)}: ${literal(typeName(shape))}`).join(", ");
  return {
    signature: JSON.stringify([format, fields]),
    fields,
    async isSharedBy(others): Promise<boolean> {
      const isComplete = hasAllKeys(found);
      const startsAlike = (other: LogFile): boolean =>
        formatOf(other) === format && isComplete(readHead(other.contentPath, SMALL_BYTES).toString());
      return others.every(startsAlike) && holdNoMore(others, found);
    },
    relation: (files) => numberedRelation(reader(files, `columns = {${types}}`), fields),
  };
}
