import { span, withRoom } from "@feedaudit/logs";
import { RowBuffer } from "./row-buffer";
import { type Batch, eachColumn, type Rows } from "./rows";
import { splitGroups } from "./split-groups";

/** A batch has a fixed cost, which this many rows outweigh. Each group's tables must also be fetched for its part. */
const BATCH_ROWS = { plain: 2 ** 14, grouped: 2 ** 18, perGroup: 2 ** 11 };

/** Gathers decoded chunks into a batch for each group. */
export class Batcher {
  private readonly buffer = new RowBuffer(["feedKeys", "rowFeedHashes", "groups"]);
  /** An entry for each feed so far, or for each row where there are no feeds. */
  private units = 0;
  private feedOffsets: Uint32Array | undefined;
  private feedHashes: Uint32Array | undefined;
  private groups: Uint32Array | undefined;
  private batchRows = BATCH_ROWS.plain;

  /** With `isBorrowed`, a batch's memory is used again after `emit`. */
  constructor(
    private readonly emit: (group: number, batch: Batch) => void,
    private readonly isBorrowed = false,
  ) {}

  /** Takes the whole feeds that lie between these offsets into `rows`. */
  addFeeds(rows: Rows, offsets: Uint32Array): void {
    const { units } = this;
    const feeds = offsets.length - 1;
    const feedOffsets = withRoom(this.feedOffsets ?? new Uint32Array(1), units + feeds + 1);
    const shift = this.buffer.size - offsets[0];
    for (let feed = 1; feed <= feeds; feed++) feedOffsets[units + feed] = offsets[feed] + shift;
    this.feedOffsets = feedOffsets;
    if (rows.rowFeedHashes)
      this.feedHashes = appendFirsts(this.feedHashes, units, rows.rowFeedHashes, offsets);
    if (rows.groups) this.groups = appendFirsts(this.groups, units, rows.groups, offsets);
    this.fill(rows, offsets[0], offsets[feeds], feeds);
  }

  /** Takes rows that have no feeds. */
  addRows(rows: Rows): void {
    const { length } = rows.items;
    if (rows.groups) {
      this.groups = withRoom(this.groups ?? new Uint32Array(0), this.units + length);
      this.groups.set(rows.groups, this.units);
    }
    this.fill(rows, 0, length, length);
  }

  /** Hands over what it holds. */
  flush(): void {
    const { buffer, units } = this;
    if (units === 0) return;
    const batch: Batch = buffer.rows();
    if (this.feedOffsets) batch.feedOffsets = this.feedOffsets.subarray(0, units + 1);
    if (this.feedHashes) batch.feedHashes = this.feedHashes.subarray(0, units);
    buffer.empty();
    this.units = 0;
    if (this.groups) splitGroups(batch, this.groups.subarray(0, units), this.emit);
    else this.emit(0, this.isBorrowed ? batch : eachColumn(batch, (values) => values.slice()));
  }

  private fill(rows: Rows, start: number, end: number, units: number): void {
    this.buffer.append(rows, start, end);
    if (this.groups) {
      const groups = span(this.groups.subarray(this.units, this.units + units));
      this.batchRows = Math.max(this.batchRows, BATCH_ROWS.grouped, BATCH_ROWS.perGroup * groups);
    }
    this.units += units;
    if (this.buffer.size >= this.batchRows) this.flush();
  }
}

/** Writes the value on each feed's first row, from `start` on. */
function appendFirsts(
  kept: Uint32Array | undefined,
  start: number,
  values: Uint32Array,
  offsets: Uint32Array,
): Uint32Array {
  const firsts = withRoom(kept ?? new Uint32Array(0), start + offsets.length - 1);
  for (let feed = 0; feed < offsets.length - 1; feed++) firsts[start + feed] = values[offsets[feed]];
  return firsts;
}
