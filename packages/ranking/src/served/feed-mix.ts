import { InputError, MAX_RANK } from "@feedaudit/contract";
import type { Measure } from "../measures/measure";
import { xLogX } from "../measures/separable";
import { checkLabelCount, type ServedFeeds } from "./served-feeds";

/** For a logarithm that is multiplied by its argument. */
function logOrZero(value: number): number {
  return value > 0 ? Math.log(value) : 0;
}

function badRank(index: number, value: number): InputError {
  return new InputError({ argument: "ranks", index, value, expected: "a rank from 1, once per feed" });
}

/** The viewpoints of one feed at a time. Its work depends on the feed's length, not on the number of labels. */
export class FeedMix {
  /** One more than the highest viewpoint seen. */
  labels = 0;
  /** The present feed's total attention; NaN if one of its ranks has no value. */
  totalAttention = 0;
  displayedEntropy = 0;
  exposedEntropy = 0;
  deepestRank = 0;
  /** The attention of each rank. */
  rankAttention = new Float64Array(0);
  private rows = 0;
  private distinct = 0;
  private feedNumber = 0;
  private present = new Uint32Array(0);
  /** By viewpoint, in the present feed: rows, attention, and the rank of one of its rows. */
  private counts = new Int32Array(0);
  /** In place of `counts`, where items share their slots. */
  private slots: Float64Array | undefined;
  private attention = new Float64Array(0);
  private someRank = new Uint16Array(0);
  private shares = new Float64Array(0);
  private slopes = new Float64Array(0);
  private logAttention = new Float64Array(0);
  /** By rank: the log of its attention, `x log x` of the rank itself, and the last feed that served it. */
  private rankLogs = new Float64Array(0);
  private countTerms = new Float64Array(0);
  private lastServed = new Float64Array(0);

  constructor(
    private readonly curve: (rank: number) => number,
    private readonly declaredLabels: number | undefined,
  ) {}

  /** Makes room for a batch's ranks and viewpoints. */
  prepare({ ranks, viewpoints }: ServedFeeds): void {
    let { labels } = this;
    let deepest = this.deepestRank;
    for (let row = 0; row < ranks.length; row++) if (ranks[row] > deepest) deepest = ranks[row];
    this.deepestRank = deepest;
    if (deepest >= this.lastServed.length) this.growRanks(deepest);
    for (let at = 0; at < viewpoints.length; at++)
      if (viewpoints[at] >= labels) labels = this.growLabels(viewpoints[at], at);
  }

  /** Moves on to the feed in these rows of a prepared batch. */
  read(batch: ServedFeeds, start: number, end: number): void {
    const { present, counts, attention } = this;
    for (let index = 0; index < this.distinct; index++) {
      counts[present[index]] = 0;
      attention[present[index]] = 0;
    }
    this.feedNumber++;
    this.rows = end - start;
    if (batch.viewpointOffsets) this.readShared(batch, batch.viewpointOffsets, start, end);
    else this.readSingle(batch, start, end);
    this.measureEntropies();
  }

  /** A measure of the present feed's displayed or exposed shares. */
  diversity(measure: Measure, exposed: boolean): number {
    const { present, distinct, shares } = this;
    const weights = exposed ? this.attention : (this.slots ?? this.counts);
    const total = exposed ? this.totalAttention : this.rows;
    for (let index = 0; index < distinct; index++) shares[present[index]] = weights[present[index]] / total;
    return Math.max(0, measure.valueAmong(shares, present, distinct));
  }

  /**
   * Adds the derivative of the present feed's exposed diversity by the log attention of each rank: the rank's share of
   * attention, times how far its viewpoint's slope is above the feed's mean slope. With no measure, it is entropy's in nats.
   */
  addGradient(into: Float64Array, batch: ServedFeeds, start: number, end: number, measure?: Measure): void {
    const { present, distinct, shares, slopes, attention, logAttention, rankAttention } = this;
    const { ranks, viewpoints, viewpointOffsets } = batch;
    const perAttention = 1 / this.totalAttention;
    if (measure)
      for (let index = 0; index < distinct; index++)
        shares[present[index]] = attention[present[index]] * perAttention;
    let meanSlope = 0;
    for (let index = 0; index < distinct; index++) {
      const viewpoint = present[index];
      // Entropy's slope is −log share. The log of the total is the same for all, so it cancels against the mean.
      const slope = measure ? this.slope(viewpoint, measure) : -logAttention[viewpoint];
      slopes[viewpoint] = slope;
      meanSlope += attention[viewpoint] * perAttention * slope;
    }
    for (let row = start; row < end; row++) {
      const rank = ranks[row];
      const slope = viewpointOffsets
        ? this.meanSlope(viewpoints, viewpointOffsets, row)
        : slopes[viewpoints[row]];
      into[rank] += rankAttention[rank] * perAttention * (slope - meanSlope);
    }
  }

