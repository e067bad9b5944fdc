import { type BigIntStats, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FileError } from "@feedaudit/contract";
import type { Note } from "./note";
import { pause } from "./raw-bytes";
import { refuseTableFolder, uncommittedIn } from "./table-folders";

/** Markers and checksums that Spark, Hadoop, object stores and file managers leave beside the data. */
const MARKER =
  /^(_SUCCESS|_(common_)?metadata|_(started|committed)_\w+|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|.*\.crc|.*_\$folder\$)$/;
/** Spark's rule for what is not data: `_day=0` is a partition. */
const HIDDEN = /^(\.|_[^=]*$)/;
const PATHS_SHOWN = 3;

/** A file or folder that was passed over. */
export interface Skipped {
  path: string;
  reason: "hidden" | "empty" | "not committed";
}

interface Walk {
  /** The path under which each file was first met, by its identity. */
  seen: Map<string, string>;
  checkedFolders: Set<string>;
  skipped: Skipped[];
}

/** Inode numbers take all 64 bits on Windows, and some file systems have none. */
export function fileIdentity({ dev, ino }: BigIntStats, path: string): string {
  return ino === 0n ? path : `${dev}:${ino}`;
}

function unopened(path: string, cause: NodeJS.ErrnoException): FileError {
  const fault =
    cause.code === "ENOENT" ? "does not exist. Check the path" : `cannot be opened (${cause.code})`;
  return new FileError(`${path} ${fault}.`, { cause });
}

function inspect(path: string): BigIntStats {
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(path)) {
    throw new FileError(`${path} is a URL, and only local files are read. Download it first.`);
  }
  try {
    return statSync(path, { bigint: true });
  } catch (cause) {
    throw unopened(path, cause as NodeJS.ErrnoException);
  }
}

async function namesIn(folder: string): Promise<string[]> {
  await pause();
  try {
    return readdirSync(folder);
  } catch (cause) {
    throw unopened(folder, cause as NodeJS.ErrnoException);
  }
}

async function filesUnder(path: string, walk: Walk, isAlone = false): Promise<string[]> {
  const stats = inspect(path);
  const identity = fileIdentity(stats, path);
  const first = walk.seen.get(identity);
  if (first !== undefined) {
    const again = first === path ? "is given twice" : `is the same file as ${first}`;
    throw new FileError(`${path} ${again}, so its rows would count twice. Give it once.`);
  }
  walk.seen.set(identity, path);
  if (!stats.isDirectory()) {
    // One file of a table is what it is. Several, as from `table/*.parquet`, may hold the same rows.
    if (isAlone || !stats.isFile()) return [path];
    refuseTableFolder(dirname(path), walk.checkedFolders);
    if (stats.size > 0n) return [path];
    walk.skipped.push({ path, reason: "empty" });
    return [];
  }
  refuseTableFolder(path, walk.checkedFolders);
  const names = await namesIn(path);
  const lists: string[][] = [];
  for (const name of names.filter((each) => !MARKER.test(each)).sort()) {
    if (HIDDEN.test(name)) walk.skipped.push({ path: join(path, name), reason: "hidden" });
    else lists.push(await filesUnder(join(path, name), walk));
  }
  return lists.flat();
}

function committed(files: string[], skipped: Skipped[]): string[] {
  const tests = new Map<string, (path: string) => boolean>();
  const kept: string[] = [];
  for (const path of files) {
    const folder = dirname(path);
    const isUncommitted = tests.get(folder) ?? uncommittedIn(folder);
    tests.set(folder, isUncommitted);
    if (isUncommitted(path)) skipped.push({ path, reason: "not committed" });
    else kept.push(path);
  }
  return kept;
}

function listed(skipped: readonly Skipped[]): string {
  const shown = skipped.slice(0, PATHS_SHOWN).map(({ path, reason }) => `${path} (${reason})`);
  return shown.join(", ") + (skipped.length > PATHS_SHOWN ? ` and ${skipped.length - PATHS_SHOWN} more` : "");
}

/** The error for paths that leave nothing to read. */
export function noDataIn(paths: readonly string[], skipped: readonly Skipped[]): FileError {
  if (paths.length === 1 && skipped[0]?.path === paths[0]) return new FileError(`${paths[0]} is empty.`);
  const subject =
    paths.length === 1 ? `The folder ${paths[0]} holds` : `${paths[0]} and the other paths hold`;
  return new FileError(`${subject} no data files${skipped.length > 0 ? `, only ${listed(skipped)}` : ""}.`);
}

/** Tells the user what was passed over, if anything was. */
export function skippedNotes(skipped: readonly Skipped[]): Note[] {
  if (skipped.length === 0) return [];
  return [{ code: "skipped-files", message: `Not read: ${listed(skipped)}.`, count: skipped.length }];
}

/**
 * The files at these paths, with each folder replaced by the data files under it, in name order. What might have been
 * data and was passed over is added to `skipped`.
 */
export async function listFiles(paths: readonly string[], skipped: Skipped[] = []): Promise<string[]> {
  const walk: Walk = { seen: new Map(), checkedFolders: new Set(), skipped };
  const isAlone = paths.length === 1;
  const lists: string[][] = [];
  // A shell's `folder/*` names the markers too.
  for (const path of paths.filter((each) => isAlone || !MARKER.test(basename(each)))) {
    const known = skipped.length;
    const files = await filesUnder(path, walk, isAlone);
    if (files.length === 0 && skipped.length === known) throw noDataIn([path], []);
    lists.push(files);
  }
  if (isAlone && lists[0][0] === paths[0]) return lists[0];
  const files = committed(lists.flat(), skipped);
  if (files.length === 0) throw noDataIn(paths, skipped);
  return files;
}
