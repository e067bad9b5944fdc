import type { Interval } from "@feedaudit/contract";
import { addAll, withRoom } from "../algebra/vectors";
import type { Mean, Scale } from "./feed-means";
import type { FloorCount } from "./floor-count";
import type { Moments } from "./moments";

/** How one kind of diversity is spread over the feeds of a log. */
export interface Spread {
  status: "ok";
  mean: number;
  /** For the mean. */
  interval: Interval;
  /** The interval's degrees of freedom, from the number of readers or feeds. */
  degrees: number;
  standardDeviation: number;
  /** `min` and `max` are exact; the others are within 0.001. */
  quantiles: Record<"min" | "p10" | "p25" | "median" | "p75" | "p90" | "max", number>;
  /** Bins of width 0.05. A feed within 0.001 of an edge may be counted on its other side. */
  histogram: { low: number; high: number; feeds: number }[];
  /** The mean over feeds of `exp(entropy)`. */
  effectiveViewpoints: number;
}

/** Values are entropies in nats, at most log 65,535, or measures, at most 2. A bin is under 0.001 × log 2 wide. */
const BINS_PER_UNIT = 1_500;
const BARS_PER_UNIT = 20;

/** Gathers a `Spread` in bounded memory. Values are divided by a unit only at the end, when it is known. */
export class SpreadTally {
  private counts: Float64Array = new Float64Array(0);
  /** A bin stands for the mean of its values, which is exact where many feeds share one value. */
  private sums: Float64Array = new Float64Array(0);
  private min = Infinity;
  private max = 0;
  private effectiveSum = 0;

  constructor(readonly floorCount: FloorCount) {}

  add(value: number, entropy: number): void {
    this.floorCount.add(value);
    const bin = (value * BINS_PER_UNIT) | 0;
    if (bin >= this.counts.length) {
      this.counts = withRoom(this.counts, bin + 1);
      this.sums = withRoom(this.sums, bin + 1);
    }
    this.counts[bin]++;
    this.sums[bin] += value;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    this.effectiveSum += Math.exp(entropy);
  }

  merge(other: SpreadTally): void {
    this.counts = addAll(this.counts, other.counts);
    this.sums = addAll(this.sums, other.sums);
    this.min = Math.min(this.min, other.min);
    this.max = Math.max(this.max, other.max);
    this.effectiveSum += other.effectiveSum;
    this.floorCount.merge(other.floorCount);
  }

  finish(moments: Moments, mean: Mean, { unit, highest }: Scale): Spread {
    const quantile = (share: number): number => this.valueAtPlace(Math.ceil(share * moments.count)) / unit;
    return {
      status: "ok",
      ...mean,
      standardDeviation: moments.standardDeviation / unit,
      quantiles: {
        min: this.min / unit,
        p10: quantile(0.1),
        p25: quantile(0.25),
        median: quantile(0.5),
        p75: quantile(0.75),
        p90: quantile(0.9),
        max: this.max / unit,
      },
      histogram: this.histogram(unit, highest),
      effectiveViewpoints: this.effectiveSum / moments.count,
    };
  }

  /** The value of the feed at this place, counted from 1, in ascending order. */
  private valueAtPlace(place: number): number {
    let bin = 0;
    for (let passed = this.counts[0]; passed < place; passed += this.counts[bin]) bin++;
    return Math.min(Math.max(this.sums[bin] / this.counts[bin], this.min), this.max);
  }

  private histogram(unit: number, highest: number): Spread["histogram"] {
    const bars = Array.from({ length: highest * BARS_PER_UNIT }, (_, bar) => ({
      low: bar / BARS_PER_UNIT,
      high: (bar + 1) / BARS_PER_UNIT,
      feeds: 0,
    }));
    for (let bin = 0; bin < this.counts.length; bin++) {
      const count = this.counts[bin];
      if (count === 0) continue;
      const bar = Math.floor((this.sums[bin] / count / unit) * BARS_PER_UNIT + 1e-6);
      bars[Math.min(bar, bars.length - 1)].feeds += count;
    }
    return bars;
  }
}
