import { InputError } from "@feedaudit/contract";
import { COUNT, readColumn } from "./columns";
import { type Identifiers, numberIdentifiers } from "./identifiers";
import { emptyMarks } from "./rank-marks";

/** Which rows were served together, in either of two forms. A feed never spans two batches. */
export interface Feeds {
  /** A feed id for each row. Rows may come in any order. */
  feeds?: Identifiers;
  /** Where rows are grouped already: feed `f` holds rows `feedOffsets[f]` up to `feedOffsets[f + 1]`. */
  feedOffsets?: ArrayLike<number>;
  /** Each row's reader, as a 32-bit number from 1, or 0 for unknown. Intervals then allow for one reader's feeds being alike. */
  readers?: ArrayLike<number>;
}

/** Feed `f` holds the rows at places `offsets[f]` up to `offsets[f + 1]`. A feed may be empty. */
export interface Grouping {
  /** Absent when each row stands alone. */
  offsets?: Uint32Array;
  /** The row at each place. Absent when rows are in place already. */
  rows?: Uint32Array;
}

function readOffsets(feedOffsets: ArrayLike<number>, entries: number): Uint32Array {
  const argument = "feedOffsets";
  const offsets = feedOffsets instanceof Uint32Array ? feedOffsets : readColumn(argument, feedOffsets, COUNT);
  let index = offsets[0] === 0 ? 1 : 0;
  while (index > 0 && index < offsets.length && offsets[index] >= offsets[index - 1]) index++;
  if (index === offsets.length && offsets[index - 1] === entries) {
    return offsets instanceof Uint32Array ? offsets : new Uint32Array(offsets);
  }
  index = Math.max(0, Math.min(index, offsets.length - 1));
  const expected = `offsets that rise from 0 to ${entries}, the number of rows`;
  throw new InputError({ argument, index, value: offsets[index], expected });
}

function groupByFeed(feeds: Identifiers, entries: number): Grouping {
  const { numbers, count } = numberIdentifiers("feeds", feeds, entries);
  const offsets = new Uint32Array(count + 1);
  let inPlace = true;
  for (let row = 0; row < entries; row++) {
    offsets[numbers[row] + 1]++;
    if (row > 0 && numbers[row] < numbers[row - 1]) inPlace = false;
  }
  for (let feed = 0; feed < count; feed++) offsets[feed + 1] += offsets[feed];
  if (inPlace) return { offsets };
  const next = offsets.slice();
  const rows = new Uint32Array(entries);
  for (let row = 0; row < entries; row++) rows[next[numbers[row]]++] = row;
  return { offsets, rows };
}

export function readFeeds({ feeds, feedOffsets }: Feeds, entries: number): Grouping {
  if (feeds === undefined)
    return feedOffsets === undefined ? {} : { offsets: readOffsets(feedOffsets, entries) };
  if (feedOffsets === undefined) return groupByFeed(feeds, entries);
  throw new InputError({
    argument: "feedOffsets",
    value: "given with feeds",
    expected: "only one of the two",
  });
}

/** A column with the rows of each feed together. */
export function inPlace<Column extends Uint16Array | Uint32Array | Float64Array>(
  column: Column,
  { rows }: Grouping,
): Column {
  if (!rows) return column;
  const placed = column.slice() as Column;
  for (let place = 0; place < rows.length; place++) placed[place] = column[rows[place]];
  return placed;
}

/** Rejects a rank that repeats within a feed. `ranks` are in place, and 0 stands for none. */
export function checkDistinct(argument: string, ranks: Uint16Array, { offsets, rows }: Grouping): void {
  for (let feed = 1; offsets && feed < offsets.length; feed++) {
    const end = offsets[feed];
    let rising = offsets[feed - 1] + 1;
    while (rising < end && ranks[rising] > ranks[rising - 1]) rising++;
    if (rising >= end) continue;
    const used = emptyMarks();
    for (let place = offsets[feed - 1]; place < end; place++) {
      const value = ranks[place];
      if (value > 0 && used.has(value)) {
        const expected = "a rank that no other row of its feed has";
        throw new InputError({ argument, index: rows?.[place] ?? place, value, expected });
      }
      used.add(value);
    }
  }
}
