import type { DataChunk } from "@duckdb/node-bindings";
import { withRoom } from "@feedaudit/logs";
import { Chunk, INLINE_BYTES, STRING_BYTES } from "./chunk";
import type { Engine } from "./engine";

/** Enough rows that a table of ids is used many times over before other work pushes it out of the processor's cache. */
const PILE_ROWS = 2 ** 16;

/** The bytes that a row takes, for the types that a log's rows come in. */
const WIDTHS: Partial<Record<string, number>> = {
  UTINYINT: 1,
  USMALLINT: 2,
  UINTEGER: 4,
  BIGINT: 8,
  UBIGINT: 8,
  DOUBLE: 8,
  VARCHAR: STRING_BYTES,
};

function areInline({ buffer, byteOffset, length }: Uint8Array): boolean {
  const words = new Uint32Array(buffer, byteOffset, length / 4);
  for (let at = 0; at < words.length; at += STRING_BYTES / 4) if (words[at] > INLINE_BYTES) return false;
  return true;
}

/**
 * Gathers DuckDB's small chunks, and hands them to `take` as one. It stops gathering at the first chunk that a plain copy
 * would not keep whole, such as one with a null or a long text.
 */
export class ChunkPile extends Chunk {
  private readonly columns: Uint8Array[];
  private readonly widths: (number | undefined)[];
  private isGathering = true;

  /** It learns the columns' types from `first`, and starts empty. */
  constructor(
    engine: Engine,
    first: DataChunk,
    names: readonly string[],
    private readonly take: (chunk: Chunk) => void,
  ) {
    super(engine, first, names);
    const types = names.map((name) => engine.get_type_id(engine.vector_get_column_type(this.vector(name))));
    this.widths = types.map((type) => WIDTHS[engine.Type[type]]);
    this.columns = names.map(() => new Uint8Array(0));
    this.empty();
  }

  add(chunk: Chunk): void {
    this.isGathering &&= this.tryToHold(chunk);
    if (!this.isGathering || this.size >= PILE_ROWS) this.flush();
    if (!this.isGathering) this.take(chunk);
  }

  flush(): void {
    if (this.size > 0) this.take(this);
    this.empty();
  }

  override hasNull(): boolean {
    return false;
  }

  override bytes(name: string): Uint8Array {
    return this.columns[this.names.indexOf(name)];
  }

  private empty(): void {
    this.size = 0;
    this.ends = [];
  }

  private tryToHold(chunk: Chunk): boolean {
    const { columns, names, size } = this;
    if (chunk.hasNull()) return false;
    for (const [column, width] of this.widths.entries()) {
      if (width === undefined) return false;
      const bytes = chunk.bytes(names[column], width);
      if (width === STRING_BYTES && !areInline(bytes)) return false;
      columns[column] = withRoom(columns[column], size * width + bytes.length);
      columns[column].set(bytes, size * width);
    }
    this.size += chunk.size;
    this.ends.push(this.size);
    return true;
  }
}
