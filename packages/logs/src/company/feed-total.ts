import { type Cells, cellMeans } from "./cells";
import type { ComparedRows } from "./compared-rows";

/** For each row, the sum of `strength / rank` over the others of its feed. */
function othersInFeed({ feedOffsets, ranks }: ComparedRows, strengths: Float64Array): Float64Array {
  const others = new Float64Array(ranks.length);
  for (let feed = 0; feed + 1 < feedOffsets.length; feed++) {
    const start = feedOffsets[feed];
    const end = feedOffsets[feed + 1];
    let total = 0;
    for (let row = start; row < end; row++) total += strengths[row] / ranks[row];
    for (let row = start; row < end; row++) others[row] = total - strengths[row] / ranks[row];
  }
  return others;
}

/** The slope of `values` on `others` within cells, with rows counted by their expected clicks. */
function slopeWithinCells(
  rows: ComparedRows,
  cells: Cells,
  values: Float64Array,
  others: Float64Array,
): number {
  const means = cellMeans(rows, cells, others);
  let products = 0;
  let squares = 0;
  for (let member = 0; member < cells.ofMember.length; member++) {
    const row = cells.members.rows[member];
    const cell = cells.ofMember[member];
    const expected = ((rows.weights?.[row] ?? 1) * cells.clicks[cell]) / cells.weights[cell] || 0;
    const other = others[row] - means[cell];
    products += expected * other * values[row];
    squares += expected * other * other;
  }
  return squares > 1e-9 ? products / squares : 0;
}

/**
 * Where each feed's clicks are taken as given, stronger rows leave a row fewer of them. Feeds' weights allow for that,
 * but rest on estimated appeals, whose errors would pass for an effect of the other rows' total strength. So this takes
 * out of `values`, in place, the part that follows that total, and returns it.
 */
export function removeFeedTotal(
  rows: ComparedRows,
  cells: Cells,
  values: Float64Array,
  strengths: Float64Array,
): Float64Array {
  const others = othersInFeed(rows, strengths);
  const slope = slopeWithinCells(rows, cells, values, others);
  for (let row = 0; row < values.length; row++) {
    others[row] *= slope;
    values[row] -= others[row];
  }
  return others;
}
