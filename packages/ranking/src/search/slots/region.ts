import type { Hint } from "../anneal";
import type { Incumbent } from "../incumbent";
import type { Bundle, Cut } from "./blend";
import type { Prices } from "./cell-values";
import { exactBundle, type Market } from "./market";
import type { ShareOrder } from "./share-order";

/** The feeds in which each viewpoint's share lies within a range, and where to start pricing them. */
export interface RegionDraft {
  low: Float64Array;
  high: Float64Array;
  bound: number;
  market: Market;
  prices: Prices;
  /** Per viewpoint, the sets of slots that it is likely to want. */
  bundles: Bundle[][];
  /** How many cuts in a row have left the bound nearly where it was. */
  futileCuts: number;
}

/** A region with its prices set. */
export interface Region extends RegionDraft {
  /** The part of the pricing bound that belongs to no slot and no viewpoint, rounding margin included. */
  constant: number;
  /** About how much of the bound is due to the grid being coarse. */
  rounding: number;
  cut: Cut | null;
  hint: Hint;
}

/** Every feed. To keep prices finite, each viewpoint starts with no slot, each one, all, and those it holds. */
export function wholeSpace(incumbent: Incumbent, market: Market): RegionDraft {
  const { slots, gains } = market.order;
  const places = Array.from(slots.keys());
  return {
    low: new Float64Array(gains.length),
    high: new Float64Array(gains.length).fill(1),
    bound: Infinity,
    market,
    prices: { slots: new Float64Array(slots.length), share: 0, floor: incumbent.scale },
    bundles: Array.from(gains, (_, viewpoint) => {
      const held = places.filter((place) => incumbent.feed[slots[place]] === viewpoint);
      return [[], held, places, ...places.map((place) => [place])].map((set) =>
        exactBundle(market, viewpoint, set),
      );
    }),
    futileCuts: 0,
  };
}

/** The two sides of the region's cut, or nothing if it has none. */
export function halves(region: Region, shareOrder: ShareOrder | undefined): RegionDraft[] {
  if (region.cut === null) return [];
  const { viewpoint, share } = region.cut;
  if (share <= region.low[viewpoint] || share >= region.high[viewpoint]) return [];
  return (["low", "high"] as const).map((end) => {
    const range = { low: region.low.slice(), high: region.high.slice() };
    range[end][viewpoint] = share;
    shareOrder?.narrow(range.low, range.high);
    return withinRange({ ...region, ...range, futileCuts: region.futileCuts + 1 });
  });
}

/** The same region in a finer market, its bundles no longer flattered by the old one's rounding. */
export function restated(region: Region, market: Market): RegionDraft {
  const bundles = region.bundles.map((held, viewpoint) => {
    const distinct = new Map(held.map(({ slots }) => [slots.join(), slots]));
    return Array.from(distinct.values(), (slots) => exactBundle(market, viewpoint, slots));
  });
  return withinRange({ ...region, market, bundles, futileCuts: 0 });
}

/** A bundle that its viewpoint may no longer take would mislead the prices. */
function withinRange(draft: RegionDraft): RegionDraft {
  const bundles = draft.bundles.map((held, viewpoint) =>
    held.filter(({ share }) => share >= draft.low[viewpoint] && share <= draft.high[viewpoint]),
  );
  return { ...draft, bundles };
}
