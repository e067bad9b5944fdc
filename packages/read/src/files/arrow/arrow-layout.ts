import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { FileError } from "@feedaudit/contract";
import { CompressionType, compressionRegistry, type RecordBatch, RecordBatchReader } from "apache-arrow";
import { decompress } from "fzstd";
import { decompressFrameSync } from "lz4-napi";
import type { Database } from "../../duckdb/database";
import { pause } from "../raw-bytes";
import { type Field, fieldName, type Layout, type LogFile, type Shape, typeName } from "../table";
import { copyArrow, logicalType, shapeOfArrow } from "./arrow-columns";
import { arrowHandle, unwantedRanges } from "./skip-fields";
import { isStandIn, withStandIns } from "./stand-ins";

/** What lies between the last batch of a file and its footer: the mark that ends a stream. */
const END_BYTES = 8;
const MOST_PADDING = 64;
const FILE_NUMBER: Shape = { kind: "integer", type: "INTEGER" };

let tables = 0;

/** A sound Arrow file that cannot be read here. The message follows its path. */
class Unreadable extends Error {}

/** Arrow views these bytes as 64-bit numbers, and zstd may hand back a stored block where it lies. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

/** Runs `job` on an open file. Whatever Arrow throws is the file's fault. */
async function withFile<Value>(
  database: Database,
  file: LogFile,
  job: (fd: number) => Promise<Value>,
): Promise<Value> {
  compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => aligned(decompress(bytes)) });
  compressionRegistry.set(CompressionType.LZ4_FRAME, {
    decode: (bytes) => decompressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
  });
  await pause(database.signal);
  const fd = openSync(file.contentPath, "r");
  try {
    return await withStandIns(() => job(fd));
  } catch (cause) {
    database.signal?.throwIfAborted();
    const { message } = cause as Error;
    const fault =
      cause instanceof Unreadable
        ? message
        : message.startsWith("Unrecognized type")
          ? `has a column of an Arrow type that cannot be read (${message}). Drop it, or save the file as Parquet`
          : `is not a whole Arrow file (${message}). Copy or export it again`;
    throw new FileError(`${file.path} ${fault}.`, { cause });
  } finally {
    closeSync(fd);
  }
}

async function openReader(
  ...file: Parameters<typeof arrowHandle>
): Promise<RecordBatchReader & AsyncIterable<RecordBatch>> {
  return (await RecordBatchReader.from(arrowHandle(...file))).open({ autoDestroy: false });
}

/** The footer of the last of several files would be taken to describe the first. */
function refuseJoinedFiles(fd: number, { footer }: RecordBatchReader): void {
  const blocks = [...(footer?.recordBatches() ?? []), ...(footer?.dictionaryBatches() ?? [])];
  if (blocks.length === 0) return;
  const end = blocks.reduce(
    (most, block) => Math.max(most, block.offset + block.metaDataLength + block.bodyLength),
    0,
  );
  const { size } = fstatSync(fd);
  // A file ends with its footer, the footer's length in 4 bytes, and ARROW1.
  const buffer = Buffer.alloc(4);
  readSync(fd, buffer, 0, 4, size - 10);
  if (size - 10 - buffer.readInt32LE() - end <= END_BYTES + MOST_PADDING) return;
  throw new Unreadable("holds several Arrow files end to end. Give them one by one");
}

/** Every batch of a file, or of any number of streams that follow one another. */
async function* batchesOf(fd: number, indexes: number[]): AsyncGenerator<RecordBatch> {
  const reader = await openReader(fd);
  const { schema } = reader;
  const standIn = indexes.map((index) => schema.fields[index]).find(isStandIn);
  if (standIn) {
    throw new Unreadable(
      `stores ${JSON.stringify(standIn.name)} run-end encoded or as list views, which cannot be read. Save it as a plain column`,
    );
  }
  if (reader.isFile()) {
    refuseJoinedFiles(fd, reader);
    yield* await openReader(fd, unwantedRanges(fd, reader, indexes));
    return;
  }
  do {
    for await (const batch of reader) {
      if (String(reader.schema) !== String(schema))
        throw new Unreadable(
          "holds several Arrow streams with different columns. Save each as a file of its own",
        );
      yield batch;
    }
  } while (!(await reader.reset().open({ autoDestroy: false })).closed);
}

