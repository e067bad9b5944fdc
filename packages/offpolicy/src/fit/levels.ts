/** The free curve ends here. Up to it, each rank and each feed length normally has a level of its own. */
export const MAX_CURVE_RANK = 300;

/** Where levels of their own end when items are served at so many ranks and lengths that the fit would crawl. */
const COARSE_LIMIT = 24;
const BAND_RATIO = 1.15;

/** A fit costs a term for each pair of levels that an item touches. This many keep it linear in the log. */
const FREE_PAIRS = 1e8;
const PAIRS_PER_IMPRESSION = 8;

/** The largest rank or length that keeps its own level. It depends on no order of items, rows or cells. */
export function exactLevelLimit(itemImpressions: Float64Array, levels: number): number {
  let excessPairs = 0;
  for (let item = 0; item < itemImpressions.length; item++) {
    const touched = Math.min(2 * itemImpressions[item], levels);
    excessPairs += (touched * touched) / 2 - PAIRS_PER_IMPRESSION * Math.min(itemImpressions[item], levels);
  }
  return excessPairs > FREE_PAIRS ? COARSE_LIMIT : MAX_CURVE_RANK;
}

/**
 * Numbers, from 0 and in rising order, the levels of the ranks or lengths whose entry in `totals` is positive.
 * Those above `exactLimit` share levels 15% wide.
 */
export function numberLevels(
  totals: Float64Array,
  exactLimit: number,
): { numbers: Uint16Array; count: number } {
  const levelOf = (value: number): number =>
    value <= exactLimit ? value : exactLimit + Math.ceil(Math.log(value / exactLimit) / Math.log(BAND_RATIO));
  const numbers = new Uint16Array(totals.length);
  let count = 0;
  let lastLevel = -1;
  totals.forEach((total, value) => {
    if (total > 0 && levelOf(value) !== lastLevel) {
      lastLevel = levelOf(value);
      count++;
    }
    numbers[value] = Math.max(0, count - 1);
  });
  return { numbers, count };
}

/** The largest rank or length, or 0 where there is none. */
export function largestOf(values: Uint16Array): number {
  let largest = 0;
  for (let index = 0; index < values.length; index++) if (values[index] > largest) largest = values[index];
  return largest;
}

/** Sums `amounts` by rank or length. The result is indexed by that value and ends at the largest. */
export function totalsBy(values: Uint16Array, amounts: Float64Array): Float64Array {
  const totals = new Float64Array(largestOf(values) + 1);
  for (let index = 0; index < values.length; index++) totals[values[index]] += amounts[index];
  return totals;
}

/** The least-squares slope of `y` on `x` over ranks, each weighted by its clicks. It is 0 where `x` does not vary. */
export function slopeOverClicks(
  clicks: Float64Array,
  x: (rank: number) => number,
  y: (rank: number) => number,
): number {
  const total = (term: (rank: number) => number): number =>
    clicks.reduce((sum, count, rank) => (count > 0 ? sum + count * term(rank) : sum), 0);
  const mean = total(x) / total(() => 1);
  const spread = total((rank) => (x(rank) - mean) ** 2);
  return spread > 1e-9 ? total((rank) => (x(rank) - mean) * y(rank)) / spread : 0;
}
