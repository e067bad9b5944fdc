import type { Assumption, Refusal } from "@feedaudit/logs";
import type { Exposure, OnCurve } from "@feedaudit/offpolicy";
import type { PooledDiversity, ServedDiversityResult, ViewpointShare } from "@feedaudit/ranking";
import type { WrittenTable } from "@feedaudit/read";
import type { LogReport } from "../log-report";

/** Where the attention of each rank came from. Under `scrolled`, every logged row was seen and counts alike. */
export type Attention =
  | { source: "posited"; severity: number }
  | { source: "scrolled" }
  | (Pick<Exposure, "source" | "curve" | "forced"> & {
      /** Set where the curve is that of a saved audit. */
      saved?: true;
      /** For groups that are periods: whether they share the whole log's curve, or it changed between them. */
      periods?: "shared" | "changed";
    });

/** What a measure of diversity rests on. */
export interface DiversityBasis {
  viewpointLabels: string[];
  deepestRank: number;
  /** Absent when the log gives no exposure. */
  attention?: Attention;
  assumptions: Assumption[];
}

/** What one viewpoint got, under its name. */
export type LabelledShare = { label: string } & ViewpointShare;

/** The diversity of a log's rows, feed by feed. */
export interface FeedDiversity extends ServedDiversityResult, DiversityBasis {
  /** With `onCurve` where its curve is saved, or shared between periods. */
  exposed: ServedDiversityResult["exposed"] & { onCurve?: OnCurve };
  /** In the order of `viewpointLabels`. */
  byViewpoint: LabelledShare[];
}

/** The diversity of one log: feed by feed from rows, or a pooled bound from counts. */
export type DiversityResult = FeedDiversity | (PooledDiversity & DiversityBasis) | Refusal;

/** The file of the feeds under the floor. */
export type WrittenFeeds = { path: string } & WrittenTable;

/** A log's diversity, and what `out` wrote. */
export type DiversityReport = LogReport<DiversityResult> & { written?: WrittenFeeds };
