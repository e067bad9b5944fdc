import type { Log } from "../log";
import { type Column, withRoom } from "../typed-arrays";

/** A log with what else it may know of each row. */
export interface DetailedLog extends Log {
  /** A hash of each feed's id. With it, the sample does not depend on the order of the log. */
  feedHashes?: Uint32Array;
  /** A hash of the reader's id, or 0 where it is unknown. */
  readers?: Uint32Array;
  /** In any one unit, or NaN where unknown. */
  times?: Float64Array;
  /** The score that the ranker gave. */
  scores?: Float64Array;
  /** The rank before a random swap. */
  plannedRanks?: Uint16Array;
}

export type HashedFeeds = DetailedLog & { feedOffsets: Uint32Array; feedHashes: Uint32Array };

const DETAILS = ["displayed", "readers", "times", "scores", "plannedRanks"] as const;
type RowColumn = "items" | "ranks" | "clicks" | (typeof DETAILS)[number];

function copyDetail(from: Column, to: Column, offsets: Uint32Array, feeds: Uint32Array, start: number): void {
  for (let at = 0, filled = start; at < feeds.length; at++)
    for (let row = offsets[feeds[at]], end = offsets[feeds[at] + 1]; row < end; row++)
      to[filled++] = from[row];
}

/** Copies of whole feeds, one after another, with the columns that all of them have. */
export class FeedStore {
  feeds = 0;
  rows = 0;
  private readonly room: HashedFeeds = {
    feedOffsets: new Uint32Array(1),
    feedHashes: new Uint32Array(0),
    items: new Uint32Array(0),
    ranks: new Uint16Array(0),
    clicks: new Uint8Array(0),
  };
  private details: RowColumn[] | undefined;

  /** Adds these feeds of a log, which have `rows` rows in all. */
  append(log: HashedFeeds, feeds: Uint32Array, rows: number): void {
    const { room } = this;
    const columns = room as Record<RowColumn, Column>;
    this.details = (this.details ?? DETAILS).filter((name) => log[name] !== undefined);
    room.feedOffsets = withRoom(room.feedOffsets, this.feeds + feeds.length + 1);
    room.feedHashes = withRoom(room.feedHashes, this.feeds + feeds.length);
    room.items = withRoom(room.items, this.rows + rows);
    room.ranks = withRoom(room.ranks, this.rows + rows);
    room.clicks = withRoom(room.clicks, this.rows + rows);
    for (const name of this.details) {
      const from = log[name] as Column;
      columns[name] = withRoom(columns[name] ?? from.slice(0, 0), this.rows + rows);
      copyDetail(from, columns[name], log.feedOffsets, feeds, this.rows);
    }
    this.copyFeeds(log, feeds);
  }

  /** Drops all but these feeds, given in rising order. Each moves only toward the start, so nothing else is allocated. */
  keep(feeds: Uint32Array, rows: number): void {
    const held = this.view();
    this.feeds = this.rows = 0;
    this.append(held, feeds, rows);
  }

  /** The store's own memory, which a later call may change. */
  view(): HashedFeeds {
    const { room, feeds, rows } = this;
    const columns = this.rowColumns().map((name) => [name, room[name]?.subarray(0, rows)]);
    return {
      ...Object.fromEntries(columns),
      feedOffsets: room.feedOffsets.subarray(0, feeds + 1),
      feedHashes: room.feedHashes.subarray(0, feeds),
    };
  }

  /** Puts each feed's rows in order from the top down. */
  sortByRank(): void {
    const { feedOffsets, ranks } = this.room;
    const columns = this.rowColumns().map((name) => this.room[name] as Column);
    for (let feed = 0; feed < this.feeds; feed++) {
      const start = feedOffsets[feed];
      const end = feedOffsets[feed + 1];
      let row = start + 1;
      while (row < end && ranks[row] > ranks[row - 1]) row++;
      if (row < end) sortRows(columns, ranks, start, end);
    }
  }

  private rowColumns(): RowColumn[] {
    return ["items", "ranks", "clicks", ...(this.details ?? [])];
  }

  private copyFeeds(log: HashedFeeds, feeds: Uint32Array): void {
    const { feedOffsets, feedHashes, items, ranks, clicks } = this.room;
    const { feedOffsets: offsets, items: fromItems, ranks: fromRanks, clicks: fromClicks } = log;
    let filled = this.rows;
    for (let at = 0; at < feeds.length; at++) {
      const feed = feeds[at];
      for (let row = offsets[feed] | 0, end = offsets[feed + 1] | 0; row < end; row++, filled++) {
        items[filled] = fromItems[row];
        ranks[filled] = fromRanks[row];
        clicks[filled] = fromClicks[row];
      }
      feedHashes[this.feeds] = log.feedHashes[feed];
      feedOffsets[++this.feeds] = filled;
    }
    this.rows = filled;
  }
}

/** Each key holds a row's rank above its place in the feed, so a plain sort orders both. */
function sortRows(columns: Column[], ranks: Uint16Array, start: number, end: number): void {
  const keys = new Uint32Array(end - start);
  for (let at = 0; at < keys.length; at++) keys[at] = (ranks[start + at] << 16) | at;
  keys.sort();
  const values: number[] = [];
  for (const column of columns) {
    for (let at = 0; at < keys.length; at++) values[at] = column[start + (keys[at] & 0xffff)];
    for (let at = 0; at < keys.length; at++) column[start + at] = values[at];
  }
}
