import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { FileError } from "@feedaudit/contract";
import type { Job, WatchedReport } from "../watch/figures";

/** A larger file is no result, and may be a log that was named by mistake. */
const MAX_BYTES = 2 ** 28;

/** Reads the JSON that a job gave earlier. Only its label is checked, and that its groups are objects. */
export async function readSavedResult<Result extends object>(
  path: string,
  job: Job,
): Promise<WatchedReport & Result & { groups?: Result[] }> {
  // A stream, since the file may be a pipe.
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES })).catch(
    (cause: NodeJS.ErrnoException) => {
      throw new FileError(`The saved result ${path} cannot be read (${cause.code}). Check the path.`, {
        cause,
      });
    },
  );
  const other = `${path} is not the JSON from \`${job}Files\`. Save that to a file, and name it.`;
  if (bytes.length === 0)
    throw new FileError(`${path} is empty. A shell empties the file after > before the job reads it.`);
  let saved: { command?: string; schemaVersion?: number; groups?: unknown };
  try {
    // PowerShell's `>` writes UTF-16, with its mark.
    saved = Object(JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes)));
  } catch (cause) {
    throw new FileError(other, { cause });
  }
  if (saved.command !== job) throw new FileError(other);
  if (saved.schemaVersion !== 1)
    throw new FileError(`${path} was saved by a later feedaudit. Upgrade, or save it again.`);
  const groups = Array.isArray(saved.groups) ? saved.groups.map(Object) : undefined;
  return { ...saved, groups } as WatchedReport & Result & { groups?: Result[] };
}
