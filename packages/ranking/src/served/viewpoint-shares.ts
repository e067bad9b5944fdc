import type { Interval } from "@feedaudit/contract";
import { addAll, addRows, sum, withRoom } from "../algebra/vectors";
import { clusteredError, SHARED_SUMS, SUM } from "./clusters";
import type { CurveError } from "./curve-error";
import { intervalsAt, type Measured } from "./margin";
import type { ServedFeeds } from "./served-feeds";

/** What one viewpoint got, over all feeds. A figure is null without attention, or if the viewpoint was never served. */
export interface ViewpointShare {
  slotShare: number;
  slotShareInterval: Interval;
  attentionShare: number | null;
  attentionShareInterval: Interval | null;
  /** `attentionShare / slotShare`. */
  ratio: number | null;
  ratioInterval: Interval | null;
  /** How many ranks under the mean rank of their feed its items sit. It needs no curve, and is 0 in a random order. */
  ranksLower: number | null;
  ranksLowerInterval: Interval | null;
  /** The least and the most that `ratio` can be in these feeds, under any attention that never rises with rank. */
  ratioBounds: { low: number; high: number } | null;
  /** By `ratio`, or else by `ranksLower`. So that a long list does not accuse by chance, the level holds for all together. */
  verdict: "buried" | "favoured" | "unclear";
}

/** Where each of a viewpoint's sums is, among its own in a cluster. */
const OWN = { slots: 0, attention: 1, ranksLower: 2 } as const;
const OWN_SUMS = 3;

/** How many sums a cluster holds for so many viewpoints, which is also where the next viewpoint's begin. */
export function sumsUpTo(viewpoints: number): number {
  return SHARED_SUMS + OWN_SUMS * viewpoints;
}

interface Basis {
  viewpoints: number;
  level: number;
  feeds: number;
  deepestRank: number;
  clusters: readonly Float64Array[];
  /** Absent when attention is not known. */
  curve?: (rank: number) => number;
  curveError: CurveError;
}

/** Adds the sums of one feed's viewpoints to those of its cluster. */
export function addShares(
  sums: Float64Array,
  batch: ServedFeeds,
  start: number,
  end: number,
  attention: Float64Array,
): void {
  const { ranks, viewpoints, viewpointOffsets } = batch;
  let rankSum = 0;
  let totalAttention = 0;
  for (let row = start; row < end; row++) {
    rankSum += ranks[row];
    totalAttention += attention[ranks[row]];
  }
  sums[SUM.slots] += end - start;
  sums[SUM.attention] += totalAttention;
  const meanRank = rankSum / (end - start);
  for (let row = start, at = viewpointOffsets ? viewpointOffsets[start] : start; row < end; row++) {
    const rank = ranks[row];
    const last = viewpointOffsets ? viewpointOffsets[row + 1] : row + 1;
    const share = viewpointOffsets ? 1 / (last - at) : 1;
    for (; at < last; at++) {
      const own = sumsUpTo(viewpoints[at]);
      sums[own + OWN.slots] += share;
      sums[own + OWN.attention] += share * attention[rank];
      sums[own + OWN.ranksLower] += share * (rank - meanRank);
    }
  }
}

/** The slots of each viewpoint by rank, which with the clusters' sums give its shares. */
export class ViewpointShares {
  private readonly slotsByRank: Float64Array[] = [];

  /** Counts the slots of a batch. */
  count({ ranks, viewpoints, viewpointOffsets }: ServedFeeds): void {
    const { slotsByRank } = this;
    for (let row = 0, at = 0; row < ranks.length; row++) {
      const last = viewpointOffsets ? viewpointOffsets[row + 1] : row + 1;
      const share = viewpointOffsets ? 1 / (last - at) : 1;
      for (; at < last; at++) {
        const viewpoint = viewpoints[at];
        if (!(slotsByRank[viewpoint]?.length > ranks[row]))
          slotsByRank[viewpoint] = withRoom(slotsByRank[viewpoint], ranks[row] + 1);
        slotsByRank[viewpoint][ranks[row]] += share;
      }
    }
  }

  merge(other: ViewpointShares): void {
    addRows(this.slotsByRank, other.slotsByRank);
  }

