import type { DigestSource } from "@feedaudit/digest";
import { distinctSources } from "@feedaudit/digest/internal";
import type { SourceFile } from "../files/table";
import { hashFiles } from "../hash-files";

type Files = readonly (SourceFile & { savedPath?: string })[];

/** The hash and size of each file that goes into a digest. Two logs with the same content are refused. */
export async function hashSources(
  files: { log: Files; lookup?: Files },
  signal?: AbortSignal,
): Promise<DigestSource[]> {
  const sources: { source: DigestSource; name: string }[] = [];
  for (const role of ["log", "lookup"] as const) {
    for (const { path, bytes, savedPath = path } of files[role] ?? []) {
      const [sha256] = await hashFiles([savedPath], { signal });
      sources.push({ source: { sha256, bytes, role }, name: path });
    }
  }
  return distinctSources(sources);
}
