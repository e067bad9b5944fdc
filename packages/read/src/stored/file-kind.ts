import { isDigest, isZip } from "@feedaudit/digest/internal";
import { readEnds } from "../files/file-ends";

/** What a file holds: rows, or one of the three kinds of stored counts. */
export type FileKind = "log" | "digest" | "npz" | "export";

/** The first column of a warehouse's tally table, or the label of a total row where there is no header. */
const EXPORT_MARK = /feedaudit_(section|version=)/i;

/** Tells stored counts from a log by a look at the file's two ends, so that reading a log costs no more. */
export function fileKind(path: string): FileKind {
  // Whatever cannot be looked at is left to the log reader, which says why.
  const ends = readEnds(path);
  if (ends === undefined) return "log";
  const { head, text } = ends;
  if (isDigest(head) || path.endsWith(".digest")) return "digest";
  if (isZip(head) && head.includes(".npy")) return "npz";
  return EXPORT_MARK.test(text) ? "export" : "log";
}
