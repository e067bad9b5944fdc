import type { ConcaveTerms } from "../../measures/separable";
import type { CellValues, Prices } from "./cell-values";
import type { Bundle } from "./price-model";
import type { ShareGrid } from "./share-grid";
import type { SlotOrder } from "./slot-order";

/** What slots are worth to each viewpoint, on one grid. */
export interface Market {
  order: SlotOrder;
  terms: ConcaveTerms;
  grid: ShareGrid;
  values: CellValues[];
}

/** The feeds in which each viewpoint's share lies within a range, and where to start pricing them. */
export interface RegionDraft {
  low: Float64Array;
  high: Float64Array;
  bound: number;
  prices: Prices;
  /** Per viewpoint, the sets of slots that it is likely to want. */
  bundles: Bundle[][];
}

/** A region with its prices set. */
export interface Region extends RegionDraft {
  market: Market;
  /** The part of the pricing bound that belongs to no slot and no viewpoint, rounding margin included. */
  constant: number;
  /** The viewpoint that the bound most wrongly lets hover between shares, and their mean. Null if none does. */
  cut: { viewpoint: number; share: number } | null;
}
