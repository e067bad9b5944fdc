/** So many slots of one viewpoint. */
export interface Stock {
  viewpoint: number;
  relevance: number;
  count: number;
}

/**
 * The lexicographically first way to lay out a stock that earns at least `lowest`. Each slot in turn takes
 * the lowest viewpoint that leaves this within reach, the best use of the rest being to match relevance to
 * attention in order. `stocks` go from most to least relevant, and `byAttention` lists the slots from most to
 * least attention.
 */
export function firstArrangement(
  stocks: readonly Stock[],
  attention: Float64Array,
  byAttention: Int32Array,
  lowest: number,
): Int32Array {
  const left = stocks.map((stock) => ({ ...stock }));
  const byViewpoint = left.toSorted((a, b) => a.viewpoint - b.viewpoint);
  const feed = new Int32Array(attention.length);
  let earned = 0;
  for (let slot = 0; slot < feed.length; slot++) {
    const later = byAttention.filter((other) => other > slot);
    let chosen = byViewpoint[0];
    let highest = -Infinity;
    for (const stock of byViewpoint) {
      if (stock.count === 0) continue;
      stock.count--;
      const reach = earned + attention[slot] * stock.relevance + bestUse(left, attention, later);
      stock.count++;
      if (reach <= highest) continue;
      highest = reach;
      chosen = stock;
      if (reach >= lowest) break;
    }
    chosen.count--;
    earned += attention[slot] * chosen.relevance;
    feed[slot] = chosen.viewpoint;
  }
  return feed;
}

function bestUse(stocks: readonly Stock[], attention: Float64Array, slots: Int32Array): number {
  let total = 0;
  let place = 0;
  for (const { relevance, count } of stocks) {
    for (let used = 0; used < count; used++) total += relevance * attention[slots[place++]];
  }
  return total;
}
