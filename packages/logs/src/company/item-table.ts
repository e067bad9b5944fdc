import type { Groups } from "./groups";

/** A sample's rows, with their items numbered closely. */
export interface SampleRows {
  feedOffsets: Uint32Array;
  ranks: Uint16Array;
  clicks: Uint8Array;
  items: Groups;
  /** How many rows each stands for, where click-free feeds are missing or chances are given. Otherwise each is 1. */
  weights: Float64Array | undefined;
  /** Indexed by rank. */
  logRanks: Float64Array;
}

/** Where each of an item's sums lies, side by side so that a row touches one cache line. */
export const ROWS = 0;
export const TOP_ROWS = 1;
export const RANK_SUM = 2;
export const HEIGHTS = 3;
export const CLICKS = 4;
/** Rows count as `1 / rank`, roughly as their clicks do. `MOMENTS` is their sum of log rank. */
export const LOOKS = 5;
export const MOMENTS = 6;
export const ITEM_FIELDS = 8;

/** `TOP_ROWS` counts an item's rows within this many of the top. */
export const TOP_DEPTH = 10;

/** From ½ at the top of a feed to −½ at its foot. */
export function heightOf(place: number, length: number): number {
  return 0.5 - (place + 0.5) / length;
}

/** Every sum over an item's rows that the checks need, in one pass. */
export function sumByItem({
  feedOffsets,
  ranks,
  clicks,
  items,
  weights,
  logRanks,
}: SampleRows): Float64Array {
  const table = new Float64Array(ITEM_FIELDS * items.count);
  const { ofRow } = items;
  for (let feed = 0, feeds = feedOffsets.length - 1; feed < feeds; feed++) {
    for (let start = feedOffsets[feed], end = feedOffsets[feed + 1], row = start; row < end; row++) {
      const at = ITEM_FIELDS * ofRow[row];
      const look = (weights ? weights[row] : 1) / ranks[row];
      table[at + ROWS]++;
      table[at + TOP_ROWS] += (row - start - TOP_DEPTH) >>> 31;
      table[at + RANK_SUM] += ranks[row];
      table[at + HEIGHTS] += heightOf(row - start, end - start);
      table[at + CLICKS] += clicks[row];
      table[at + LOOKS] += look;
      table[at + MOMENTS] += look * logRanks[ranks[row]];
    }
  }
  return table;
}

/** One field of every item. */
export function itemColumn(table: Float64Array, field: number): Float64Array {
  const column = new Float64Array(table.length / ITEM_FIELDS);
  for (let item = 0; item < column.length; item++) column[item] = table[ITEM_FIELDS * item + field];
  return column;
}
