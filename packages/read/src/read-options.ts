import type { AlsoRead } from "./columns/also-read";
import type { RoleOptions } from "./columns/roles";
import type { Period } from "./periods/calendar";

/** How far a read has come. `fraction` is absent while the total is unknown. */
export interface Progress {
  /** `sorting` starts over, after feeds were found scattered. */
  stage: "reading" | "sorting";
  rows: number;
  fraction?: number;
}

/** One of several targets. Without a `column`, it is found by its name. */
export interface TargetFile {
  path: string;
  column?: string;
}

/** What to read and how. Columns that are not named here are recognised by their usual names. */
export interface ReadOptions extends RoleOptions {
  /** Files, or folders of files. */
  files: readonly string[];
  /** The columns that together identify one served list. An empty list reads the log as having no feed id. */
  feed?: readonly string[];
  /** The columns that together identify an item. */
  item?: readonly string[];
  /** Clicks as the ids of the clicked items, in place of `click`. */
  clickedItem?: string;
  /** Clicks as the ranks that were clicked, in place of `click`. */
  clickedRank?: string;
  /** In a log of events, the one that is a click. Several have commas between. */
  clickEvent?: string;
  /** A file with a row per click, joined on feed and item, in place of `click`. */
  clickLog?: string;
  /** The least value of `displayed` that means shown. By default, any value above zero does. */
  minDisplayed?: number;
  /** A file that gives each item's viewpoint. */
  labels?: string;
  /** Every viewpoint, in the order that numbers them. By default they are numbered as they are met. */
  viewpoints?: readonly string[];
  /**
   * A file of target ranks or scores, or a TREC run, joined on feed (or query) and item. `targetRank` or `targetScore`
   * then names its column. Of several, a batch has each under `targetFields` of its place in the list.
   */
  targetLog?: string | readonly TargetFile[];
  /** For target files, what `columns`, `delimiter`, `encoding` and `listSeparator` are for the log. Neither set reaches the other's files. */
  targetColumns?: readonly string[];
  targetDelimiter?: string;
  targetEncoding?: string;
  targetListSeparator?: string;
  /**
   * The ranker's score. With `edges`, the number of edges at or below a row's score joins its item key, and batches
   * lack the scores themselves unless `withValues`.
   */
  score?: { column: string; edges?: readonly number[]; withValues?: boolean };
  /** More columns to read. A batch has each under `alsoField` of its place in this list. */
  alsoRead?: readonly AlsoRead[];
  /** A column whose values split the log into groups. */
  by?: string;
  /**
   * Splits the log, or each group of `by`, by when its feeds began. A key is a period such as 2025-01-31, 2025-W05 or
   * 2025-01, or `undated`, after any value of `by` and a space.
   */
  every?: Period;
  /** Where the days of `every` begin, such as `Europe/Paris`. UTC by default, as is a time that names no zone. */
  timeZone?: string;
  /** A SQL condition on the rows of `files`. */
  where?: string;
  /** What separates the entries of lists kept as text. */
  listSeparator?: string;
  /** The column names of text files that have no header. */
  columns?: readonly string[];
  /** The character between the fields of text files. By default it is told from their first lines. */
  delimiter?: string;
  /** Of text files that are not UTF-8 and have no byte-order mark, such as `windows-1252`. */
  encoding?: string;
  /** Stops the read, which removes its temporary files and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called a few times a second during a long read. */
  onProgress?: (progress: Progress) => void;
}

/** What to read. Stored counts take `split`, and no option that needs the log's rows. */
export interface CountOptions extends ReadOptions {
  /** One log of a published `.npz` digest, or one group of counts that were made with `by`. */
  split?: string;
}

/** What may differ between passes over an open log. Each wins over the option that the log was opened with. */
export interface PassOptions extends Pick<ReadOptions, "item" | "score" | "viewpoints" | "alsoRead"> {
  /** False keeps a query column that was found by its name out of the item's key. */
  queryInItem?: boolean;
  /** Lets an item have several viewpoints, which a batch then gives by `viewpointOffsets`. Otherwise they are an error. */
  severalViewpoints?: boolean;
  /** Gives each group the texts of its items' ids, for each column of the id. */
  itemTexts?: boolean;
  /** Gives each batch its rows' `queries`, where the log has that column, and the read the texts of those met in five feeds or more. */
  queryTexts?: boolean;
  /** Gives each batch a hash of its feeds' ids, alike in every format and row order. */
  feedHashes?: boolean;
  /** Undoes the last split: that of `every`, or without it that of `by`. Feeds of different groups stay apart, even with the same id. */
  ungrouped?: boolean;
  /** Numbers items as the pass before did, which must have had the same item key. Otherwise each pass has its own numbers. */
  sameItems?: boolean;
}

/** The digest to make. */
export interface DigestTarget {
  /** The file to write. It may replace any file but an input. */
  out: string;
  /** A secret that keys a hash of each item, so that digests made with the same secret merge. */
  keyFile?: string;
  /** Leaves out the cells with fewer impressions. The result cannot be merged, and keeps item keys only with `keyFile`. */
  suppress?: number;
}

/** What to read, and the digest to make of it. */
export interface DigestOptions extends CountOptions, DigestTarget {}
