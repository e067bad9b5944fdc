import type { CheckedCounts } from "./item-cells";
import { largestOf } from "./levels";

/** What is known of each item: its clicks, the looks that it had, and the mean log rank of those. */
export interface ItemEvidence {
  clicks: Float64Array;
  looks: Float64Array;
  places: Float64Array;
}

/** Sums them under an exposure that is indexed by rank. */
export function sumEvidence(
  { items, ranks, impressions, clicks }: CheckedCounts,
  exposure: Float64Array,
): ItemEvidence {
  const [clicked, looks, moments] = Array.from({ length: 3 }, () => new Float64Array(items.count));
  const logRanks = exposure.map((_, rank) => Math.log(rank));
  for (let entry = 0; entry < ranks.length; entry++) {
    const look = impressions[entry] * exposure[ranks[entry]];
    clicked[items.numbers[entry]] += clicks[entry];
    looks[items.numbers[entry]] += look;
    moments[items.numbers[entry]] += look * logRanks[ranks[entry]];
  }
  return {
    clicks: clicked,
    looks,
    places: moments.map((moment, item) => (moment > 0 ? moment / looks[item] : 0)),
  };
}

/** `rank^−severity`, indexed by rank, down to the deepest of these. */
export function powerLawAt(ranks: Uint16Array, severity: number): Float64Array {
  const last = Math.max(1, largestOf(ranks));
  return new Float64Array(last + 1).map((_, rank) => Math.max(1, rank) ** -severity);
}
