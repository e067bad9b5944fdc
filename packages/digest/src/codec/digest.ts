import type { CountGroup } from "../counts/group";

/** A file that went into a digest. Its name is not kept. */
export interface DigestSource {
  /** In lower-case hexadecimal. */
  sha256: string;
  bytes: number;
  /** A `lookup` is a file of clicks or labels, which several shards may share. */
  role: "log" | "lookup";
}

/** How a log was read. Shards merge only when they were read alike. */
export interface Recipe {
  /** The names of the columns behind each role, such as `item` or `by`. */
  columns: Record<string, string[]>;
  /** Whether the log's ranks started at 0, and were raised by 1. */
  ranksShifted: boolean;
  /** The least display value that meant shown. When absent, any value above zero did. */
  minDisplayed?: number;
  /** The SHA-256 of the edges of the score buckets in the item key. */
  scoreEdgesSha256?: string;
  /** The published dataset that the log was recognised as. */
  dataset?: string;
  /** How the log was split by time. A key is then its period, after any value of `by` and a space. */
  periods?: { every: "day" | "week" | "month"; timeZone: string };
}

/** Something the reader did or left out. Its wording is not kept, as it may quote the log. */
export interface DigestNote {
  code: string;
  count?: number;
  /** What `count` is a part of. */
  total?: number;
}

/** All that a digest file holds. */
export interface Digest {
  sources: DigestSource[];
  recipe: Recipe;
  notes: DigestNote[];
  /** Tells keys apart without giving them away. Present exactly when every tally has `itemKeys`. */
  keyId?: string;
  /** Sorted by key. */
  groups: CountGroup[];
}
