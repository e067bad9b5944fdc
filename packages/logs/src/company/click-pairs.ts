import { sum } from "../tally/totals";
import { describeCells } from "./cells";
import type { ComparedRows } from "./compared-rows";
import { sumCovariate } from "./covariate-sums";
import { spreadOverRows } from "./groups";
import type { CovariateSums } from "./sums";

const MOST_PAIRS = 255;

/**
 * A covariate's sums with each row counted once for every other click in its feed. Dropping click-free feeds takes
 * nothing from those, and however readers differ in keenness, a pair of clicks is as likely as the product of their
 * appeals. They are scaled to be added to sums over single clicks. It changes `values` in place.
 */
export function sumOverClickPairs(rows: ComparedRows, values: Float64Array): CovariateSums {
  const { feedOffsets, clicks } = rows;
  const weights = spreadOverRows(feedOffsets, new Float64Array(clicks.length), (start, end) => {
    let total = 0;
    for (let row = start; row < end; row++) total += clicks[row];
    return Math.min(MOST_PAIRS, total);
  });
  const pairs = new Uint8Array(clicks.length);
  for (let row = 0; row < pairs.length; row++) {
    weights[row] -= clicks[row];
    pairs[row] = clicks[row] * weights[row];
  }
  const paired = { ...rows, clicks: pairs, weights };
  const cells = describeCells(paired, rows.cells.members, rows.cells.ofMember, rows.cells.count);
  // Each pair is met from both ends, and pairs that share a click repeat its evidence.
  const worth = 1 / (2 + sum(cells.clicks) / sum(rows.cells.clicks));
  for (let row = 0; row < values.length; row++) values[row] *= worth;
  const sums = sumCovariate(paired, values, { ...cells, sizes: cells.weights });
  // Readers who tire, or click all that they see, also make pairs rarer in strong feeds, so a shortfall proves little.
  return { ...sums, excess: Math.max(sums.excess, -Math.sqrt(sums.feedSquares)) };
}
