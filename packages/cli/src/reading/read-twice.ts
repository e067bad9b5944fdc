import { statSync } from "node:fs";
import { UsageError } from "../usage-error";
import type { Reading } from "./with-reader";

/** A second pass over a pipe would find it empty, or wait for ever. */
export function requireRereadable({ files, clickLog, labels }: Reading, why: string): void {
  for (const path of [...files, clickLog, labels].filter((each) => each !== undefined)) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined || stats.isFile() || stats.isDirectory()) continue;
    throw new UsageError(`${path} is a pipe, and the log must be read twice ${why}. Save it to a file.`);
  }
}
