import { dot, factorise, solve, zeroMatrix } from "../statistics/algebra";
import type { ItemTotals } from "./item-totals";
import { type Placements, TRAITS } from "./placements";

/**
 * An item's clicks vary by luck around their expected number, and no honest target can predict that luck. For a
 * predicted rate `g`, the products of errors over all pairs of its impressions sum to `both − 2 g one + g² pairs`,
 * whose mean is then at least 0. It falls below 0 by the share of luck that the prediction explains.
 */
interface Item {
  traits: Float64Array;
  /** Over pairs of impressions: click × click, click × look and look × look. */
  both: number;
  one: number;
  pairs: number;
  looks: number;
  /** Times the fitted weights of the traits: how much better a row's placement predicts its own click than another's. */
  own: Float64Array;
  gap: number;
}

/** Sums over the items of one band, with each weighted so that its luck counts about 1. */
const NONE = {
  /** The luck that items should have, the products of errors beyond it, and the variance of that sum. */
  luck: 0,
  excess: 0,
  variance: 0,
  /** The same for a prediction that ignores the target. */
  excessAlone: 0,
  luckAlone: 0,
  /** The same with each click set against its own row's placement. */
  ownExcess: 0,
  ownVariance: 0,
};

type Evidence = typeof NONE;

/** Fitting takes one item's luck for each trait, and in simulations the second round of weights took two fifths more. */
const ITEMS_SPENT = 1.4 * TRAITS;
const FEWEST_ITEMS = 20;
const ITEMS_IN_BAND = 60;
/** A predicted rate counts as at least this share of the mean, so that no item's weight is huge. */
const LOWEST_RATE = 0.5;
/** An item between unlike neighbours is poorly predicted, by about this share of their squared gap, so it counts less. */
const BLUR = 0.1;
/** Readers who tire of an item, and errors in exposure, can look like this much. */
const LEAST_SHARE = 0.1;
const STANDARD_ERRORS = 3.7;
const OWN_STANDARD_ERRORS = 2.5;

function itemsOf(totals: ItemTotals, { byLooks, byClicks, squaredLooks, gaps }: Placements): Item[] {
  const items: Item[] = [];
  for (let item = 0; item < squaredLooks.length; item++) {
    const at = item * TRAITS;
    const sampled = byLooks[at];
    const sampledPairs = sampled ** 2 - squaredLooks[item];
    if (!(sampledPairs > 1e-9 * sampled ** 2)) continue;
    const [clicks, looks] = [totals.clicks[item], totals.looks[item]];
    const pairs = looks ** 2 - totals.squaredLooks[item];
    const [traits, own] = [byLooks.subarray(at, at + TRAITS), byClicks.subarray(at, at + TRAITS)];
    const sampledClicks = own[0];
    for (let trait = 0; trait < TRAITS; trait++) {
      traits[trait] /= sampled;
      own[trait] = ((own[trait] - sampledClicks * traits[trait]) * pairs * sampled) / sampledPairs;
    }
    const [both, one] = [clicks * (clicks - 1), clicks * looks - totals.clickedLooks[item]];
    items.push({ traits, own, both, one, pairs, looks, gap: gaps[item] / sampled });
  }
  return items;
}

/** Luck matters most for the items seen least, so each band has looks within a factor of 4, or enough items to test. */
function bandsOf(items: Item[]): Item[][] {
  const byLooks: Item[][] = [];
  for (const item of items) {
    const band = Math.max(0, Math.floor(Math.log2(item.looks) / 2) + 4);
    byLooks[band] ??= [];
    byLooks[band].push(item);
  }
  const bands: Item[][] = [];
  for (const band of byLooks.filter(Boolean)) {
    const isShort = Math.min(band.length, bands.at(-1)?.length ?? 0) < ITEMS_IN_BAND;
    bands.push(isShort ? (bands.pop() ?? []).concat(band) : band);
  }
  return bands;
}

