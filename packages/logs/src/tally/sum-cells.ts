import { CellIndex } from "./cell-index";
import type { Cells } from "./tally";
import { span } from "./totals";

export const COUNT_COLUMNS = [
  "impressions",
  "clicks",
  "preceded",
  "clicksPreceded",
  "displayed",
  "displayedPreceded",
] as const;

function addAt(sums: Float64Array, targets: Uint32Array, counts: Float64Array = new Float64Array()): void {
  for (let cell = 0; cell < counts.length; cell++) sums[targets[cell]] += counts[cell];
}

/** The sum of each count column, where `targets` says which of `size` cells each cell of each part goes to. */
function sumCounts(parts: readonly Cells[], targets: readonly Uint32Array[], size: number): Partial<Cells> {
  const total = (name: (typeof COUNT_COLUMNS)[number]): Float64Array => {
    const sums = new Float64Array(size);
    for (const [at, part] of parts.entries()) addAt(sums, targets[at], part[name]);
    return sums;
  };
  const present = COUNT_COLUMNS.filter((name) => parts[0][name] !== undefined);
  return Object.fromEntries(present.map((name) => [name, total(name)]));
}

/** Adds up the counts of equal cells. Every part has the same columns. */
export function sumCells(parts: readonly Cells[]): Cells {
  const index = new CellIndex();
  const targets = parts.map(({ items, ranks, feedLengths }) =>
    items.map((item, cell) => index.indexOf(item, ranks[cell], feedLengths ? feedLengths[cell] : 0)),
  );
  const keys = index.columns(parts[0].feedLengths !== undefined);
  return { ...keys, ...sumCounts(parts, targets, index.size) } as Cells;
}

/** `sumCells` by item and rank, without its hash table, if the cells are in order of item as a builder leaves them. */
function sumOrderedCells(cells: Cells): Cells | undefined {
  const targets = new Uint32Array(cells.items.length);
  const [items, ranks] = [new Uint32Array(targets.length), new Uint16Array(targets.length)];
  const latestAt = new Int32Array(span(cells.ranks)).fill(-1);
  let size = 0;
  for (let cell = 0, itemStart = 0; cell < targets.length; cell++) {
    const item = cells.items[cell];
    const rank = cells.ranks[cell];
    if (cell > 0 && item < cells.items[cell - 1]) return undefined;
    if (cell > 0 && item > cells.items[cell - 1]) itemStart = size;
    if (latestAt[rank] < itemStart) {
      items[size] = item;
      ranks[size] = rank;
      latestAt[rank] = size++;
    }
    targets[cell] = latestAt[rank];
  }
  return {
    items: items.subarray(0, size),
    ranks: ranks.subarray(0, size),
    ...sumCounts([cells], [targets], size),
  } as Cells;
}

/** Counts per (item, rank), whatever the length of the feed. */
export function poolFeedLengths(cells: Cells): Cells {
  const { feedLengths, ...pooled } = cells;
  const lengths = feedLengths ?? [];
  for (let cell = 1; cell < lengths.length; cell++)
    if (lengths[cell] !== lengths[0]) return sumOrderedCells(pooled) ?? sumCells([pooled]);
  return pooled;
}
