import type { DataChunk } from "@duckdb/node-bindings";
import { withRoom } from "@feedaudit/logs";
import { Chunk } from "./chunk";
import type { Engine } from "./engine";

/** Enough rows that a table of ids is used many times over before other work pushes it out of the processor's cache. */
const PILE_ROWS = 2 ** 16;

/** The bytes that a row takes in each column, or undefined if any is not a plain number. */
export function numberWidths(engine: Engine, handle: DataChunk): number[] | undefined {
  const { Type } = engine;
  const typesByWidth = [
    [Type.BOOLEAN, Type.TINYINT, Type.UTINYINT],
    [Type.SMALLINT, Type.USMALLINT],
    [Type.INTEGER, Type.UINTEGER],
    [Type.BIGINT, Type.UBIGINT, Type.DOUBLE],
  ];
  const powers = Array.from({ length: engine.data_chunk_get_column_count(handle) }, (_, column) => {
    const type = engine.vector_get_column_type(engine.data_chunk_get_vector(handle, column));
    return typesByWidth.findIndex((types) => types.includes(engine.get_type_id(type)));
  });
  return powers.includes(-1) ? undefined : powers.map((power) => 2 ** power);
}

/** Chunks of numbers, gathered to be taken as one. Texts cannot be, since DuckDB frees them with their chunk. */
export class ChunkPile extends Chunk {
  private readonly columns: Uint8Array[];

  constructor(
    engine: Engine,
    handle: DataChunk,
    names: readonly string[],
    private readonly widths: readonly number[],
    private readonly take: (chunk: Chunk) => void,
  ) {
    super(engine, handle, names);
    this.columns = names.map(() => new Uint8Array(0));
    this.size = 0;
    this.ends = [];
  }

  add(chunk: Chunk): void {
    const { columns, widths, names, size } = this;
    if (chunk.hasNull()) {
      this.flush();
      this.take(chunk);
      return;
    }
    for (let column = 0; column < columns.length; column++) {
      const width = widths[column];
      columns[column] = withRoom(columns[column], (size + chunk.size) * width);
      columns[column].set(chunk.bytes(names[column], width), size * width);
    }
    this.size += chunk.size;
    this.ends.push(this.size);
    if (this.size >= PILE_ROWS) this.flush();
  }

  flush(): void {
    if (this.size > 0) this.take(this);
    this.size = 0;
    this.ends = [];
  }

  override hasNull(): boolean {
    return false;
  }

  override bytes(name: string): Uint8Array {
    return this.columns[this.names.indexOf(name)];
  }
}
