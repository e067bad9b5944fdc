import { type Column, gatherColumn } from "../typed-arrays";

/** Any columns of whole feeds, each a typed array with an entry per row or per feed. */
export interface FeedColumns {
  feedOffsets?: Uint32Array;
  ranks: Uint16Array;
}

/** Every column but `feedOffsets`, by name. */
function columnsOf(log: FeedColumns): [string, Column][] {
  return Object.entries(log).filter(([name, value]) => name !== "feedOffsets" && ArrayBuffer.isView(value));
}

function gatherAll<Log extends FeedColumns>(log: Log, rows: Uint32Array, feeds: Uint32Array): Log {
  const columns = columnsOf(log).map(([name, column]) => {
    const indices = column.length === log.ranks.length ? rows : feeds;
    return [name, gatherColumn(column, indices)];
  });
  return { ...log, ...Object.fromEntries(columns) };
}

/** The feeds that `keeps` accepts, given each one's number and rows, with all their columns. */
export function selectFeeds<Log extends FeedColumns>(
  log: Log,
  keeps: (feed: number, start: number, end: number) => boolean,
): Log {
  const { feedOffsets } = log;
  if (!feedOffsets) return log;
  const feeds = new Uint32Array(feedOffsets.length - 1);
  const offsets = new Uint32Array(feedOffsets.length);
  let kept = 0;
  for (let feed = 0; feed < feeds.length; feed++) {
    if (!keeps(feed, feedOffsets[feed], feedOffsets[feed + 1])) continue;
    offsets[kept + 1] = offsets[kept] + feedOffsets[feed + 1] - feedOffsets[feed];
    feeds[kept++] = feed;
  }
  if (kept === feeds.length) return log;
  const rows = new Uint32Array(offsets[kept]);
  for (let feed = 0; feed < kept; feed++) {
    const shift = feedOffsets[feeds[feed]] - offsets[feed];
    for (let row = offsets[feed]; row < offsets[feed + 1]; row++) rows[row] = row + shift;
  }
  return { ...gatherAll(log, rows, feeds.subarray(0, kept)), feedOffsets: offsets.slice(0, kept + 1) };
}
