import type { CompanySums } from "../company/sums";

/** The four counts per cell that the form test needs. A row is preceded when a smaller rank in its feed was clicked. */
export interface FormCounts {
  impressions: ArrayLike<number>;
  preceded: ArrayLike<number>;
  clicks: ArrayLike<number>;
  clicksPreceded: ArrayLike<number>;
}

/** Counts per (item, rank, feed length), an entry per cell in each array, in no particular order. */
export interface Cells {
  items: Uint32Array;
  ranks: Uint16Array;
  /** Rows in the feed. Absent without a feed id, and in published digests. */
  feedLengths?: Uint16Array;
  impressions: Float64Array;
  clicks: Float64Array;
  /** Absent together with `feedLengths`, as is `clicksPreceded`. */
  preceded?: Float64Array;
  clicksPreceded?: Float64Array;
  /** Present where display was logged; `displayedPreceded` also needs a feed id. */
  displayed?: Float64Array;
  displayedPreceded?: Float64Array;
}

/** Counts per (length, click count, sum of ranks, sum of squared ranks), an entry per profile in each array. */
export interface FeedProfiles {
  lengths: Float64Array;
  clickCounts: Float64Array;
  rankSums: Float64Array;
  rankSquareSums: Float64Array;
  feeds: Float64Array;
  /** The sum of the clicked ranks over those feeds. */
  clickedRankSums: Float64Array;
}

/** A log reduced to integer counts: all that the checks and the position-bias fit need. */
export interface Tally {
  /** Of the whole log, including any cells that were left out. `items` counts distinct items. */
  totals: { impressions: number; clicks: number; items: number };
  cells: Cells;
  /** Absent when rows have no feed id. */
  profiles?: FeedProfiles;
  /** Cells with fewer impressions were left out; 1 when the tally is whole. */
  minImpressions: number;
  /** A key per item number, for merging tallies that number their items differently. */
  itemKeys?: BigUint64Array;
  /** Form counts that cannot be tied to `cells`, as some published digests hold them. */
  formCounts?: FormCounts;
  /** What `sumCompany` found in a sample of the feeds. Without it, the checks on a row's company are untested. */
  company?: CompanySums;
}
