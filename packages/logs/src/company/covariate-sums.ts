import { type Cells, cellMeans } from "./cells";
import type { ComparedRows } from "./compared-rows";
import { type CovariateSums, mapSums, withoutNoise } from "./sums";

/** By cell: the covariate's mean, its weighted squares about that, and its excess over that among clicks. */
interface CellSums {
  means: Float64Array;
  squares: Float64Array;
  excesses: Float64Array;
}

/** Adds each row's distance from its cell's mean to the sums, and returns the sum of feeds' squared excesses. */
function sumDistances(
  { clicks, weights }: ComparedRows,
  values: Float64Array,
  cells: Cells,
  { means, squares, excesses }: CellSums,
): number {
  const { ofMember, members } = cells;
  let feedSquares = 0;
  let excess = 0;
  for (let member = 0, feed = 0; member < ofMember.length; member++) {
    if (members.feeds[member] !== feed) {
      feedSquares += excess * excess;
      excess = 0;
      feed = members.feeds[member];
    }
    const row = members.rows[member];
    const cell = ofMember[member];
    const weight = weights ? weights[row] : 1;
    const distance = values[row] - means[cell];
    squares[cell] += weight * distance * distance;
    excesses[cell] += clicks[row] * distance;
    excess += distance * (clicks[row] - weight * (cells.clicks[cell] / cells.weights[cell] || 0));
  }
  return feedSquares + excess * excess;
}

/** Adds each cell's excess and variance to its item's, in turn, and returns the clicks in the cells that tell anything. */
function sumOverCells(cells: Cells, { means, squares, excesses }: CellSums, byItem: Float64Array): number {
  let clicksUsed = 0;
  for (let cell = 0; cell < cells.count; cell++) {
    const size = cells.sizes[cell];
    const clicks = cells.clicks[cell];
    const spread = squares[cell] / cells.weights[cell];
    // A constant leaves only rounding error.
    if (clicks === 0 || clicks === size || spread <= 1e-10 * (1 + means[cell] * means[cell])) continue;
    byItem[2 * cells.items[cell]] += excesses[cell];
    byItem[2 * cells.items[cell] + 1] += (spread * clicks * (size - clicks)) / (size - 1);
    clicksUsed += clicks;
  }
  return clicksUsed;
}

function sumOverItems(byItem: Float64Array): Omit<CovariateSums, "clicks" | "feedSquares" | "drift"> {
  const sums = { excess: 0, variance: 0, excessSquares: 0, excessVariances: 0, varianceSquares: 0 };
  for (let at = 0; at < byItem.length; at += 2) {
    const excess = byItem[at];
    const variance = byItem[at + 1];
    if (variance === 0) continue;
    sums.excess += excess;
    sums.variance += variance;
    sums.excessSquares += excess * excess;
    sums.excessVariances += excess * variance;
    sums.varianceSquares += variance * variance;
  }
  return sums;
}

/** Σ clicks × the covariance of the values with log rank, within item. */
function driftOf(pulls: Float64Array, values: Float64Array): number {
  let drift = 0;
  for (let row = 0; row < pulls.length; row++) drift += pulls[row] * values[row];
  return drift;
}

/**
 * Mantel's test for trend. Given a cell's clicks, the position model lets them fall on any of its rows alike, so the
 * covariate's sum over them has a known mean and variance.
 */
export function sumCovariate(
  rows: ComparedRows,
  values: Float64Array,
  cells: Cells = rows.cells,
): CovariateSums {
  const [squares, excesses] = [new Float64Array(cells.count), new Float64Array(cells.count)];
  const sums = { means: cellMeans(rows, cells, values), squares, excesses };
  const feedSquares = sumDistances(rows, values, cells, sums);
  const byItem = new Float64Array(2 * rows.items.count);
  const clicks = sumOverCells(cells, sums, byItem);
  const drift = driftOf(rows.pulls, values);
  return mapSums({ ...sumOverItems(byItem), clicks, feedSquares, drift }, withoutNoise);
}
