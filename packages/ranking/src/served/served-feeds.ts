import { LimitError } from "@feedaudit/contract";

/** The most distinct viewpoints that a log may have. */
export const MAX_LABELS = 65_535;

/** Whole feeds, an entry per row. A feed's rows are adjacent, in any order of rank, and ranks may be skipped. */
export interface ServedFeeds {
  /** Feed `f` holds rows `feedOffsets[f]` up to `feedOffsets[f + 1]`. */
  feedOffsets: Uint32Array;
  /** From 1. */
  ranks: Uint16Array;
  /** From 0. */
  viewpoints: Uint32Array;
  /**
   * For items with several viewpoints, which share the item's slot and its attention equally: row `r` has `viewpoints`
   * from `viewpointOffsets[r]` up to `viewpointOffsets[r + 1]`.
   */
  viewpointOffsets?: Uint32Array;
  /** A number for the reader of each row, or 0 if unknown. Intervals then allow for a reader's feeds being alike. */
  readers?: Uint32Array;
  /** A number for each feed, which makes what is drawn at random for it the same in any order of feeds. */
  feedHashes?: Uint32Array;
}

export function checkLabelCount(labels: number): void {
  if (labels <= MAX_LABELS) return;
  throw new LimitError(
    `Diversity is limited to ${MAX_LABELS} viewpoints, and there are at least ${labels}. ` +
      "Check that the viewpoint is a category and not an item's id.",
  );
}
