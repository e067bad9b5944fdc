import type { FeedSample } from "../sample/feed-sampler";
import { sum } from "../tally/totals";
import { type Groups, groupBy, totals } from "./groups";
import { PLACEHOLDER_SHARE } from "./readers";

/** Tastes count only if they show by this many standard errors. */
const CLEAR = 2;

/** For each group, the sum of products of two different rows' values. */
function sumPairs(groups: Groups, values: Float64Array): Float64Array {
  const squares = totals(
    groups,
    values.map((value) => value * value),
  );
  return totals(groups, values).map((total, group) => total * total - squares[group]);
}

/** Each row's clicks if its item is clicked alike by every reader. */
function expectedClicks({ ranks, clicks }: FeedSample, items: Groups): Float64Array {
  const byRank = groupBy(Uint32Array.from(ranks), () => 0);
  const [shown, clicked] = [totals(byRank), totals(byRank, clicks)];
  const looks = Float64Array.from(byRank.ofRow).map((rank) => clicked[rank] / shown[rank]);
  const [itemLooks, itemClicks] = [totals(items, looks), totals(items, clicks)];
  return looks.map((look, row) => (look * itemClicks[items.ofRow[row]]) / itemLooks[items.ofRow[row]] || 0);
}

/** Groups rows by item and reader. A row whose reader is unknown stands alone. */
function byItemAndReader(items: Groups, readers: Uint32Array): Groups {
  const byReader = groupBy(readers, () => 0);
  const rows = totals(byReader);
  return groupBy(items.ofRow, (row) => {
    const reader = byReader.ofRow[row];
    return readers[row] === 0 || rows[reader] > PLACEHOLDER_SHARE * readers.length ? ~row : reader;
  });
}

/**
 * What readers' lasting tastes add to the variance of each item's log click rate, by item number. It is the spread of
 * tastes, pooled over items, times the chance that two looks at the item were one reader's. Undefined if none show.
 */
export function tasteVariances(sample: FeedSample): Map<number, number> | undefined {
  const { readers, clicks } = sample;
  if (!readers) return undefined;
  const items = groupBy(sample.items, () => 0);
  const cells = byItemAndReader(items, readers);
  const itemOfCell = { ofRow: new Uint32Array(cells.count), count: items.count };
  const numbers = new Uint32Array(items.count);
  for (let row = 0; row < clicks.length; row++) {
    itemOfCell.ofRow[cells.ofRow[row]] = items.ofRow[row];
    numbers[items.ofRow[row]] = sample.items[row];
  }
  const expected = expectedClicks(sample, items);
  const residuals = expected.map((mean, row) => clicks[row] - mean);
  const chances = totals(itemOfCell, sumPairs(cells, expected));
  const sameReader = sumPairs(items, expected).map((all, item) => Math.min(1, chances[item] / all || 0));
  // An item's rate is fitted to its own clicks. That takes from its residuals' products, and adds to its chances'.
  const noise = sumPairs(items, residuals);
  const byCell = sumPairs(cells, residuals);
  const products = totals(itemOfCell, byCell).map(
    (product, item) => product - sameReader[item] * noise[item],
  );
  const room = totals(items, clicks).map(
    (count, item) => chances[item] * (1 - sameReader[item]) * Math.max(0, 1 - 1 / count),
  );
  const doubt = Math.sqrt(sum(byCell.map((product) => product * product)));
  if (!(sum(products) > CLEAR * doubt && sum(room) > 0)) return undefined;
  const spread = sum(products) / sum(room);
  return new Map(Array.from(sameReader, (chance, item) => [numbers[item], Math.log1p(spread * chance)]));
}
