import { open } from "node:fs/promises";

/** The longest line of a text file, or record of a JSON file. */
export const MAX_LINE_BYTES = 4 * 2 ** 20;
const BLOCK_BYTES = 2 ** 20;

/** The first bytes of a file, from `position` on. */
export async function readHead(path: string, length: number, position = 0): Promise<Buffer> {
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/**
 * Whether `holds` is true of any block of a file. Blocks are whole lines, so a line too long for one counts as a
 * find. It is the cheap look that tells whether a guess from the first lines must be checked by a parser.
 */
export async function someLines(
  path: string,
  holds: (block: Buffer) => boolean,
  signal?: AbortSignal,
): Promise<boolean> {
  const handle = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    for (let position = 0; ; ) {
      signal?.throwIfAborted();
      const { bytesRead } = await handle.read(buffer, 0, BLOCK_BYTES, position);
      if (bytesRead === 0) return false;
      const end = bytesRead < BLOCK_BYTES ? bytesRead : buffer.lastIndexOf(10) + 1;
      if (end === 0 || holds(buffer.subarray(0, end))) return true;
      position += end;
    }
  } finally {
    await handle.close();
  }
}

/** The source of a regular expression for these very bytes, in a block that was decoded as Latin-1. */
export function bytePattern(text: string): string {
  return Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
}
