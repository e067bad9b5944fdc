import { orderByScore } from "../reranking/rank-by-score";
import type { ItemTotals } from "./item-totals";

/** Sampled feeds, as one target scores them. */
export interface ScoredSample {
  offsets: Uint32Array;
  scores: Float64Array;
  /** Where each row was served, its exposure there, and its click. */
  ranks: Uint16Array;
  looks: Float64Array;
  clicks: Float64Array;
}

/** How many numbers describe where a target puts a row. The first is always 1. */
export const TRAITS = 10;

/** Where a target puts each item, in terms that owe nothing to that item's clicks unless the target does. */
export interface Placements {
  /** `TRAITS` numbers for each item: sums over its sampled rows, weighted by their looks and by their clicks. */
  byLooks: Float64Array;
  byClicks: Float64Array;
  squaredLooks: Float64Array;
  /** How far apart the click rates of its neighbours are, weighted by looks. */
  gaps: Float64Array;
  /** Whether the target treats each item alike in every feed. */
  isFixed: () => boolean;
}

/** A score this large stands for none. */
const HUGE = 1e100;

/** Whether no two neighbours are ever met the other way round. */
function keepsOrder(order: Uint32Array, offsets: Uint32Array, { ofRows, looks }: ItemTotals): boolean {
  const met = new Set<number>();
  let pairs = 0;
  for (let feed = 1; feed < offsets.length; feed++) {
    for (let place = offsets[feed - 1] + 1; place < offsets[feed]; place++, pairs++) {
      const [above, below] = [ofRows[order[place - 1]], ofRows[order[place]]];
      if (above !== below && met.has(below * looks.length + above)) return false;
      met.add(above * looks.length + below);
    }
  }
  // Unless pairs recur, that says nothing.
  return met.size < pairs / 2;
}

/**
 * A row is described by its score, by its place in the target's order, and by the click rates of the rows just above and below it
 * there. An order that was sorted by those rates gives away each one, whatever the scale of its scores.
 */
export function placeItems({ offsets, scores, looks, clicks }: ScoredSample, totals: ItemTotals): Placements {
  const { ofRows } = totals;
  const count = totals.looks.length;
  const perLook = totals.clicks.map((clicked, item) => clicked / totals.looks[item] || 0);
  const perImpression = totals.clicks.map((clicked, item) => clicked / totals.impressions[item] || 0);
  const [byLooks, byClicks] = [0, 1].map(() => new Float64Array(count * TRAITS));
  const [squaredLooks, gaps] = [0, 1].map(() => new Float64Array(count));
  const firstScores = new Float64Array(count).fill(Number.NaN);
  const order = orderByScore(scores, offsets);
  const traits = new Float64Array(TRAITS).fill(1);
  let repeats = 0;
  let changes = 0;
  for (let feed = 1; feed < offsets.length; feed++) {
    const start = offsets[feed - 1];
    const last = offsets[feed] - 1;
    for (let place = start; place <= last && last > start; place++) {
      const row = order[place];
      const item = ofRows[row];
      if (totals.impressions[item] < 2 || looks[row] === 0) continue;
      if (Number.isNaN(firstScores[item])) firstScores[item] = scores[row];
      else repeats++;
      if (scores[row] !== firstScores[item]) changes++;
      const above = ofRows[order[place === start ? place + 1 : place - 1]];
      const below = ofRows[order[place === last ? place - 1 : place + 1]];
      const isTop = Number(place === start);
      const isBottom = Number(place === last);
      const isBetween = 1 - isTop - isBottom;
      traits[1] = (place - start) / (last - start);
      traits[2] = traits[1] * traits[1];
      traits[3] = isTop;
      traits[4] = isBetween * perLook[above];
      traits[5] = isBetween * perLook[below];
      traits[6] = isTop * perLook[below];
      traits[7] = isBottom * perLook[above];
      traits[8] =
        ((perImpression[above] + perImpression[below]) * totals.impressions[item]) / totals.looks[item];
      traits[9] = Math.abs(scores[row]) < HUGE ? scores[row] : 0;
      for (let trait = 0; trait < TRAITS; trait++)
        byLooks[item * TRAITS + trait] += looks[row] * traits[trait];
      for (let trait = 0; clicks[row] > 0 && trait < TRAITS; trait++)
        byClicks[item * TRAITS + trait] += traits[trait];
      squaredLooks[item] += looks[row] * looks[row];
      gaps[item] += looks[row] * (isBetween ? Math.abs(perLook[above] - perLook[below]) : perLook[above]);
    }
  }
  return {
    byLooks,
    byClicks,
    squaredLooks,
    gaps,
    isFixed: () => changes < 0.01 * repeats || keepsOrder(order, offsets, totals),
  };
}
