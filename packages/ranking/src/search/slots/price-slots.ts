import { sum } from "../../algebra/vectors";
import type { ConcaveTerms } from "../../measures/separable";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import { type Bundle, PriceModel } from "./price-model";
import { CellValues, type Prices, ShareGrid } from "./share-grid";
import type { SlotOrder } from "./slot-order";

/** Prices, the grid they were set on, and the bound that they give. */
export interface Pricing {
  grid: ShareGrid;
  values: CellValues[];
  prices: Prices;
  /** The part of the bound that belongs to no slot and no viewpoint, rounding margin included. */
  constant: number;
  bound: number;
}

const MAX_ROUNDS = 300;

/**
 * Puts a price on every slot and lets each viewpoint buy whichever set of slots it likes, without regard to the others.
 * In a real feed each slot is bought exactly once, so for any prices π, μ and λ ≥ 0 its value is at most
 *
 *     Σ π + μ − λ floor + Σ_viewpoints max_set [(gain − μ) share(set) + λ term(share(set)) − π(set)].
 *
 * Unlike a bound that treats attention as a fluid, this knows that slots are indivisible. One knapsack table serves all
 * viewpoints. Their best sets go to the model, which proposes the next prices (column generation).
 */
export function* priceSlots(
  incumbent: Incumbent,
  order: SlotOrder,
  terms: ConcaveTerms,
  resolution: number,
): Steps<Pricing> {
  const { viewpoints } = incumbent.problem;
  const grid = new ShareGrid(order.weights, resolution);
  const values: CellValues[] = [];
  for (let viewpoint = 0; viewpoint < viewpoints; viewpoint++) {
    values.push(new CellValues(grid, order.gains[viewpoint], terms, viewpoint));
    yield grid.cells;
  }
  const model = startingModel(incumbent, order, terms);
  const taken = new Uint8Array(order.slots.length * grid.cells);
  let best: Pricing | undefined;
  let temperature = (0.03 * incumbent.scale) / viewpoints;
  for (let round = 1; ; round++) {
    model.work = 0;
    const settled = model.improve(temperature);
    const { prices } = model;
    const cheapest = grid.cheapestSets(prices.slots, taken);
    const size = sum(prices.slots.map(Math.abs)) + Math.abs(prices.share) + prices.floor;
    const constant = prices.share - prices.floor * incumbent.floor + incumbent.roundingMargin(size);
    let bound = constant + sum(prices.slots);
    let lead = 0;
    for (const [viewpoint, value] of values.entries()) {
      const cell = value.bestCell(cheapest, prices);
      bound += value.at(cell, prices) - cheapest[cell];
      const { share, term } = value.betterEnd(cell, prices);
      const engagement = order.gains[viewpoint] * share;
      lead += model.addIfBetter(viewpoint, { slots: grid.setAt(cell, taken), share, term, engagement });
    }
    if (best === undefined || bound < best.bound) best = { grid, values, prices, constant, bound };
    incumbent.tighten(bound);
    yield model.work + (grid.cells * (viewpoints + order.slots.length / 2)) / 12;
    // Smoothing costs the bound about one temperature per viewpoint, which need only be small beside the gap.
    const blur = temperature * viewpoints;
    const cool = settled && lead < blur / 2;
    const enough = Math.max((best.bound - incumbent.value) / 20, 1e-8 * incumbent.scale);
    if (incumbent.proven || round === MAX_ROUNDS || (cool && blur < enough)) return best;
    if (cool) temperature /= 3;
  }
}

/** Starts each viewpoint with no slot, each single slot, and its set in the incumbent, so that prices stay finite. */
function startingModel(incumbent: Incumbent, order: SlotOrder, terms: ConcaveTerms): PriceModel {
  const places = Array.from(order.slots.keys());
  const model = new PriceModel(incumbent, places.length);
  for (const [viewpoint, gain] of order.gains.entries()) {
    const bundle = (slots: number[]): Bundle => {
      const share = sum(slots.map((place) => order.weights[place]));
      return { slots, share, term: terms.term(viewpoint, share), engagement: gain * share };
    };
    const held = places.filter((place) => incumbent.feed[order.slots[place]] === viewpoint);
    for (const slots of [[], held, places, ...places.map((place) => [place])])
      model.add(viewpoint, bundle(slots));
  }
  return model;
}
