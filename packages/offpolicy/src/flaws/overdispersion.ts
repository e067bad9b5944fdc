import type { ItemCells } from "../fit/item-cells";

/** An item with fewer clicks says little of how its cells differ. */
const MIN_CLICKS = 5;
/** Anything within this many standard errors of none counts as none, so that a sound log gains no noise. */
const CLEAR = 3;
const MOST = 0.5;

/**
 * The squared relative spread of an item's click rate about the model, from cell to cell, beyond the luck of clicks.
 * It compares how often two of an item's clicks share a cell with how often its `looks` there say that they should.
 */
export function measureOverdispersion(
  { cells, served, exposure }: { cells: ItemCells; served: Float64Array; exposure: Float64Array },
  looks: Float64Array,
): number {
  const { offsets, ranks, impressions, clicks, itemClicks } = cells;
  let excess = 0;
  let variance = 0;
  let scale = 0;
  for (let item = 0; item < looks.length; item++) {
    const total = itemClicks[item];
    if (total < MIN_CLICKS || looks[item] === 0) continue;
    let pairs = 0;
    let unclickable = 0;
    let squares = 0;
    let cubes = 0;
    for (let cell = offsets[item], end = offsets[item + 1]; cell < end; cell++) {
      const share = (served[cell] * exposure[ranks[cell]]) / looks[item];
      const clicked = clicks[cell];
      // An impression cannot be clicked twice, so a cell lacks this many of the pairs that a Poisson count would have.
      const lacking = clicked > 1 ? (clicked * (clicked - 1)) / (impressions[cell] - 1) : 0;
      pairs += clicked * (clicked - 1) + lacking - 2 * share * (clicked * (total - 1) + lacking);
      unclickable += lacking;
      squares += share * share;
      cubes += share * share * share;
    }
    const own = (pairs + squares * unclickable) / (total * (total - 1)) + squares;
    excess += own;
    variance += own * own;
    scale += squares - 2 * cubes + squares * squares;
  }
  return excess > CLEAR * Math.sqrt(variance) ? Math.min(MOST, excess / scale) : 0;
}