  private meanSlope(viewpoints: Uint32Array, offsets: Uint32Array, row: number): number {
    let total = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) total += this.slopes[viewpoints[at]];
    return total / (offsets[row + 1] - offsets[row]);
  }

  private slope(viewpoint: number, measure: Measure): number {
    const { present, shares } = this;
    if (!(shares[viewpoint] > 0)) return 0;
    if (measure.kind === "separable") return measure.slope(viewpoint, shares[viewpoint]);
    let product = 0;
    for (let index = 0; index < this.distinct; index++)
      product += measure.matrix[viewpoint * measure.viewpoints + present[index]] * shares[present[index]];
    return -2 * product;
  }

  /** `readShared` where each row has one viewpoint. It stays apart for speed, since nearly every log is so. */
  private readSingle({ ranks, viewpoints }: ServedFeeds, start: number, end: number): void {
    const { present, counts, attention, someRank, rankAttention, lastServed, feedNumber } = this;
    this.slots = undefined;
    let distinct = 0;
    let total = 0;
    for (let row = start; row < end; row++) {
      const rank = ranks[row];
      const viewpoint = viewpoints[row];
      if (rank === 0 || lastServed[rank] === feedNumber) throw badRank(row, rank);
      lastServed[rank] = feedNumber;
      total += rankAttention[rank];
      attention[viewpoint] += rankAttention[rank];
      someRank[viewpoint] = rank;
      // Whether a viewpoint is new to the feed is unpredictable, so it is counted without a branch.
      present[distinct] = viewpoint;
      distinct += (counts[viewpoint]++ - 1) >>> 31;
    }
    this.distinct = distinct;
    this.totalAttention = total;
  }

  private readShared(
    { ranks, viewpoints }: ServedFeeds,
    offsets: Uint32Array,
    start: number,
    end: number,
  ): void {
    const { present, counts, attention, rankAttention, lastServed, feedNumber } = this;
    if (this.slots?.length !== counts.length) this.slots = new Float64Array(counts.length);
    const { slots } = this;
    this.distinct = 0;
    this.totalAttention = 0;
    for (let row = start; row < end; row++) {
      const rank = ranks[row];
      if (rank === 0 || lastServed[rank] === feedNumber) throw badRank(row, rank);
      lastServed[rank] = feedNumber;
      this.totalAttention += rankAttention[rank];
      const share = 1 / (offsets[row + 1] - offsets[row]);
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        const viewpoint = viewpoints[at];
        if (counts[viewpoint]++ === 0) {
          present[this.distinct++] = viewpoint;
          slots[viewpoint] = 0;
        }
        slots[viewpoint] += share;
        attention[viewpoint] += share * rankAttention[rank];
      }
    }
  }

  /** `H = (W log W − Σ w log w) / W` for weights `w` that sum to `W`, so tables supply most logarithms. */
  private measureEntropies(): void {
    const { present, counts, slots, countTerms, rankLogs, logAttention, someRank, attention } = this;
    const { rows, totalAttention } = this;
    let displayed = countTerms[rows];
    let exposed = xLogX(totalAttention);
    for (let index = 0; index < this.distinct; index++) {
      const viewpoint = present[index];
      const count = counts[viewpoint];
      displayed -= slots ? xLogX(slots[viewpoint]) : countTerms[count];
      const log = count === 1 && !slots ? rankLogs[someRank[viewpoint]] : logOrZero(attention[viewpoint]);
      logAttention[viewpoint] = log;
      exposed -= attention[viewpoint] * log;
    }
    this.displayedEntropy = Math.max(0, displayed / rows);
    this.exposedEntropy = Math.max(0, exposed / totalAttention);
  }

  private growRanks(rank: number): void {
    const length = Math.min(2 * rank, MAX_RANK) + 1;
    this.rankAttention = new Float64Array(length).map((_, each) => this.curve(each));
    this.rankLogs = this.rankAttention.map(logOrZero);
    this.countTerms = new Float64Array(length).map((_, count) => xLogX(count));
    this.lastServed = new Float64Array(length);
  }

  private growLabels(viewpoint: number, row: number): number {
    if (this.declaredLabels !== undefined && viewpoint >= this.declaredLabels) {
      const expected = `a number under ${this.declaredLabels}, the count of viewpoints`;
      throw new InputError({ argument: "viewpoints", index: row, value: viewpoint, expected });
    }
    checkLabelCount(viewpoint + 1);
    this.labels = viewpoint + 1;
    if (this.labels < this.counts.length) return this.labels;
    const length = 2 * this.labels;
    this.present = new Uint32Array(length);
    this.counts = new Int32Array(length);
    this.attention = new Float64Array(length);
    this.someRank = new Uint16Array(length);
    this.shares = new Float64Array(length);
    this.slopes = new Float64Array(length);
    this.logAttention = new Float64Array(length);
    return this.labels;
  }
}
