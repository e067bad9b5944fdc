import { InputError, LimitError } from "@feedaudit/contract";
import { checkLength } from "../arguments";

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

export function checkBatch(batch: ServedFeeds): void {
  const { feedOffsets, ranks, viewpoints, viewpointOffsets, readers, feedHashes } = batch;
  const columns = [
    ["feedOffsets", feedOffsets, Uint32Array],
    ["ranks", ranks, Uint16Array],
    ["viewpoints", viewpoints, Uint32Array],
    ["viewpointOffsets", viewpointOffsets ?? feedOffsets, Uint32Array],
    ["readers", readers ?? feedOffsets, Uint32Array],
    ["feedHashes", feedHashes ?? feedOffsets, Uint32Array],
  ] as const;
  for (const [argument, column, type] of columns) {
    if (column instanceof type) continue;
    throw new InputError({
      argument: `the type of ${argument}`,
      value: Object(column).constructor.name,
      expected: type.name,
    });
  }
  if (viewpointOffsets) {
    checkLength("viewpointOffsets", viewpointOffsets, ranks.length + 1);
    checkOffsets("viewpointOffsets", viewpointOffsets, viewpoints.length);
  } else checkLength("viewpoints", viewpoints, ranks.length);
  checkOffsets("feedOffsets", feedOffsets, ranks.length);
  if (readers) checkLength("readers", readers, ranks.length);
  if (feedHashes) checkLength("feedHashes", feedHashes, feedOffsets.length - 1);
}

function checkOffsets(argument: string, offsets: Uint32Array, end: number): void {
  const last = offsets.length - 1;
  for (let index = 0; index <= Math.max(0, last); index++) {
    const value = offsets[index];
    const rises = index === 0 ? value === 0 : value > offsets[index - 1];
    if (rises && (index < last || value === end)) continue;
    throw new InputError({ argument, index, value, expected: `offsets that rise from 0 to ${end}` });
  }
}
