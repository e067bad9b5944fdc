import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { statSync } from "node:fs";
import {
  access,
  constants,
  open,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  utimes,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { FileError } from "@feedaudit/contract";
import { announceTemporary } from "../duckdb/temporary";
import { type FileEnds, readEnds } from "./file-ends";
import { fileIdentity, listFiles } from "./list-files";

/** The microseconds past the second at which a stamped file says that it was last changed. */
const STAMP = 271_828;

/** What a command writes. It may replace an earlier file of the same kind, and nothing else. */
export interface OutputKind {
  /** As in "is not a report". */
  noun: string;
  /** Whether a file with these ends is of this kind. */
  recognises(ends: FileEnds): boolean;
  /**
   * For a CSV file that looks like a user's own and has no room for a mark. It is known by its time of change, which
   * any edit or plain copy resets.
   */
  isStamped?: boolean;
}

/** Where to write, and the files or folders that must not be disturbed. */
export interface Destination {
  path: string;
  kind: OutputKind;
  inputs: readonly string[];
}

function unwritable(path: string, cause: NodeJS.ErrnoException): never {
  throw new FileError(
    `${path} cannot be written (${cause.code}). Check that its folder exists, is writable and has room.`,
    { cause },
  );
}

/** Follows links, even to a file that is yet to be written. */
async function finalPath(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const folder = await realpath(dirname(path));
    const link = await readlink(path).catch(() => undefined);
    return link === undefined ? join(folder, basename(path)) : finalPath(resolve(folder, link));
  }
}

function isReplaceable(path: string, { size, mtimeNs }: BigIntStats, kind: OutputKind): boolean {
  // `mktemp` leaves an empty file, which holds nothing to lose.
  if (size === 0n) return true;
  if (kind.isStamped && Math.abs(Number(mtimeNs % 10n ** 9n) / 1000 - STAMP) > 2) return false;
  const ends = readEnds(path);
  return ends !== undefined && kind.recognises(ends);
}

function isWithin(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}

/** Refuses what `writeOutput` would, so that a long job can fail at its start. Returns the path with links resolved. */
export async function resolveOutput({ path, kind, inputs }: Destination): Promise<string> {
  const existing = await stat(path, { bigint: true }).catch(() => undefined);
  if ((existing && !existing.isFile()) || /[/\\]$/.test(path))
    throw new FileError(`${path} is not a plain file. Give the name of a file to write.`);
  const target = await finalPath(path).catch((cause) => unwritable(path, cause));
  await access(dirname(target), constants.W_OK).catch((cause) => unwritable(path, cause));

  for (const input of inputs) {
    for (const file of await listFiles([input])) {
      const identity = fileIdentity(statSync(file, { bigint: true }), resolve(file));
      if (existing && identity === fileIdentity(existing, target))
        throw new FileError(`${path} would overwrite the input ${file}. Write it elsewhere.`);
    }
    if ((await stat(input)).isDirectory() && isWithin(target, await realpath(input))) {
      throw new FileError(
        `${path} is inside the input folder ${input}, and would be read with it. Write it elsewhere.`,
      );
    }
  }
  if (existing && !isReplaceable(target, existing, kind)) {
    throw new FileError(
      `${path} exists, and is not ${kind.noun} as feedaudit wrote it, so it is left alone. Give another name, or remove it first.`,
    );
  }
  return target;
}

/** What to write: the contents, or a function that writes them to the path that it is given. */
export interface Output extends Destination {
  contents: string | Uint8Array | ((draft: string) => Promise<void>);
}

/** Writes a file whole or not at all, even after a crash: never over an input or another kind of file, nor among inputs. */
export async function writeOutput({ contents, ...destination }: Output): Promise<void> {
  const target = await resolveOutput(destination);
  const draft = announceTemporary(join(dirname(target), `.feedaudit-${randomUUID()}`));
  try {
    // A file that was kept private stays so.
    const handle = await open(
      draft,
      "wx",
      ((await stat(target).catch(() => undefined))?.mode ?? 0o666) | 0o200,
    );
    try {
      await (typeof contents === "function" ? contents(draft) : writeFile(handle, contents));
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (destination.kind.isStamped) {
      const time = Math.floor(Date.now() / 1000 - STAMP / 1e6) + STAMP / 1e6;
      await utimes(draft, time, time);
    }
    await rename(draft, target);
  } catch (cause) {
    await rm(draft, { force: true });
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    unwritable(destination.path, cause as NodeJS.ErrnoException);
  }
}
