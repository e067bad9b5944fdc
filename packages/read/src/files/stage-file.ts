import {
  closeSync,
  constants,
  createReadStream,
  createWriteStream,
  openSync,
  statSync,
  writeSync,
} from "node:fs";
import { resolve } from "node:path";
import type { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import { foreignFormat } from "./foreign-formats";
import { pause, readHead } from "./raw-bytes";
import type { LogFile } from "./table";

type Step = Transform | ((bytes: AsyncIterable<Buffer>) => AsyncIterable<string>);

const BLOCK_BYTES = 1 << 20;
const TAIL_BYTES = 1 << 16;
/** As many as Node has threads to unpack on. */
const FILES_AT_ONCE = 4;

/** Large blocks for small files would keep the garbage collector busy. */
function blockFor(bytes: number): number {
  return Math.min(BLOCK_BYTES, Math.max(TAIL_BYTES, bytes));
}

async function copy(database: Database, path: string, ...steps: Step[]): Promise<string> {
  database.signal?.throwIfAborted();
  const target = database.temporaryPath();
  const streams = [
    createReadStream(path, { highWaterMark: blockFor(statSync(path).size || BLOCK_BYTES) }),
    ...steps,
    createWriteStream(target),
  ];
  await pipeline(streams as Transform[], { signal: database.signal });
  return target;
}

/** Decodes text to UTF-8 with one kind of line ending and no line of spaces, the only text that DuckDB reads. */
function plainText(encoding: string): Step {
  return async function* (blocks) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    let held = "";
    for await (const block of blocks) {
      const text = held + decoder.decode(block, { stream: true });
      held = text.endsWith("\r") ? "\r" : "";
      yield text
        .slice(0, text.length - held.length)
        .replace(/\r+\n|\r/g, "\n")
        .replace(/\n +(?=\n)/g, "\n");
    }
    yield decoder.decode();
  };
}

function explain(path: string, cause: NodeJS.ErrnoException): FileError {
  const faults: Record<string, string> = {
    Z_BUF_ERROR: "is cut short: its gzip stream ends early. Copy or download it again",
    Z_DATA_ERROR: "is damaged: its gzip stream does not decode. Copy or download it again",
    ERR_ENCODING_NOT_SUPPORTED:
      "cannot be decoded: `encoding` is not a known name, such as windows-1252 or utf-16le",
    ERR_ENCODING_INVALID_ENCODED_DATA:
      "is not valid text in its encoding. Name the right one with `encoding`",
    ENOSPC: "cannot be unpacked: the temporary folder is full. Point TMPDIR at a larger disk",
  };
  return new FileError(`${path} ${faults[cause.code ?? ""] ?? `cannot be read (${cause.message})`}.`, {
    cause,
  });
}

/** Whether text has mixed line endings or lines of spaces. Where two exports were joined, its two ends differ. */
function isUneven(path: string, head: Buffer): boolean {
  const { size } = statSync(path);
  const tail = size > head.length ? readHead(path, TAIL_BYTES, size - TAIL_BYTES) : undefined;
  // A cut can fall inside a line ending.
  const ends = tail
    ? Buffer.concat([
        head.subarray(0, head.lastIndexOf("\n") + 1 || undefined),
        tail.subarray(tail.indexOf("\n") + 1),
      ])
    : head;
  return (
    (ends.includes("\r") && /[^\r]\n|\r[^\n]/.test(ends.toString("latin1"))) ||
    (ends.includes("\n ") && /\n +\r?\n/.test(ends.toString("latin1")))
  );
}

/** In UTF-16, every other byte of a header is zero. */
function notText(path: string, head: Buffer): FileError {
  const start = head.toString("latin1", 0, 8);
  const order = /^([^\0]\0)+$/.test(start) ? "le" : /^(\0[^\0])+$/.test(start) ? "be" : undefined;
  return new FileError(
    order
      ? `${path} looks like UTF-16 text. Pass \`encoding: "utf-16${order}"\`.`
      : `${path} holds NUL bytes, and is not text, Parquet or Arrow. Unpack it if it is an archive, or export it as Parquet or CSV.`,
  );
}

