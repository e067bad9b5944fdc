import { isUtf8 } from "node:buffer";
import type { Vector as DuckVector } from "@duckdb/node-bindings";
import { withRoom } from "@feedaudit/logs";
import { Binary, BinaryView, type Data, DataType, LargeBinary, Vector } from "apache-arrow";
import { INLINE_BYTES, STRING_BYTES } from "../../duckdb/chunk";
import type { Engine } from "../../duckdb/engine";

const WORD = 2 ** 32;

/** A column of text as its bytes, which Arrow would otherwise decode one value at a time. */
function bytesIn(parts: readonly Data[]): Vector<Binary> | undefined {
  const [{ type }] = parts;
  const binary =
    (DataType.isUtf8(type) && new Binary()) ||
    (DataType.isLargeUtf8(type) && new LargeBinary()) ||
    (DataType.isUtf8View(type) && new BinaryView());
  return binary ? new Vector(parts.map((part) => part.clone(binary) as Data<Binary>)) : undefined;
}

function readerOf(data: Data): ((row: number) => Uint8Array | null) | undefined {
  const { dictionary, values } = data;
  const texts = bytesIn(dictionary?.data ?? [data]);
  if (!texts || !dictionary) return texts && ((row) => texts.get(row));
  return (row) => (data.getValid(row) ? texts.get(Number(values[row])) : null);
}

/** Fills a vector with the texts that end at `ends`. It owns one copy of them all, into which the long ones point. */
function fill(engine: Engine, vector: DuckVector, bytes: Uint8Array, ends: Uint32Array): void {
  engine.vector_assign_string_element_len(vector, 0, bytes);
  const first = engine.vector_get_data(vector, STRING_BYTES);
  const [, , low, high] = new Uint32Array(first.buffer, first.byteOffset, 4);
  const entries = new Uint8Array(STRING_BYTES * ends.length);
  const words = new Uint32Array(entries.buffer);
  for (let row = 0, start = 0; row < ends.length; start = ends[row++] + 1) {
    const length = ends[row] - start;
    const isInline = length <= INLINE_BYTES;
    words[4 * row] = length;
    for (let at = 0; at < (isInline ? length : 4); at++)
      entries[STRING_BYTES * row + 4 + at] = bytes[start + at];
    if (isInline) continue;
    words[4 * row + 2] = low + start;
    words[4 * row + 3] = high + Math.floor((low + start) / WORD);
  }
  engine.copy_data_to_vector(vector, 0, entries.buffer, 0, entries.length);
}

/** Copies rows of a column of text in one go. False if it holds anything else, or is not valid UTF-8. */
export function copyTexts(
  engine: Engine,
  vector: DuckVector,
  data: Data,
  start: number,
  end: number,
): boolean {
  const bytesAt = readerOf(data);
  if (!bytesAt) return false;
  const ends = new Uint32Array(end - start);
  let bytes = new Uint8Array(STRING_BYTES * ends.length);
  let size = 0;
  for (let row = start; row < end; row++) {
    const text = bytesAt(row) ?? [];
    bytes = withRoom(bytes, size + text.length + 1);
    bytes.set(text, size);
    ends[row - start] = size + text.length;
    // A zero byte after each keeps two halves of a character from passing as one.
    size += text.length + 1;
  }
  if (!isUtf8(bytes.subarray(0, size))) return false;
  fill(engine, vector, bytes.subarray(0, size), ends);
  return true;
}
