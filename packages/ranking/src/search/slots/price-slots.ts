import { sum } from "../../algebra/vectors";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import { roundBlends, widestBlend } from "./blend";
import type { Prices } from "./cell-values";
import type { Market } from "./market";
import { PriceModel } from "./price-model";
import type { Region, RegionDraft } from "./region";

const MAX_ROUNDS = 200;
/** The soft maximum of `PriceModel` blurs the bound. That blur runs between these shares of the gap. */
const FIRST_BLUR = 1 / 6;
const LAST_BLUR = 1 / 10;
/** A cut is futile when it closes less than this share of the gap. */
const USEFUL_CUT = 1 / 20;

/** The bound at one set of prices. */
interface Quote {
  prices: Prices;
  cheapest: Float64Array;
  purchases: { cell: number; profit: number }[];
  constant: number;
  bound: number;
}

/**
 * Puts a price on every slot and lets each viewpoint buy whichever set of slots it likes, without regard to
 * the others. In a real feed each slot is bought exactly once, so for any prices π, μ and λ ≥ 0 its value is
 * at most
 *
 *     Σ π + μ − λ floor + Σ_viewpoints max_set [(gain − μ) share(set) + λ term(share(set)) − π(set)].
 *
 * Unlike a bound that treats attention as a fluid, this knows that slots are indivisible. One knapsack table
 * serves all viewpoints. Their best sets go to the model, which proposes the next prices (column generation).
 * Returns null when the region cannot hold the answer.
 */
export function* priceSlots(incumbent: Incumbent, draft: RegionDraft): Steps<Region | null> {
  const { market } = draft;
  const { grid, values } = market;
  const { scale, problem } = incumbent;
  const lowest = incumbent.value - 2 * problem.tieTolerance;
  const spans = values.map((_, viewpoint) => grid.span(draft.low[viewpoint], draft.high[viewpoint]));
  const quoteWork =
    (sum(spans.map(([first, last]) => last - first)) + (grid.cells * grid.steps.length) / 3) / 8;
  const model = new PriceModel(incumbent, draft.prices, draft.bundles);
  const taken = new Uint8Array(grid.steps.length * grid.cells);
  let blur = Math.max(Math.min(0.03 * scale, FIRST_BLUR * (draft.bound - incumbent.value)), 1e-8 * scale);
  let best: Quote | undefined;
  for (let round = 1, settled = false; ; round++) {
    const latest = quote(incumbent, market, spans, model.prices, taken);
    if (latest.bound < lowest) return null;
    if (best === undefined || latest.bound < best.bound) best = latest;
    // Only the whole space starts without a bound.
    if (draft.bound === Infinity) incumbent.tighten(latest.bound);
    const leads = latest.purchases.map(({ cell }, viewpoint) =>
      model.addIfBetter(viewpoint, {
        slots: grid.setAt(cell, taken),
        ...values[viewpoint].betterEnd(cell, latest.prices),
      }),
    );
    yield model.work + quoteWork;
    const cool = settled && sum(leads) < blur / 2;
    const enough = Math.max(LAST_BLUR * (best.bound - incumbent.value), 1e-8 * scale);
    if (incumbent.proven || round === MAX_ROUNDS || (cool && blur <= enough)) break;
    if (cool) blur /= 3;
    model.work = 0;
    settled = model.improve(blur / values.length);
  }

  // A viewpoint that gives up more profit than the whole gap rules a feed out, which narrows its range.
  const { prices, cheapest, purchases, constant, bound } = best;
  const earning = values.map((value, viewpoint) =>
    value.sharesEarning(purchases[viewpoint].profit - (bound - lowest), spans[viewpoint], cheapest, prices),
  );
  const blends = values.map((_, viewpoint) => model.blend(viewpoint, blur / values.length));
  return {
    market,
    prices,
    constant,
    bound: Math.min(bound, draft.bound),
    low: draft.low.map((low, viewpoint) => Math.max(low, earning[viewpoint][0])),
    high: draft.high.map((high, viewpoint) => Math.min(high, earning[viewpoint][1])),
    bundles: blends.map((blend) => blend.map(({ bundle }) => bundle)),
    rounding: sum(values.map((value, viewpoint) => value.rounding(purchases[viewpoint].cell, prices))),
    futileCuts: draft.bound - bound > USEFUL_CUT * (draft.bound - lowest) ? 0 : draft.futileCuts,
    cut: widestBlend(blends, grid),
    hint: { feed: roundBlends(blends, market.order, problem.slots), multiplier: prices.floor },
  };
}

function quote(
  incumbent: Incumbent,
  { grid, values }: Market,
  spans: [number, number][],
  prices: Prices,
  taken: Uint8Array,
): Quote {
  const cheapest = grid.cheapestSets(prices.slots, taken);
  const purchases = values.map((value, viewpoint) => value.bestCell(spans[viewpoint], cheapest, prices));
  const size = sum(prices.slots.map(Math.abs)) + Math.abs(prices.share) + prices.floor;
  const constant = prices.share - prices.floor * incumbent.floor + incumbent.roundingMargin(size);
  const bound = constant + sum(prices.slots) + sum(purchases.map(({ profit }) => profit));
  return { prices, cheapest, purchases, constant, bound };
}
