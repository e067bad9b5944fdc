import type { Assumption, Refusal } from "@feedaudit/logs";
import type { OnCurve } from "@feedaudit/offpolicy";
import type { PooledDiversity, ServedDiversityResult, ViewpointShare } from "@feedaudit/ranking";
import type { WrittenTable } from "@feedaudit/read";
import type { Attention } from "../exposure/attention";
import type { LogReport } from "../log-report";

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
