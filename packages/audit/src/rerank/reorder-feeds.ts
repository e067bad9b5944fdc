import {
  diversity,
  type MeasureOptions,
  rerank,
  ServedDiversity,
  type ServedDiversityResult,
  type Spread,
} from "@feedaudit/ranking";
import type { Weighting } from "../exposure/attention";
import type { FloorOutcome, MeanDiversity } from "./result";

/** Whole feeds, with the number of each row's viewpoint. Without scores, the order served is the one preferred. */
export interface ScoredFeeds {
  feedOffsets: Uint32Array;
  ranks: Uint16Array;
  scores?: Float64Array;
  viewpoints: Uint32Array;
  readers?: Uint32Array;
}

type Counts = Omit<FloorOutcome, "cost" | keyof MeanDiversity>;

/** A rank's attention, or undefined where it has none that is known. */
type AttentionAt = (rank: number) => number | undefined;

function attentionAt({ severity, exposure = [] }: Weighting["options"]): AttentionAt {
  if (severity !== undefined) return (rank) => rank ** -severity;
  const byRank = new Map(exposure.map((point) => [point.rank, point.exposure || undefined]));
  return (rank) => byRank.get(rank);
}

/** Rounding must not put a feed under a floor that `rerank` says it meets. */
const FLOOR_TOLERANCE = 1e-9;

/** Moves each feed's rows among the ranks that it was served at, under each floor, and keeps the totals. */
export class FeedReorderer {
  feeds = 0;
  unmeasuredRows = 0;
  private readonly totals: Counts[];
  /** Of the order served, then of each floor's. */
  private readonly diversities: ServedDiversity[];
  private readonly attention: AttentionAt;
  private readonly catalogue: number[];

  constructor(
    floors: readonly number[],
    private readonly measure: MeasureOptions,
    viewpoints: number,
    { options, uncertainty }: Weighting,
  ) {
    this.attention = attentionAt(options);
    const counts = { servedBelow: 0, changed: 0, unreachable: 0, unsettled: 0 };
    this.totals = floors.map((floor) => ({ floor, ...counts }));
    this.catalogue = Array.from({ length: viewpoints }, (_, viewpoint) => viewpoint);
    this.diversities = Array.from(
      { length: floors.length + 1 },
      () => new ServedDiversity({ ...measure, ...options, uncertainty, viewpoints }),
    );
  }

  /** Each row's new rank, for each floor. */
  add(batch: ScoredFeeds): Float64Array[] {
    const { feedOffsets, ranks, viewpoints, readers } = batch;
    // Without scores, the order served stands in for them, with the largest gaps at the top.
    const scores = batch.scores ?? Float64Array.from(ranks, (rank) => -Math.log(rank));
    const measured: number[] = [];
    const offsets = [0];
    const newRanks = this.totals.map(() => Float64Array.from(ranks));
    for (let feed = 0; feed + 1 < feedOffsets.length; feed++) {
      const rows: number[] = [];
      for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++) {
        if (this.attention(ranks[row]) === undefined) this.unmeasuredRows++;
        else rows.push(row);
      }
      rows.sort((one, other) => ranks[one] - ranks[other]);
      if (rows.length === 0) continue;
      this.reorder({ ranks, scores, viewpoints }, rows, newRanks);
      for (const row of rows) measured.push(row);
      offsets.push(measured.length);
    }
    const feeds = {
      feedOffsets: Uint32Array.from(offsets),
      viewpoints: Uint32Array.from(measured, (row) => viewpoints[row]),
      readers: readers && Uint32Array.from(measured, (row) => readers[row]),
    };
    for (const [index, order] of [ranks, ...newRanks].entries())
      this.diversities[index].add({ ...feeds, ranks: Uint16Array.from(measured, (row) => order[row]) });
    return newRanks;
  }

  finish(): { served: MeanDiversity; outcomes: Omit<FloorOutcome, "cost">[] } {
    const [served, ...reordered] = this.diversities.map((each): MeanDiversity => {
      // Only rows with known attention were added, so nothing is refused.
      const { mean, interval } = (each.finish() as ServedDiversityResult).exposed as Spread;
      return { exposed: mean, interval };
    });
    return { served, outcomes: this.totals.map((total, index) => ({ ...total, ...reordered[index] })) };
  }

  private reorder(
    { ranks, scores, viewpoints }: Required<Pick<ScoredFeeds, "ranks" | "scores" | "viewpoints">>,
    served: number[],
    newRanks: Float64Array[],
  ): void {
    const { measure, catalogue } = this;
    const exposure = served.map((row, slot) => ({
      rank: slot + 1,
      exposure: this.attention(ranks[row]) ?? 0,
    }));
    const exposedBy = (order: number[]): number => {
      const shares = catalogue.map(() => 0);
      for (const [slot, row] of order.entries()) shares[viewpoints[row]] += exposure[slot].exposure;
      return diversity({ shares, ...measure });
    };
    const differs = (order: number[]): boolean => order.some((row, slot) => row !== served[slot]);
    const asServed = exposedBy(served);
    this.feeds++;
    // The order of score stands wherever it meets the floor, so that noise in a measured curve moves nothing.
    let order = served.toSorted((one, other) => scores[other] - scores[one]);
    let exposed = differs(order) ? exposedBy(order) : asServed;
    let reason: string | undefined;
    for (const [index, total] of this.totals.entries()) {
      const lowest = total.floor - FLOOR_TOLERANCE;
      // Floors rise, so the best order for one is the best for the next if it meets it, or if nothing could.
      if (exposed < lowest && reason !== "floor-unreachable") {
        const found = rerank({
          scores: served.map((row) => scores[row]),
          viewpoints: served.map((row) => viewpoints[row]),
          floor: total.floor,
          catalogue,
          exposure,
          ...measure,
        });
        order = found.ranking.map((candidate) => served[candidate]);
        exposed = found.exposed;
        reason = found.status === "ok" ? undefined : found.reason;
      }
      for (const [slot, row] of order.entries()) newRanks[index][row] = ranks[served[slot]];
      if (asServed < lowest) total.servedBelow++;
      if (differs(order)) total.changed++;
      if (reason) total.unreachable++;
      if (reason === "search-stopped") total.unsettled++;
    }
  }
}
