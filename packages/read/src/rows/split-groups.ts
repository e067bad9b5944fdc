import { span } from "@feedaudit/logs";
import { type Batch, eachColumn, gather } from "./rows";

/** The units in order of group, and where each group's end. */
function sortByGroup(groups: Uint32Array): { order: Uint32Array; ends: Uint32Array } {
  const count = span(groups);
  const [order, ends] = [new Uint32Array(groups.length), new Uint32Array(count + 1)];
  for (let unit = 0; unit < groups.length; unit++) ends[groups[unit] + 1]++;
  for (let group = 0; group < count; group++) ends[group + 1] += ends[group];
  for (let unit = 0; unit < groups.length; unit++) order[ends[groups[unit]]++] = unit;
  return { order, ends: ends.subarray(0, count) };
}

/** The rows of feeds in this order, and where each feed then starts. */
function rowsOfFeeds(
  feedOffsets: Uint32Array,
  order: Uint32Array,
): { rows: Uint32Array; starts: Uint32Array } {
  const [rows, starts] = [new Uint32Array(feedOffsets[order.length]), new Uint32Array(order.length + 1)];
  for (let at = 0, filled = 0; at < order.length; at++) {
    for (let row = feedOffsets[order[at]], end = feedOffsets[order[at] + 1]; row < end; row++)
      rows[filled++] = row;
    starts[at + 1] = filled;
  }
  return { rows, starts };
}

/** Hands over a copy of each group's part of a batch. `groups` has an entry per feed, or per row without feeds. */
export function splitGroups(
  { feedOffsets, feedHashes, ...columns }: Batch,
  groups: Uint32Array,
  emit: (group: number, batch: Batch) => void,
): void {
  const { order, ends } = sortByGroup(groups);
  const feeds = feedOffsets && rowsOfFeeds(feedOffsets, order);
  const sorted = gather(columns, feeds?.rows ?? order);
  const hashes = feedHashes && gather({ feedHashes }, order).feedHashes;
  for (let group = 0, first = 0; group < ends.length; first = ends[group++]) {
    const last = ends[group];
    if (last === first) continue;
    const [start, end] = feeds ? [feeds.starts[first], feeds.starts[last]] : [first, last];
    const batch: Batch = eachColumn(sorted, (values) => values.subarray(start, end));
    if (feeds) batch.feedOffsets = feeds.starts.slice(first, last + 1).map((row) => row - start);
    if (hashes) batch.feedHashes = hashes.subarray(first, last);
    emit(group, batch);
  }
}