/** Appends the fields at `indexes` to a table that has just those columns, and then the number of the file. */
async function appendFields(
  database: Database,
  table: string,
  files: readonly LogFile[],
  fields: readonly Field[],
  indexes: number[],
): Promise<void> {
  const { engine, connection } = database;
  const shapes = indexes.map((index) => fields[index].shape);
  const chunk = engine.create_data_chunk([...shapes, FILE_NUMBER].map((shape) => logicalType(engine, shape)));
  const numbers = new Int32Array(engine.vector_size());
  const appender = engine.appender_create(connection, null, table);
  async function appendFile(fd: number): Promise<void> {
    for await (const { numRows, data } of batchesOf(fd, indexes)) {
      await pause(database.signal);
      for (let start = 0; start < numRows; start += engine.vector_size()) {
        const end = Math.min(numRows, start + engine.vector_size());
        engine.data_chunk_reset(chunk);
        for (const [column, index] of indexes.entries()) {
          copyArrow(engine, engine.data_chunk_get_vector(chunk, column), data.children[index], start, end);
        }
        const last = engine.data_chunk_get_vector(chunk, indexes.length);
        engine.copy_data_to_vector(last, 0, numbers.buffer, 0, numbers.byteLength);
        engine.data_chunk_set_size(chunk, end - start);
        engine.append_data_chunk(appender, chunk);
      }
    }
  }
  try {
    for (const file of files) {
      numbers.fill(file.number);
      await withFile(database, file, appendFile);
    }
  } finally {
    engine.appender_close_sync(appender);
  }
}

function fieldsOf(database: Database, file: LogFile): Promise<Field[]> {
  return withFile(database, file, async (fd) =>
    (await openReader(fd)).schema.fields.map(({ name, type }) => ({ name, shape: shapeOfArrow(type) })),
  );
}

/** DuckDB reads Arrow only through a downloaded extension, so the fields in use are copied into a table. */
export async function arrowLayout(database: Database, file: LogFile): Promise<Layout> {
  const table = `arrow_${tables++}`;
  const fields = await fieldsOf(database, file);
  const createTable = (indexes: number[]): Promise<void> => {
    const columns = indexes.map((index) => `${fieldName(index)} ${typeName(fields[index].shape)}`);
    return database.run(`CREATE OR REPLACE TABLE ${table} (${[...columns, "file INTEGER"].join(", ")})`);
  };
  // Until something is loaded, queries can be checked against an empty table.
  await createTable([...fields.keys()]);
  let loaded: number[] = [];

  async function load(wanted: ReadonlySet<number>, files: readonly LogFile[]): Promise<void> {
    const indexes = [...new Set([...loaded, ...wanted])].filter((index) => index in fields);
    if (indexes.length === loaded.length) return;
    // A load that fails leaves part of the rows, which no later pass may take for the whole.
    loaded = [];
    await createTable(indexes);
    await appendFields(database, table, files, fields, indexes);
    loaded = indexes;
  }

  function relation(files: readonly LogFile[]): string {
    const places: (number | undefined)[] = [];
    for (const [place, { number }] of files.entries()) places[number] = place;
    const list = Array.from(places, (place) => place ?? "NULL").join(", ");
    return `(SELECT * EXCLUDE (file), [${list}][file + 1] AS file_index FROM ${table} WHERE file_index IS NOT NULL)`;
  }

  const signatureOf = (own: Field[]): string => JSON.stringify(["arrow", own]);
  const signature = signatureOf(fields);

  async function isSharedBy(others: readonly LogFile[]): Promise<boolean> {
    for (const other of others) if (signatureOf(await fieldsOf(database, other)) !== signature) return false;
    return true;
  }

  return { signature, fields, load, relation, isSharedBy };
}
