import type { DataChunk, Vector } from "@duckdb/node-bindings";
import type { Engine } from "./engine";

interface ArrayType<Values> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
}

/** DuckDB gives a string 16 bytes: its length, then the text if it fits in 12, or else a prefix and a pointer. */
export const STRING_BYTES = 16;
export const INLINE_BYTES = 12;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Some rows of a query. Its arrays may be changed in place, and last only until the next chunk. */
export class Chunk {
  size: number;
  /** Where each run of rows that were adjacent in the query's result ends. */
  ends: number[];
  private readonly vectors: Vector[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly handle: DataChunk,
    protected readonly names: readonly string[],
  ) {
    this.size = engine.data_chunk_get_size(handle);
    this.ends = [this.size];
  }

  /** Whether the query has this column. */
  has(name: string): boolean {
    return this.names.includes(name);
  }

  /** Whether any value in any column is null. */
  hasNull(): boolean {
    const wholeBytes = this.size >>> 3;
    const lastBits = (1 << (this.size & 7)) - 1;
    return this.names.some((name) => {
      const valid: Uint8Array | null = this.engine.vector_get_validity(
        this.vector(name),
        (this.size + 7) >>> 3,
      );
      if (valid === null) return false;
      for (let at = 0; at < wholeBytes; at++) if (valid[at] !== 255) return true;
      return (valid[wholeBytes] & lastBits) !== lastBits;
    });
  }

  /** A column whose rows take `width` bytes each. The bindings give a copy of DuckDB's memory. */
  bytes(name: string, width: number): Uint8Array {
    return this.engine.vector_get_data(this.vector(name), this.size * width);
  }

  /** A numeric column, whose SQL type must have the layout of `type`. */
  numbers<Values>(name: string, type: ArrayType<Values>): Values {
    const bytes = this.bytes(name, type.BYTES_PER_ELEMENT);
    return new type(bytes.buffer as ArrayBuffer, bytes.byteOffset, this.size);
  }

  /** A 64-bit column, as the low and high word of each row in turn. */
  words(name: string): Int32Array {
    const bytes = this.bytes(name, 8);
    return new Int32Array(bytes.buffer, bytes.byteOffset, 2 * this.size);
  }

  /** A text column without nulls, decoded only at the rows asked for. */
  texts(name: string): (row: number) => string {
    const bytesAt = this.textBytes(name);
    return (row) => utf8.decode(bytesAt(row));
  }

  /** The same in UTF-8. */
  textBytes(name: string): (row: number) => Uint8Array {
    const { buffer, byteOffset } = this.bytes(name, STRING_BYTES);
    const view = new DataView(buffer, byteOffset);
    return (row) => {
      const length = view.getUint32(row * STRING_BYTES, true);
      const start = byteOffset + row * STRING_BYTES;
      if (length <= INLINE_BYTES) return new Uint8Array(buffer, start + 4, length);
      return this.engine.get_data_from_pointer(buffer as ArrayBuffer, start + 8, length);
    };
  }

  protected vector(name: string): Vector {
    const column = this.names.indexOf(name);
    this.vectors[column] ??= this.engine.data_chunk_get_vector(this.handle, column);
    return this.vectors[column];
  }
}