/** The weights of the traits that make the weighted sum of products least. */
function fitTraits(items: Item[], weights: Float64Array): Float64Array {
  const products = zeroMatrix(TRAITS);
  const target = new Float64Array(TRAITS);
  items.forEach(({ traits, one, pairs }, index) => {
    for (let row = 0; row < TRAITS; row++) {
      const weighted = weights[index] * traits[row];
      target[row] += weighted * one;
      for (let column = 0; column <= row; column++)
        products[row][column] += weighted * pairs * traits[column];
    }
  });
  return solve(
    factorise(
      products,
      target.map((_, at) => 1e-8 * products[at][at] + 1e-12),
    ),
    target,
  );
}

function weigh(items: Item[]): Evidence {
  const total = (value: (item: Item) => number): number => items.reduce((sum, item) => sum + value(item), 0);
  const mean = total(({ one, looks }) => one / looks) / total(({ pairs, looks }) => pairs / looks);
  if (!(mean > 0)) return NONE;
  const weightsAt = (rateOf: (item: Item) => number): Float64Array =>
    new Float64Array(items.length).map((_, index) => {
      const item = items[index];
      const noise = Math.max(rateOf(item), LOWEST_RATE * mean) * item.looks;
      const blur = BLUR * (item.gap * item.looks) ** 2;
      return noise / (noise + blur) ** 2;
    });
  const first = fitTraits(
    items,
    weightsAt(() => mean),
  );
  const weights = weightsAt(({ traits }) => dot(traits, first));
  const fitted = fitTraits(items, weights);
  const evidence = { ...NONE };
  let squares = 0;
  items.forEach(({ traits, own, both, one, pairs, looks }, index) => {
    const weight = weights[index];
    const rate = dot(traits, fitted);
    const excess = weight * (both - 2 * rate * one + rate * rate * pairs);
    const luck = (weight * Math.max(0, rate) * pairs) / looks;
    evidence.luck += luck;
    evidence.excess += excess;
    evidence.variance += 2 * (weight * rate) ** 2 * pairs;
    evidence.excessAlone += (both - 2 * mean * one + mean * mean * pairs) / looks;
    evidence.luckAlone += (mean * pairs) / looks;
    const shift = -2 * weight * dot(own, fitted);
    evidence.ownExcess += shift;
    squares += shift * shift;
  });
  const spent = Math.min(0.9, (ITEMS_SPENT * evidence.variance) / (2 * evidence.luck ** 2)) || 0;
  evidence.excess += spent * evidence.luck;
  evidence.luck *= 1 - spent;
  evidence.variance *= 1 - spent;
  return {
    ...evidence,
    ownExcess: evidence.excess + evidence.ownExcess,
    ownVariance: evidence.variance + squares,
  };
}

function shareExplained(evidence: Evidence, isFixed: () => boolean): number {
  const { luck, excess, variance, excessAlone, luckAlone, ownExcess, ownVariance } = evidence;
  // Clicks that are too even without the target are no evidence against it.
  const left = (1 + excess / luck) / Math.min(1, 1 + excessAlone / luckAlone);
  // A ratio of variances is nearly normal in its cube root.
  const spread = Math.sqrt(variance) / luck / 3;
  const z = (Math.cbrt(left) - 1 + spread ** 2) / spread;
  if (!(z < -STANDARD_ERRORS && left < 1 - LEAST_SHARE)) return 0;
  // A score that was cross-fitted, or learnt as the log grew, follows an item's other clicks and never its row's own.
  const followsOwn = ownExcess < -OWN_STANDARD_ERRORS * Math.sqrt(ownVariance) || isFixed();
  return followsOwn ? Math.min(1, 1 - left) : 0;
}

/** The share of the luck in items' clicks that a target predicts, where that is beyond chance. Otherwise 0. */
export function explainedLuck(totals: ItemTotals, placements: Placements): number {
  const items = itemsOf(totals, placements);
  if (items.length < FEWEST_ITEMS) return 0;
  const bands = bandsOf(items).map(weigh);
  const soFar = { ...NONE };
  const pooled = bands.map((band) => {
    for (const name of Object.keys(NONE) as (keyof Evidence)[]) soFar[name] += band[name];
    return { ...soFar };
  });
  return Math.max(
    ...[...bands, ...pooled.slice(1)].map((evidence) => shareExplained(evidence, placements.isFixed)),
  );
}
