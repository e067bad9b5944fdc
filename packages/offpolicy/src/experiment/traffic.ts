import type { CheckedCounts } from "../fit/item-cells";

/** The rows at one rank, in feeds of one length. Amounts are per feed of the whole traffic. */
export interface Slot {
  rank: number;
  rows: number;
  clickRate: number;
  /** The rows that would move down a rank, and up a rank, if every feed were swapped. */
  down: number;
  up: number;
}

/** Totals by rank, from index 1, for feeds of one length. */
interface RankTotals {
  impressions: number[];
  clicks: number[];
}

/** `pairs(rank)` is how often that rank and the next are swapped. */
function slotsOf(
  { impressions, clicks }: RankTotals,
  feeds: number,
  pairs: (rank: number) => number,
): Slot[] {
  return impressions.flatMap((shown, rank) => ({
    rank,
    rows: shown / feeds,
    clickRate: clicks[rank] / shown,
    down: pairs(rank) / feeds,
    up: pairs(rank - 1) / feeds,
  }));
}

function totalsByLength(
  { ranks, impressions, clicks }: CheckedCounts,
  feedLengths?: Uint16Array,
): RankTotals[] {
  const byLength: RankTotals[] = [];
  ranks.forEach((rank, cell) => {
    if (impressions[cell] === 0) return;
    const length = feedLengths?.[cell] ?? 0;
    byLength[length] ??= { impressions: [], clicks: [] };
    const totals = byLength[length];
    totals.impressions[rank] = (totals.impressions[rank] ?? 0) + impressions[cell];
    totals.clicks[rank] = (totals.clicks[rank] ?? 0) + clicks[cell];
  });
  return byLength;
}

/** It skips the holes of ranks and lengths that never occur. */
function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** Without lengths, the feeds that end at a rank are those that reach it and not the next. */
function slotsOfUnknownLengths(totals: RankTotals): Slot[] {
  const { impressions } = totals;
  const pairs: number[] = [];
  let [reaching, swapped] = [0, 0];
  for (let rank = impressions.length - 1; rank >= 1; rank--) {
    pairs[rank] = Math.min(swapped, impressions[rank] ?? 0, impressions[rank + 1] ?? 0);
    const ending = Math.max(0, (impressions[rank] ?? 0) - reaching);
    reaching += ending;
    swapped += ending / (rank - 1);
  }
  return slotsOf(totals, reaching, (rank) => pairs[rank] ?? 0);
}

/** A log's traffic. One that is `scrolled` ends where each reader did, so its feeds are taken to be as long as its longest. */
export function loggedTraffic(counts: CheckedCounts, scrolled: boolean): Slot[] {
  const byLength = totalsByLength(counts, scrolled ? undefined : counts.feedLengths);
  const [pooled] = byLength;
  if (pooled && !scrolled) return slotsOfUnknownLengths(pooled);
  if (pooled) {
    const feeds = pooled.impressions.reduce((most, shown) => Math.max(most, shown));
    return evenTraffic(Array.from(pooled.clicks.slice(1), (clicks = 0) => clicks / feeds));
  }
  const feeds = sumOf(byLength.map(({ impressions }, length) => sumOf(impressions) / length));
  return byLength.flatMap((totals, length) => {
    const shown = (rank: number): number => totals.impressions[rank] ?? 0;
    return slotsOf(totals, feeds, (rank) =>
      length > 1 ? Math.min(shown(rank), shown(rank + 1)) / (length - 1) : 0,
    );
  });
}

/** Feeds of one length, with a click rate for each rank. */
export function evenTraffic(clickRates: number[]): Slot[] {
  const last = clickRates.length;
  return clickRates.map((clickRate, index) => ({
    rank: index + 1,
    rows: 1,
    clickRate,
    down: index + 1 < last ? 1 / (last - 1) : 0,
    up: index > 0 ? 1 / (last - 1) : 0,
  }));
}

export function clicksPerFeed(traffic: Slot[]): number {
  return sumOf(traffic.map(({ rows, clickRate }) => rows * clickRate));
}

/** The same clicks, spread so that their rate falls as `rank^−fall`. What one rank cannot hold goes to those below. */
export function withFall(traffic: Slot[], fall: number): Slot[] {
  const fromTop = traffic.toSorted((first, second) => first.rank - second.rank);
  const weightsBelow: number[] = [];
  fromTop.reduceRight((sum, { rows, rank }, index) => (weightsBelow[index] = sum + rows * rank ** -fall), 0);
  let clicks = clicksPerFeed(traffic);
  return fromTop.map((slot, index) => {
    const clickRate = Math.min(1, (clicks * slot.rank ** -fall) / weightsBelow[index]);
    clicks = Math.max(0, clicks - slot.rows * clickRate);
    return { ...slot, clickRate };
  });
}
