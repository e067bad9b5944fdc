import { statSync } from "node:fs";
import { constants, gunzipSync } from "node:zlib";
import { readHead } from "./raw-bytes";

const PEEK_BYTES = 16_384;

/** A look at a file that costs the same at any size. */
export interface FileEnds {
  /** Its first bytes, unpacked if it is gzipped. */
  head: Buffer;
  /** The end that names its columns, as text: the last for Parquet, and otherwise the first. */
  text: string;
}

/** Nothing for what cannot be looked at, such as a pipe, which can be read only once. */
export function readEnds(path: string): FileEnds | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? peek(path, stats.size) : undefined;
  } catch {
    return undefined;
  }
}

function peek(path: string, size: number): FileEnds {
  const first = readHead(path, PEEK_BYTES);
  const isGzip = first[0] === 0x1f && first[1] === 0x8b;
  const head = isGzip ? gunzipSync(first, { finishFlush: constants.Z_SYNC_FLUSH }) : first;
  const isParquet = head.toString("latin1", 0, 4) === "PAR1";
  const end = isParquet ? readHead(path, PEEK_BYTES, Math.max(0, size - PEEK_BYTES)) : head;
  // Dropping zero bytes makes UTF-16 readable too.
  return { head, text: end.toString("latin1").replaceAll("\0", "") };
}
