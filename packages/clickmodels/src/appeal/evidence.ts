import { tableByRank } from "../algebra";
/** Where each item was served, which uses no clicks. */
export interface Placings {
  impressions: Float64Array;
  logRanks: Float64Array;
  inverseRanks: Float64Array;
}

/** Sums for each item, such that `clicks / looks` estimates its appeal without bias. */
export interface Evidence {
  /** Without those that trust explains. */
  clicks: Float64Array;
  looks: Float64Array;
  /** A row is clicked once at most, so looks that come in large pieces are less noisy. */
  squaredLooks: Float64Array;
}

export const PLACINGS = ["impressions", "logRanks", "inverseRanks"] as const;
export const EVIDENCE = ["clicks", "looks", "squaredLooks"] as const;

export function addPlacings(
  { impressions, logRanks, inverseRanks }: Placings,
  items: Int32Array,
  ranks: Uint16Array,
  lastRank: number,
  copies?: Float64Array,
): void {
  const logs = tableByRank(lastRank, Math.log);
  for (let place = 0; place < items.length; place++) {
    const item = items[place];
    const count = copies ? copies[place] : 1;
    impressions[item] += count;
    logRanks[item] += count * logs[ranks[place]];
    inverseRanks[item] += count / ranks[place];
  }
}

/** A row counts by the share of its clicks that a typical appeal would explain, since the rest is noise. */
export function rowWeight(looks: number, offset: number, typical: number): number {
  return offset > 0 ? (looks * typical) / (offset + looks * typical) : 1;
}
