import type { Cells } from "../tally/tally";
import { span } from "../tally/totals";

/** Check 2: whether any item moved, which is what separates position from appeal. */
export interface Identifiability {
  status: "ok";
  verdict: "identifiable" | "no-rank-variation";
  /** Items that have a click and were served at two or more ranks. */
  itemsWithVariation: number;
  /** The distance from best rank to worst, averaged over those items; 0 when there is none. */
  meanRankSpread: number;
}

/** Each item's best and worst rank, and whether it has a click. */
interface Ranges {
  best: Uint16Array;
  worst: Uint16Array;
  clicked: Uint8Array;
}

function fillRanges({ items, ranks, clicks }: Cells, { best, worst, clicked }: Ranges): void {
  for (let cell = 0; cell < items.length; cell++) {
    const item = items[cell];
    best[item] = Math.min(best[item], ranks[cell]);
    worst[item] = Math.max(worst[item], ranks[cell]);
    if (clicks[cell] > 0) clicked[item] = 1;
  }
}

/** A shuffled log passes this check for the wrong reason, which is why exchangeability comes first. */
export function checkIdentifiability(cells: Cells): Identifiability {
  const itemCount = span(cells.items);
  const best = new Uint16Array(itemCount).fill(0xffff);
  const worst = new Uint16Array(itemCount);
  const clicked = new Uint8Array(itemCount);
  fillRanges(cells, { best, worst, clicked });
  let itemsWithVariation = 0;
  let spread = 0;
  for (let item = 0; item < itemCount; item++) {
    if (clicked[item] === 0 || worst[item] === best[item]) continue;
    itemsWithVariation++;
    spread += worst[item] - best[item];
  }
  const verdict = itemsWithVariation > 0 ? "identifiable" : "no-rank-variation";
  return {
    status: "ok",
    verdict,
    itemsWithVariation,
    meanRankSpread: spread / Math.max(1, itemsWithVariation),
  };
}