  finish({ viewpoints, level, feeds, deepestRank, clusters, curve, curveError }: Basis): ViewpointShare[] {
    const allSlots = new Float64Array(deepestRank + 1);
    for (const slots of this.slotsByRank) if (slots) addAll(allSlots, slots.subarray(0, deepestRank + 1));
    const weights = allSlots.map((slots, rank) => (slots > 0 && curve ? curve(rank) : 0));
    const totalOf = (at: number): number => clusters.reduce((total, sums) => total + (sums[at] ?? 0), 0);
    const meanWeight = totalOf(SUM.attention) / totalOf(SUM.slots);
    const served = weights.filter((_, rank) => allSlots[rank] > 0).sort();
    const [interval, jointly] = [level, 1 - (1 - level) / viewpoints].map(intervalsAt);

    /** One sum over another, and how far each cluster pulls that. */
    const quotient = (top: number, bottom: number) => {
      const total = totalOf(bottom);
      const estimate = totalOf(top) / total;
      const size = (sums: Float64Array): number => sums[bottom] ?? 0;
      const pull = (sums: Float64Array): number => ((sums[top] ?? 0) - estimate * size(sums)) / total;
      return { estimate, total, pull, size, ...clusteredError(clusters, pull, size) };
    };

    return Array.from({ length: viewpoints }, (_, viewpoint): ViewpointShare => {
      const own = sumsUpTo(viewpoint);
      const slots = this.slotsByRank[viewpoint];
      const held = quotient(own + OWN.slots, SUM.slots);
      const seen = curve && quotient(own + OWN.attention, SUM.attention);
      const placed = slots && quotient(own + OWN.ranksLower, own + OWN.slots);
      const ownFeeds = placed && Math.min(feeds, placed.total);
      const lower: Measured | undefined = placed && {
        ...placed,
        range: [1 - deepestRank, deepestRank - 1],
        feeds: ownFeeds,
      };
      let [attention, ratio]: (Measured | undefined)[] = [];
      if (seen) {
        const gradient = weights.map(
          (weight, rank) => (weight * ((slots?.[rank] ?? 0) - seen.estimate * allSlots[rank])) / seen.total,
        );
        const ofCurve = curveError(gradient);
        attention = { ...seen, curveError: ofCurve, range: [0, 1], feeds };
        const estimate = seen.estimate / held.estimate;
        const pull = (sums: Float64Array): number =>
          (seen.pull(sums) - estimate * held.pull(sums)) / held.estimate;
        ratio = placed && {
          estimate,
          ...clusteredError(clusters, pull, placed.size),
          curveError: ofCurve / held.estimate,
          range: [0, 1 / held.estimate],
          extremes: [served[0] / meanWeight, served[served.length - 1] / meanWeight],
          feeds: ownFeeds,
        };
      }
      return {
        slotShare: held.estimate,
        slotShareInterval: interval({ ...held, range: [0, 1], feeds }),
        attentionShare: attention?.estimate ?? null,
        attentionShareInterval: attention ? interval(attention) : null,
        ratio: ratio?.estimate ?? null,
        ratioInterval: ratio ? interval(ratio) : null,
        ranksLower: lower?.estimate ?? null,
        ranksLowerInterval: lower ? interval(lower) : null,
        ratioBounds: slots ? ratioBounds(slots, allSlots) : null,
        verdict: verdictOf(ratio && jointly(ratio), lower && jointly(lower)),
      };
    });
  }
}

const ROUNDING = 1e-9;

function verdictOf(ratio?: Interval, ranksLower?: Interval): ViewpointShare["verdict"] {
  if (ratio) return ratio.high < 1 - ROUNDING ? "buried" : ratio.low > 1 + ROUNDING ? "favoured" : "unclear";
  if (!ranksLower) return "unclear";
  return ranksLower.low > 0 ? "buried" : ranksLower.high < 0 ? "favoured" : "unclear";
}

/** Attention that never rises is a mixture of readers who see just the top `k` ranks, so the extremes are among those. */
function ratioBounds(slots: Float64Array, allSlots: Float64Array): { low: number; high: number } {
  const slotShare = sum(slots) / sum(allSlots);
  let [low, high, own, all] = [1, 1, 0, 0];
  for (let rank = 1; rank < allSlots.length; rank++) {
    own += slots[rank] ?? 0;
    all += allSlots[rank];
    if (all === 0) continue;
    low = Math.min(low, own / all / slotShare);
    high = Math.max(high, own / all / slotShare);
  }
  return { low, high };
}
