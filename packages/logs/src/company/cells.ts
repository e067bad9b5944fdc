import { KeyIndex } from "../tally/key-index";
import type { SampleRows } from "./item-table";

/** The rows that share an item, a rank and a feed length with some click, in order. No others can show anything. */
export interface Members {
  rows: Uint32Array;
  feeds: Uint32Array;
}

/** Members in groups within which they are compared. */
export interface Cells {
  members: Members;
  ofMember: Uint32Array;
  count: number;
  sizes: Float64Array;
  clicks: Float64Array;
  weights: Float64Array;
  items: Uint32Array;
}

export function describeCells(
  { clicks, weights, items }: SampleRows,
  members: Members,
  ofMember: Uint32Array,
  count: number,
): Cells {
  const [sizes, clicked, weighed] = [0, 1, 2].map(() => new Float64Array(count));
  const cells = {
    members,
    ofMember,
    count,
    sizes,
    clicks: clicked,
    weights: weighed,
    items: new Uint32Array(count),
  };
  for (let member = 0; member < ofMember.length; member++) {
    const cell = ofMember[member];
    const row = members.rows[member];
    sizes[cell]++;
    weighed[cell] += weights ? weights[row] : 1;
    clicked[cell] += clicks[row];
    cells.items[cell] = items.ofRow[row];
  }
  return cells;
}

/** Numbers the cells with a click. `marks` gets a bit for each, by item, which spares most other rows a search. */
function indexClicks({ feedOffsets, ranks, clicks, items }: SampleRows, marks: Int32Array): KeyIndex {
  const index = new KeyIndex();
  for (let row = clicks.indexOf(1), feed = 0; row >= 0; row = clicks.indexOf(1, row + 1)) {
    while (feedOffsets[feed + 1] <= row) feed++;
    const length = feedOffsets[feed + 1] - feedOffsets[feed];
    index.indexOf(items.ofRow[row], (length << 16) | ranks[row]);
    marks[items.ofRow[row]] |= 1 << (ranks[row] + length);
  }
  return index;
}

/** Fills the columns, and returns how many members there are. */
function listMembers(rows: SampleRows, index: KeyIndex, marks: Int32Array, columns: Uint32Array[]): number {
  const { feedOffsets, ranks } = rows;
  const items = rows.items.ofRow;
  const [memberRows, memberFeeds, memberCells] = columns;
  let size = 0;
  for (let feed = 0, feeds = feedOffsets.length - 1; feed < feeds; feed++) {
    for (let row = feedOffsets[feed], end = feedOffsets[feed + 1], length = end - row; row < end; row++) {
      if ((marks[items[row]] & (1 << (ranks[row] + length))) === 0) continue;
      const cell = index.find(items[row], (length << 16) | ranks[row]);
      if (cell < 0) continue;
      memberRows[size] = row;
      memberFeeds[size] = feed;
      memberCells[size++] = cell;
    }
  }
  return size;
}

/** Rows of one item, rank and feed length, where any of them was clicked. */
export function findCells(rows: SampleRows): Cells {
  const marks = new Int32Array(rows.items.count);
  const index = indexClicks(rows, marks);
  const columns = [0, 1, 2].map(() => new Uint32Array(rows.ranks.length));
  const size = listMembers(rows, index, marks, columns);
  const [memberRows, feeds, ofMember] = columns.map((column) => column.subarray(0, size));
  return describeCells(rows, { rows: memberRows, feeds }, ofMember, index.size);
}

/** Each cell's weighted mean of a value of each row. */
export function cellMeans({ weights }: SampleRows, cells: Cells, values: Float64Array): Float64Array {
  const { ofMember, members } = cells;
  const means = new Float64Array(cells.count);
  for (let member = 0; member < ofMember.length; member++) {
    const row = members.rows[member];
    const cell = ofMember[member];
    means[cell] += ((weights ? weights[row] : 1) * values[row]) / cells.weights[cell] || 0;
  }
  return means;
}
