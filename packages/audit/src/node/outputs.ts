import { resolveOutput, type TableFile, type TableKind, tableDestination } from "@feedaudit/read";
import type { BasisOptions } from "../exposure/node/given-basis";
import type { FileOptions } from "./file-options";

/** What a job reads, and so must not write over. */
export function inputsOf({ files, clickLog, labels, exposure }: FileOptions & BasisOptions): string[] {
  return [...files, clickLog, labels, exposure].filter((path) => path !== undefined);
}

/** The table that `out` names, if any. One that could not be written is refused now, before the log is read. */
export async function planTable(
  options: FileOptions & BasisOptions & { out?: string },
  kind: TableKind,
): Promise<TableFile | undefined> {
  if (options.out === undefined) return undefined;
  const file = { path: options.out, kind, inputs: inputsOf(options) };
  await resolveOutput(tableDestination(file));
  return file;
}
