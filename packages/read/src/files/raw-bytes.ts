import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";

/** The longest line of a text file, or record of a JSON file. */
export const MAX_LINE_BYTES = 4 * 2 ** 20;
const BLOCK_BYTES = 2 ** 20;

/** The first bytes of a file, from `position` on. Over many small files, waiting for each call would take ten times as long. */
export function readHead(path: string, length: number, position = 0): Buffer {
  const handle = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, fstatSync(handle).size - position)));
    return buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, position));
  } finally {
    closeSync(handle);
  }
}

/** Lets timers and an abort through, between steps that wait for nothing. */
export async function pause(signal?: AbortSignal): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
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
  const handle = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, fstatSync(handle).size));
    for (let position = 0; ; await pause(signal)) {
      const bytesRead = readSync(handle, buffer, 0, buffer.length, position);
      if (bytesRead === 0) return false;
      const end = bytesRead < BLOCK_BYTES ? bytesRead : buffer.lastIndexOf(10) + 1;
      if (end === 0 || holds(buffer.subarray(0, end))) return true;
      position += end;
    }
  } finally {
    closeSync(handle);
  }
}

/** The source of a regular expression for these very bytes, in a block that was decoded as Latin-1. */
export function bytePattern(text: string): string {
  return Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
}
