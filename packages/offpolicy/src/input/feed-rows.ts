import { InputError } from "@feedaudit/contract";
import { checkCounts } from "../bias/fit-input";
import type { CheckedCounts } from "../fit/item-cells";
import { readFeeds } from "./feeds";
import type { Identifiers } from "./identifiers";

/** Whole feeds, an entry per row. Feed `f` holds rows `feedOffsets[f]` up to `feedOffsets[f + 1]`. */
export interface FeedRows {
  feedOffsets: ArrayLike<number>;
  items: Identifiers;
  ranks: ArrayLike<number>;
  clicks: ArrayLike<number | boolean>;
}

export function checkFeedRows({
  feedOffsets,
  items,
  ranks,
  clicks,
}: FeedRows): CheckedCounts & { offsets: Uint32Array } {
  const counts = checkCounts({ items, ranks, clicks });
  const { offsets } = readFeeds({ feedOffsets }, counts.ranks.length);
  if (offsets) return { ...counts, offsets };
  throw new InputError({ argument: "feedOffsets", value: offsets, expected: "where each feed starts" });
}
