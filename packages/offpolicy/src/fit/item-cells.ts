import { MAX_RANK } from "../input/columns";
import type { Numbering } from "../input/identifiers";

/** Checked counts, an entry per row or cell. `clicks` is whichever outcome is fitted: it may be displays. */
export interface Counts {
  items: Numbering;
  ranks: Uint16Array;
  feedLengths: Uint16Array | undefined;
  impressions: Float64Array;
  clicks: Float64Array;
}

/** The entries that can inform a fit, grouped so that item `i` holds `offsets[i]` up to `offsets[i + 1]`. */
export interface ItemCells extends Omit<Counts, "items"> {
  offsets: Uint32Array;
  itemClicks: Float64Array;
  /** Whether each item has an appeal of its own. A randomised order needs none. */
  itemEffects: boolean;
  /** Items that say something about rank, and their clicks. */
  itemsUsed: number;
  clicksUsed: number;
  /** The log has clicks, but none on an item that changes rank, before any threshold. */
  neverMoves: boolean;
}

const LEFT_OUT = 2 ** 32 - 1;

/** Where each item's entries start, or LEFT_OUT where its own effect would explain them fully. */
function placeItems(
  { items, clicks }: Counts,
  itemEffects: boolean,
): { starts: Uint32Array; ends: Uint32Array } {
  const { numbers, count } = items;
  const starts = new Uint32Array(count);
  const clicked = new Uint8Array(count);
  for (let entry = 0; entry < numbers.length; entry++) {
    starts[numbers[entry]]++;
    if (clicks[entry] > 0) clicked[numbers[entry]] = 1;
  }
  const ends = new Uint32Array(count);
  let kept = 0;
  let placed = 0;
  for (let item = 0; item < count; item++) {
    const size = starts[item];
    const informs = itemEffects ? size > 1 && clicked[item] === 1 : size > 0;
    starts[item] = informs ? placed : LEFT_OUT;
    if (informs) {
      placed += size;
      ends[kept++] = placed;
    }
  }
  return { starts, ends: ends.subarray(0, kept) };
}

function sortByItem(counts: Counts, itemEffects: boolean): ItemCells {
  const { starts, ends } = placeItems(counts, itemEffects);
  const size = ends.at(-1) ?? 0;
  const offsets = new Uint32Array(ends.length + 1);
  offsets.set(ends, 1);
  const sorted: ItemCells = {
    offsets,
    ranks: new Uint16Array(size),
    feedLengths: counts.feedLengths && new Uint16Array(size),
    impressions: new Float64Array(size),
    clicks: new Float64Array(size),
    itemClicks: new Float64Array(ends.length),
    itemEffects,
    itemsUsed: 0,
    clicksUsed: 0,
    neverMoves: false,
  };
  scatter(counts, starts, sorted);
  return sorted;
}

function scatter(counts: Counts, starts: Uint32Array, sorted: ItemCells): void {
  const { items, ranks, feedLengths, impressions, clicks } = counts;
  for (let entry = 0; entry < ranks.length; entry++) {
    const item = items.numbers[entry];
    if (starts[item] === LEFT_OUT) continue;
    const cell = starts[item]++;
    sorted.ranks[cell] = ranks[entry];
    sorted.impressions[cell] = impressions[entry];
    sorted.clicks[cell] = clicks[entry];
    if (feedLengths && sorted.feedLengths) sorted.feedLengths[cell] = feedLengths[entry];
  }
}

/** Empties each (item, rank) that has too few impressions, pooled over feed lengths. */
function emptySmallCells({ offsets, ranks, impressions, clicks }: ItemCells, minImpressions: number): void {
  const pooled = new Float64Array(MAX_RANK + 1);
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
    let lastRank = 0;
    let moves = false;
    for (let cell = offsets[item]; cell < offsets[item + 1]; cell++) {
      if (impressions[cell] === 0) continue;
      total += clicks[cell];
      moves ||= lastRank !== 0 && ranks[cell] !== lastRank;
      lastRank = ranks[cell];
    }
    itemClicks[item] = total;
    if (itemEffects ? moves && total > 0 : lastRank !== 0) {
      cells.itemsUsed++;
      cells.clicksUsed += total;
    }
  }
}

/** A counting sort, so time and memory are linear in entries. */
export function groupByItem(
  counts: Counts,
  options: { itemEffects: boolean; minImpressions: number },
): ItemCells {
  const cells = sortByItem(counts, options.itemEffects);
  countEvidence(cells);
  cells.neverMoves = cells.itemsUsed === 0 && counts.clicks.some((clicks) => clicks > 0);
  if (options.minImpressions > 1) {
    emptySmallCells(cells, options.minImpressions);
    countEvidence(cells);
  }
  return cells;
}
