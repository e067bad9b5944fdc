import { open } from "node:fs/promises";
import { CompressionType, compressionRegistry, type RecordBatch, RecordBatchReader } from "apache-arrow";
import { decompress } from "fzstd";
import { decompressFrameSync } from "lz4-napi";
import { FileError } from "../../../errors";
import type { Database } from "../../duckdb/database";
import { typeName } from "../json-layout";
import { type Field, fieldName, type Layout, type LogFile } from "../table";
import { copyArrow, logicalType, shapeOfArrow } from "./arrow-columns";

let tables = 0;

/** Arrow views these bytes as 64-bit numbers, and zstd may hand back a stored block where it lies. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

async function withReader<Value>(
  database: Database,
  file: LogFile,
  job: (reader: RecordBatchReader & AsyncIterable<RecordBatch>) => Promise<Value>,
): Promise<Value> {
  compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => aligned(decompress(bytes)) });
  compressionRegistry.set(CompressionType.LZ4_FRAME, {
    decode: (bytes) => decompressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
  });
  const handle = await open(file.contentPath);
  try {
    return await job(await (await RecordBatchReader.from(handle)).open());
  } catch (cause) {
    database.signal?.throwIfAborted();
    throw new FileError(
      `${file.path} is not a whole Arrow file (${(cause as Error).message}). Copy or export it again.`,
      { cause },
    );
  } finally {
    await handle.close();
  }
}

/** DuckDB reads Arrow only through a downloaded extension, so the fields in use are copied into a table. */
export async function arrowLayout(database: Database, file: LogFile): Promise<Layout> {
  const { engine, connection } = database;
  const table = `arrow_${tables++}`;
  const fields: Field[] = await withReader(database, file, async ({ schema }) =>
    schema.fields.map(({ name, type }) => ({ name, shape: shapeOfArrow(type) })),
  );
  let loaded: number[] = [];

  async function load(wanted: ReadonlySet<number>): Promise<void> {
    const indexes = [...new Set([...loaded, ...wanted])].filter((index) => index < fields.length);
    if (indexes.length === loaded.length) return;
    loaded = indexes;
    const columns = indexes.map((index) => `${fieldName(index)} ${typeName(fields[index].shape)}`);
    await database.run(`CREATE OR REPLACE TABLE ${table} (${columns.join(", ")})`);
    const chunk = engine.create_data_chunk(indexes.map((index) => logicalType(engine, fields[index].shape)));
    const appender = engine.appender_create(connection, null, table);
    await withReader(database, file, async (reader) => {
      for await (const batch of reader) {
        database.signal?.throwIfAborted();
        for (let start = 0; start < batch.numRows; start += engine.vector_size()) {
          const end = Math.min(batch.numRows, start + engine.vector_size());
          engine.data_chunk_reset(chunk);
          for (const [at, index] of indexes.entries()) {
            copyArrow(
              engine,
              engine.data_chunk_get_vector(chunk, at),
              batch.data.children[index],
              start,
              end,
            );
          }
          engine.data_chunk_set_size(chunk, end - start);
          engine.append_data_chunk(appender, chunk);
        }
      }
    }).finally(() => engine.appender_close_sync(appender));
  }

  return { signature: table, fields, load, relation: () => `(SELECT *, 0 AS file_index FROM ${table})` };
}
