import { CellIndex } from "./cell-index";
import type { Cells } from "./tally";

export const COUNT_COLUMNS = [
  "impressions",
  "clicks",
  "preceded",
  "clicksPreceded",
  "displayed",
  "displayedPreceded",
] as const;

/** Adds up the counts of equal cells. Every part has the same columns. */
export function sumCells(parts: readonly Cells[]): Cells {
  const index = new CellIndex();
  const places = parts.map(({ items, ranks, feedLengths }) =>
    items.map((item, cell) => index.indexOf(item, ranks[cell], feedLengths ? feedLengths[cell] : 0)),
  );
  const total = (name: (typeof COUNT_COLUMNS)[number]): Float64Array => {
    const sums = new Float64Array(index.size);
    parts.forEach((part, at) => {
      const counts = part[name] ?? [];
      const place = places[at];
      for (let cell = 0; cell < counts.length; cell++) sums[place[cell]] += counts[cell];
    });
    return sums;
  };
  const present = COUNT_COLUMNS.filter((name) => parts[0][name] !== undefined);
  const counts = Object.fromEntries(present.map((name) => [name, total(name)]));
  return { ...index.columns(parts[0].feedLengths !== undefined), ...counts } as Cells;
}

/** Counts per (item, rank), whatever the length of the feed. */
export function poolFeedLengths(cells: Cells): Cells {
  const { feedLengths, ...pooled } = cells;
  const lengths = feedLengths ?? [];
  for (let cell = 1; cell < lengths.length; cell++)
    if (lengths[cell] !== lengths[0]) return sumCells([pooled]);
  return pooled;
}
