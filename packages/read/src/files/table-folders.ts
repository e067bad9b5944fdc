import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FileError } from "@feedaudit/contract";

function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

/** Formats that keep replaced and deleted rows on disk, by what marks a table's root. */
const TABLE_FORMATS: [name: string, isRoot: (folder: string) => boolean][] = [
  ["a Delta", (folder) => existsSync(join(folder, "_delta_log"))],
  ["a Hudi", (folder) => existsSync(join(folder, ".hoodie"))],
  [
    "an Iceberg",
    (folder) => namesIn(join(folder, "metadata")).some((name) => /\.metadata\.json(\.gz)?$/.test(name)),
  ],
];

/** Refuses a folder that is, or lies within, a table whose current files only its own log can name. */
export function refuseTableFolder(path: string, checked: Set<string>): void {
  for (let folder = realpathSync.native(path); !checked.has(folder); folder = dirname(folder)) {
    checked.add(folder);
    for (const [name, isRoot] of TABLE_FORMATS) {
      if (!isRoot(folder)) continue;
      throw new FileError(
        `${folder} is ${name} table, whose files may hold replaced or deleted rows. ` +
          "Read it with its own engine, and export it as plain Parquet to a folder outside it.",
      );
    }
  }
}

function readCommit(path: string): { added: Set<string>; removed: string[] } {
  try {
    const { added, removed } = JSON.parse(readFileSync(path, "utf8"));
    return { added: new Set([...added]), removed: [...removed] };
  } catch (cause) {
    throw new FileError(
      `${path} should say which files Databricks committed, and cannot be read. Copy the folder again.`,
      { cause },
    );
  }
}

/**
 * Tells the files in a folder that Databricks itself would not read. Each write there leaves `_started_ID`, and on
 * success `_committed_ID`, which lists the parts that it added and those that it replaced.
 */
export function uncommittedIn(folder: string): (path: string) => boolean {
  const names = new Set(namesIn(folder));
  const added = new Map<string, Set<string>>();
  const removed = new Set<string>();
  for (const name of names) {
    const [, id] = /^_committed_(\w+)$/.exec(name) ?? [];
    if (id === undefined) continue;
    const commit = readCommit(join(folder, name));
    added.set(id, commit.added);
    for (const part of commit.removed) removed.add(part);
  }
  return (path) => {
    const name = basename(path);
    const [, id = ""] = /-tid-(\d+)-/.exec(name) ?? [];
    const committed = added.get(id);
    return removed.has(name) || (committed ? !committed.has(name) : names.has(`_started_${id}`));
  };
}