/** No abort reaches a thread that waits on a pipe, but a writer does. */
function wakeReader(pipe: string): void {
  try {
    const end = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    try {
      writeSync(end, "\n");
    } finally {
      closeSync(end);
    }
  } catch {
    // The pipe is full or has no reader, so nothing waits on it.
  }
}

/** A pipe can be read only once, and a log may take several passes. */
async function saved(database: Database, path: string): Promise<string> {
  const stats = statSync(path);
  if (stats.isFile()) return resolve(path);
  const wake = (): void => wakeReader(path);
  if (stats.isFIFO()) database.signal?.addEventListener("abort", wake);
  try {
    return await copy(database, path);
  } finally {
    database.signal?.removeEventListener("abort", wake);
  }
}

async function stage(
  database: Database,
  path: string,
  encoding?: string,
): Promise<Omit<LogFile, "number"> | undefined> {
  const savedPath = await saved(database, path);
  let contentPath = savedPath;
  const { size: bytes } = statSync(contentPath);
  let head = readHead(contentPath, BLOCK_BYTES);
  if (head.toString("hex", 0, 2) === "1f8b") {
    contentPath = await copy(database, contentPath, createGunzip({ chunkSize: blockFor(4 * bytes) }));
    head = readHead(contentPath, BLOCK_BYTES);
  }
  const magic = head.toString("hex", 0, 6);
  const fault = foreignFormat(head);
  if (fault) throw new FileError(`${path} ${fault}.`);
  if (magic.startsWith("50415231")) return { path, format: "parquet", bytes, savedPath, contentPath };
  if (/^(4152524f5731|ffffffff)/.test(magic)) return { path, format: "arrow", bytes, savedPath, contentPath };

  const marked = { fffe: "utf-16le", feff: "utf-16be", efbb: "utf-8" }[magic.slice(0, 4)];
  if (!marked && !encoding && head.subarray(0, 4096).includes(0)) throw notText(path, head);
  if (marked || encoding || isUneven(contentPath, head)) {
    contentPath = await copy(database, contentPath, plainText(marked ?? encoding ?? "utf-8"));
    head = readHead(contentPath, BLOCK_BYTES);
  }
  const start = head.toString("utf8", 0, 4096);
  if (start.trim() === "" && head.length < 4096) return undefined;
  if (start.includes("\0")) throw notText(path, head);
  const isJson = /^\s*(\[\s*)?\{\s*"/.test(start) || /\.(jsonl?|ndjson)(\.gz)?$/i.test(path);
  return { path, format: isJson ? "json" : "csv", bytes, savedPath, contentPath };
}

async function stageFile(
  database: Database,
  { path, number, encoding }: { path: string; number: number; encoding?: string },
): Promise<LogFile | undefined> {
  try {
    const file = await stage(database, path, encoding);
    return file && { ...file, number };
  } catch (error) {
    database.signal?.throwIfAborted();
    throw error instanceof FileError ? error : explain(path, error as NodeJS.ErrnoException);
  }
}

/** Tells each file's format from its content, and copies it where DuckDB could not read it as it is. An empty file gives nothing. */
export async function stageFiles(
  database: Database,
  paths: readonly string[],
  encoding?: string,
): Promise<(LogFile | undefined)[]> {
  // A pipe holds a thread while it waits, and its writer may be waiting for another to be read.
  const step = paths.every((path) => statSync(path, { throwIfNoEntry: false })?.isFile()) ? FILES_AT_ONCE : 1;
  const files: (LogFile | undefined)[] = [];
  for (let start = 0; start < paths.length; start += step) {
    await pause(database.signal);
    const staging = paths
      .slice(start, start + step)
      .map((path, at) => stageFile(database, { path, number: start + at, encoding }));
    // Nothing may still be writing when an error has the temporary folder removed.
    await Promise.allSettled(staging);
    for (const file of staging) files.push(await file);
  }
  return files;
}
