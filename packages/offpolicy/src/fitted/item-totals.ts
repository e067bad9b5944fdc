import { InputError } from "@feedaudit/contract";
import type { ClickCounts } from "../bias/fit-input";
import { COUNT, type Domain, inDomain, readColumn, readRanks, readWords } from "../input/columns";

/** The whole log's counts for each item of a sample. A look is an impression times its exposure. */
export interface ItemTotals {
  /** The index here of each sampled row's item. */
  ofRows: Uint32Array;
  impressions: Float64Array;
  clicks: Float64Array;
  looks: Float64Array;
  /** Over an item's impressions: the squares of their looks, and the looks of those that were clicked. */
  squaredLooks: Float64Array;
  clickedLooks: Float64Array;
}

const ITEM: Domain = { ...COUNT, max: 2 ** 26, expected: "items that are numbered from 0, as in a tally" };

export function totalItems(sampled: Float64Array, looksByRank: Float64Array, cells: ClickCounts): ItemTotals {
  let last = 0;
  for (let row = 0; row < sampled.length; row++) last = Math.max(last, sampled[row]);
  if (!inDomain(last, ITEM))
    throw new InputError({ argument: "items", value: last, expected: ITEM.expected });
  const numbers = new Uint32Array(last + 1);
  const ofRows = new Uint32Array(sampled.length);
  let count = 0;
  for (let row = 0; row < sampled.length; row++) {
    numbers[sampled[row]] ||= ++count;
    ofRows[row] = numbers[sampled[row]] - 1;
  }

  const items = readWords("cells.items", cells.items as ArrayLike<number>);
  const ranks = readRanks("cells.ranks", cells.ranks, items.length);
  const clicked = readColumn("cells.clicks", cells.clicks, COUNT, items.length);
  const served = cells.impressions && readColumn("cells.impressions", cells.impressions, COUNT, items.length);
  const [impressions, clicks, looks, squaredLooks, clickedLooks] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(count),
  );
  for (let cell = 0; cell < items.length; cell++) {
    const item = items[cell] > last ? -1 : numbers[items[cell]] - 1;
    const look = looksByRank[ranks[cell]];
    if (item < 0 || !(look > 0)) continue;
    const times = served ? served[cell] : 1;
    impressions[item] += times;
    clicks[item] += clicked[cell];
    looks[item] += times * look;
    squaredLooks[item] += times * look * look;
    clickedLooks[item] += clicked[cell] * look;
  }
  return { ofRows, impressions, clicks, looks, squaredLooks, clickedLooks };
}
