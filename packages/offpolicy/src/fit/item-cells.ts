import type { Numbering } from "../input/identifiers";
import { largestOf } from "./levels";

/** Checked counts, an entry per row or cell. `clicks` is whichever outcome is fitted: it may be displays. */
export interface CheckedCounts {
  items: Numbering;
  ranks: Uint16Array;
  feedLengths: Uint16Array | undefined;
  impressions: Float64Array;
  clicks: Float64Array;
}

/** The entries that can inform a fit, grouped so that item `i` holds `offsets[i]` up to `offsets[i + 1]`. */
export interface ItemCells extends Omit<CheckedCounts, "items"> {
  offsets: Uint32Array;
  /** Absent when they do not vary. */
  feedLengths: Uint16Array | undefined;
  itemClicks: Float64Array;
  itemImpressions: Float64Array;
  /** Whether each item has an appeal of its own. A randomised order needs none. */
  itemEffects: boolean;
  /** Whether the items are all that there could be, so that no interval need allow for others. */
  fixedItems?: boolean;
  /** Items that say something about rank, and their clicks. */
  itemsUsed: number;
  clicksUsed: number;
  /** The log has clicks, but none on an item that changes rank, before any threshold. */
  neverMoves: boolean;
}

function varies(values: Uint16Array | undefined): values is Uint16Array {
  if (values === undefined) return false;
  for (let index = 1; index < values.length; index++) {
    if (values[index] !== values[0]) return true;
  }
  return false;
}

const LEFT_OUT = 2 ** 32 - 1;

/** Returns whether the entries are in order of item already, as a tally's are. */
function countEntries(
  numbers: Uint32Array,
  clicks: Float64Array,
  sizes: Uint32Array,
  totals: Float64Array,
): boolean {
  let isOrdered = true;
  for (let entry = 0, previous = 0; entry < numbers.length; previous = numbers[entry++]) {
    if (numbers[entry] < previous) isOrdered = false;
    sizes[numbers[entry]]++;
    totals[numbers[entry]] += clicks[entry];
  }
  return isOrdered;
}

/** Turns each item's size into where its cells start, or LEFT_OUT where its own effect would explain them fully. */
function placeItems(sizes: Uint32Array, totals: Float64Array, itemEffects: boolean): Uint32Array {
  const offsets = new Uint32Array(sizes.length + 1);
  let kept = 0;
  for (let item = 0; item < sizes.length; item++) {
    const size = sizes[item];
    const informs = itemEffects ? size > 1 && totals[item] > 0 : size > 0;
    sizes[item] = informs ? offsets[kept] : LEFT_OUT;
    offsets[kept + 1] = offsets[kept] + size;
    if (informs) kept++;
  }
  return offsets.subarray(0, kept + 1);
}

function orderEntries(numbers: Uint32Array, starts: Uint32Array, size: number): Uint32Array {
  const order = new Uint32Array(size);
  for (let entry = 0; entry < numbers.length; entry++) {
    if (starts[numbers[entry]] !== LEFT_OUT) order[starts[numbers[entry]]++] = entry;
  }
  return order;
}

type EntryColumns = Omit<CheckedCounts, "items">;

function gather({ ranks, feedLengths, impressions, clicks }: EntryColumns, order: Uint32Array): EntryColumns {
  const { length } = order;
  const [toImpressions, toClicks] = [new Float64Array(length), new Float64Array(length)];
  const [toRanks, toLengths] = [new Uint16Array(length), feedLengths && new Uint16Array(length)];
  const gathered = { impressions: toImpressions, clicks: toClicks, ranks: toRanks, feedLengths: toLengths };
  for (let cell = 0; cell < length; cell++) {
    const entry = order[cell];
    toImpressions[cell] = impressions[entry];
    toClicks[cell] = clicks[entry];
    toRanks[cell] = ranks[entry];
    if (toLengths && feedLengths) toLengths[cell] = feedLengths[entry];
  }
  return gathered;
}

/** Columns that need no change are shared with `counts`, unless `isCopied`. */
function sortByItem({ items, ...counts }: CheckedCounts, itemEffects: boolean, isCopied: boolean): ItemCells {
  const starts = new Uint32Array(items.count);
  const totals = new Float64Array(items.count);
  const isOrdered = countEntries(items.numbers, counts.clicks, starts, totals);
  const offsets = placeItems(starts, totals, itemEffects);
  const size = offsets[offsets.length - 1];
  const columns = { ...counts, feedLengths: varies(counts.feedLengths) ? counts.feedLengths : undefined };
  const { impressions, clicks, ranks, feedLengths } =
    isOrdered && size === items.numbers.length && !isCopied
      ? columns
      : gather(columns, orderEntries(items.numbers, starts, size));
  return {
    offsets,
    impressions,
    clicks,
    ranks,
    feedLengths,
    itemClicks: new Float64Array(offsets.length - 1),
    itemImpressions: new Float64Array(offsets.length - 1),
    itemEffects,
    itemsUsed: 0,
    clicksUsed: 0,
    neverMoves: false,
  };
}

/** Empties each (item, rank) that has too few impressions, pooled over feed lengths. */
function emptySmallCells({ offsets, ranks, impressions, clicks }: ItemCells, minImpressions: number): void {
  const pooled = new Float64Array(largestOf(ranks) + 1);
  for (let item = 0; item + 1 < offsets.length; item++) {
    const [start, end] = [offsets[item], offsets[item + 1]];
    for (let cell = start; cell < end; cell++) pooled[ranks[cell]] += impressions[cell];
    for (let cell = start; cell < end; cell++) {
      if (pooled[ranks[cell]] < minImpressions) impressions[cell] = clicks[cell] = 0;
    }
    for (let cell = start; cell < end; cell++) pooled[ranks[cell]] = 0;
  }
}

function countEvidence(cells: ItemCells): void {
  const { offsets, ranks, impressions, clicks, itemClicks, itemEffects } = cells;
  cells.itemsUsed = cells.clicksUsed = 0;
  for (let item = 0; item < itemClicks.length; item++) {
    let total = 0;
    let served = 0;
    let lastRank = 0;
    let moves = false;
    for (let cell = offsets[item]; cell < offsets[item + 1]; cell++) {
      if (impressions[cell] === 0) continue;
      total += clicks[cell];
      served += impressions[cell];
      moves ||= lastRank !== 0 && ranks[cell] !== lastRank;
      lastRank = ranks[cell];
    }
    itemClicks[item] = total;
    cells.itemImpressions[item] = served;
    if (itemEffects ? moves && total > 0 : lastRank !== 0) {
      cells.itemsUsed++;
      cells.clicksUsed += total;
    }
  }
}

/** A counting sort, so time and memory are linear in entries. */
export function groupByItem(
  counts: CheckedCounts,
  options: { itemEffects: boolean; minImpressions: number },
): ItemCells {
  const cells = sortByItem(counts, options.itemEffects, options.minImpressions > 1);
  countEvidence(cells);
  cells.neverMoves = cells.itemsUsed === 0 && counts.clicks.some((clicks) => clicks > 0);
  if (options.minImpressions > 1) {
    emptySmallCells(cells, options.minImpressions);
    countEvidence(cells);
  }
  return cells;
}
