import { fstatSync, readSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { DataType, Message, type MessageHeader, type RecordBatchReader, UnionMode } from "apache-arrow";

/** Each buffer of a compressed batch starts with its length, where -1 says that it is stored as it is. */
const PREFIX_BYTES = 8;

interface Range {
  start: number;
  end: number;
}

/** How many buffers a field takes in a record batch, as the Arrow format lays them out. */
function bufferCount(type: DataType, variadicCounts: number[]): number {
  if (DataType.isNull(type)) return 0;
  if (DataType.isDictionary(type)) return 2;
  if (DataType.isUtf8View(type) || DataType.isBinaryView(type)) return 2 + (variadicCounts.shift() ?? 0);
  if (
    [DataType.isUtf8, DataType.isLargeUtf8, DataType.isBinary, DataType.isLargeBinary].some((is) => is(type))
  )
    return 3;
  const isSparseUnion = DataType.isUnion(type) && type.mode === UnionMode.Sparse;
  const own = isSparseUnion || DataType.isStruct(type) || DataType.isFixedSizeList(type) ? 1 : 2;
  return (type.children ?? []).reduce((sum, child) => sum + bufferCount(child.type, variadicCounts), own);
}

/** Where the buffers of unwanted fields lie, by the position of their batch's body. */
export function unwantedRanges(
  fd: number,
  reader: RecordBatchReader,
  wanted: readonly number[],
): Map<number, Range[]> {
  const ranges = new Map<number, Range[]>();
  for (const { offset, metaDataLength } of reader.footer?.recordBatches() ?? []) {
    const buffer = new Uint8Array(metaDataLength);
    readSync(fd, buffer, 0, metaDataLength, offset);
    const message = Message.decode(
      buffer.subarray(buffer[3] === 255 ? 8 : 4),
    ) as Message<MessageHeader.RecordBatch>;
    const buffers = [...message.header().buffers];
    const variadicCounts = [...message.header().variadicBufferCounts];
    const unwanted = reader.schema.fields.flatMap(({ type }, index) => {
      const own = buffers.splice(0, bufferCount(type, variadicCounts));
      return wanted.includes(index) ? [] : own.filter(({ length }) => length > PREFIX_BYTES);
    });
    // If the count is off, the layout is one not foreseen here, and the whole batch is read.
    if (buffers.length > 0) continue;
    ranges.set(
      offset + metaDataLength,
      unwanted.map((each) => ({ start: each.offset, end: each.offset + each.length })),
    );
  }
  return ranges;
}

/**
 * An open file as the Arrow library takes one, with no content in `skipped`. The library reads and unpacks every column
 * of a batch, and a log's embeddings can be a hundred times the size of its ids. Bytes that are skipped stay zero, which
 * takes no memory. Over many small files, waiting for each read would take most of the time.
 */
export function arrowHandle(fd: number, skipped?: Map<number, Range[]>): FileHandle {
  async function read(
    target: Uint8Array,
    offset: number,
    length: number,
    position: number,
  ): Promise<{ buffer: Uint8Array; bytesRead: number }> {
    let at = 0;
    for (const { start, end } of [...(skipped?.get(position) ?? []), { start: length, end: length }]) {
      while (at < start) {
        const bytesRead = readSync(fd, target, offset + at, Math.min(start - at, 2 ** 30), position + at);
        if (bytesRead === 0) throw new RangeError("it ends early");
        at += bytesRead;
      }
      target.fill(255, offset + start, offset + Math.min(end, start + PREFIX_BYTES));
      at = end;
    }
    return { buffer: target, bytesRead: length };
  }
  return { fd, stat: async () => fstatSync(fd), close: async () => {}, read } as unknown as FileHandle;
}
