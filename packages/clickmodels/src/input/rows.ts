import { InputError, MAX_RANK } from "@feedaudit/contract";
import { checkLength, checkWhole } from "./checks";
import { IdIndex, type Ids } from "./ids";

/** Served rows, an entry for each. Give `feeds` or `feedOffsets`. A feed never spans two batches. */
export interface Columns {
  /** A feed id for each row. Rows may come in any order. */
  feeds?: Ids;
  /** Where rows are grouped already: feed `f` holds rows `feedOffsets[f]` up to `feedOffsets[f + 1]`. */
  feedOffsets?: ArrayLike<number>;
  /** What has one appeal: an item, or in search a (query, item) pair. */
  items: Ids;
  /** From 1. Ranks may be skipped, but none repeats within a feed. */
  ranks: ArrayLike<number>;
  clicks: ArrayLike<number | boolean>;
}

export const COLUMNS = ["feeds", "feedOffsets", "items", "ranks", "clicks"];

/** Feeds in reading order: feed `f` holds the places `offsets[f]` up to `offsets[f + 1]`, top first. */
export interface Feeds {
  offsets: Uint32Array;
  ranks: Uint16Array;
  clicks: Uint8Array;
}

export interface Rows extends Feeds {
  /** The caller's row at each place. Absent when they came in reading order. */
  order?: Uint32Array;
}

function readOffsets(feedOffsets: ArrayLike<number>, rows: number): Uint32Array {
  const last = checkLength("feedOffsets", feedOffsets) - 1;
  checkWhole("feedOffsets", feedOffsets, 0, rows);
  const offsets = new Uint32Array(feedOffsets);
  const rises = offsets.every((offset, feed) => feed === 0 || offset >= offsets[feed - 1]);
  if (rises && offsets[0] === 0 && offsets[last] === rows) return offsets;
  const expected = `offsets that rise from 0 to ${rows}, the number of rows`;
  throw new InputError({ argument: "feedOffsets", value: feedOffsets, expected });
}

function group({ feeds, feedOffsets }: Columns, rows: number): Pick<Rows, "offsets" | "order"> {
  if (feeds === undefined && feedOffsets !== undefined) return { offsets: readOffsets(feedOffsets, rows) };
  if (feeds === undefined || feedOffsets !== undefined)
    throw new InputError({ argument: "feeds", value: feeds, expected: "either feeds or feedOffsets" });
  checkLength("feeds", feeds, rows);
  const index = new IdIndex();
  const numbers = index.number("feeds", feeds);
  const offsets = new Uint32Array(index.ids.length + 1);
  for (let row = 0; row < rows; row++) offsets[numbers[row] + 1]++;
  for (let feed = 1; feed < offsets.length; feed++) offsets[feed] += offsets[feed - 1];
  const next = offsets.slice();
  const order = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) order[next[numbers[row]]++] = row;
  return { offsets, order };
}

/** Checks the columns, and puts each feed's rows in order of rank. */
export function readRows(columns: Columns): Rows {
  const rows = checkLength("ranks", columns.ranks);
  checkLength("items", columns.items, rows);
  checkLength("clicks", columns.clicks, rows);
  checkWhole("ranks", columns.ranks, 1, MAX_RANK);
  checkWhole("clicks", columns.clicks, 0, 1);
  const ranks = new Uint16Array(columns.ranks);
  const clicks = new Uint8Array(columns.clicks as ArrayLike<number>);
  let { offsets, order } = group(columns, rows);
  for (let feed = 1; feed < offsets.length; feed++) {
    let place = offsets[feed - 1] + 1;
    const end = offsets[feed];
    if (order) while (place < end && ranks[order[place]] > ranks[order[place - 1]]) place++;
    else while (place < end && ranks[place] > ranks[place - 1]) place++;
    if (place >= end) continue;
    order ??= new Uint32Array(rows).map((_, row) => row);
    const sorted = order.subarray(offsets[feed - 1], end).sort((one, other) => ranks[one] - ranks[other]);
    const index = sorted.find((row, at) => at > 0 && ranks[row] === ranks[sorted[at - 1]]);
    if (index === undefined) continue;
    const expected = "a rank that no other row of its feed has";
    throw new InputError({ argument: "ranks", index, value: ranks[index], expected });
  }
  return { offsets, order, ranks: toPlaces(ranks, order), clicks: toPlaces(clicks, order) };
}

type Column = Uint8Array | Uint16Array | Int32Array | Float64Array;

/** A column of the caller's rows, in reading order. */
export function toPlaces<Kind extends Column>(column: Kind, order: Uint32Array | undefined): Kind {
  if (!order) return column;
  const placed = column.slice() as Kind;
  for (let place = 0; place < order.length; place++) placed[place] = column[order[place]];
  return placed;
}

/** A column in reading order, back in the order of the caller's rows. */
export function toRows(column: Float64Array, order: Uint32Array | undefined): Float64Array {
  if (!order) return column;
  const restored = new Float64Array(column.length);
  for (let place = 0; place < order.length; place++) restored[order[place]] = column[place];
  return restored;
}

export function lastRankOf({ offsets, ranks }: Feeds): number {
  let last = 0;
  for (let feed = 1; feed < offsets.length; feed++)
    if (offsets[feed] > 0) last = Math.max(last, ranks[offsets[feed] - 1]);
  return last;
}

export function longestOf({ offsets }: Feeds): number {
  return offsets.reduce((most, offset, feed) => Math.max(most, offset - (offsets[feed - 1] ?? 0)), 0);
}
