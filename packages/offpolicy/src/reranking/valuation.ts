import type { Estimate } from "@feedaudit/contract";
import { curveShifts, type OnCurve } from "../groups/shared-curve";
import { dot, sumOf } from "../statistics/algebra";
import { addToReader, readerWidening } from "../statistics/reader-sums";
import { type ExposureTable, errorAlong, type GivenExposure, offsetTable } from "./exposure-table";
import { type Critical, EXACT, FEW_REWARDED, type Reach, skewedMargins, together } from "./margins";
import { addGradient, type Metric, type MetricName, metricOf, totalOf, usualRewards } from "./metric";
import { SERVED, type Side, type Summary, weighted } from "./summary";

/** The value of the side `a`, less a multiple of that of `b`. */
export interface Contrast {
  a: number;
  b: number;
  multiple: number;
}

/** Totals that differ by less than this share differ only in rounding. */
const ROUNDING = 1e-12;

function squaresAbout(mean: number, values: Float64Array, weights: Float64Array): number {
  let squares = 0;
  for (let at = 0; at < values.length; at++)
    squares += weights[at] * (values[at] - mean) * (values[at] - mean);
  return squares;
}

/** The log valued under one exposure. */
export class Valuation {
  readonly metric: Metric;
  private readonly usual: Float64Array | undefined;

  constructor(
    readonly summary: Summary,
    private readonly table: ExposureTable,
    private readonly exposure?: GivenExposure,
    name: MetricName = "reward",
  ) {
    const offsets = exposure && offsetTable(exposure, table.length - 1);
    this.usual = offsets && name === "reward" ? usualRewards(summary.sides[SERVED], table, offsets) : offsets;
    this.metric = metricOf(name, table, this.usual);
  }

  /** Per unit. */
  value(side: number, critical: Critical): Estimate {
    const contrast = { a: side, b: SERVED, multiple: 0 };
    const value = this.estimate(this.total(side), this.reach(contrast, critical), critical);
    if (this.summary.log.lowestReward >= 0)
      value.interval.low = Math.max(value.interval.low, Math.min(0, value.estimate));
    return value;
  }

  /** `a` less `b`, per unit. */
  difference(a: number, b: number, critical: Critical): Estimate {
    return this.estimate(this.gap(a, b), this.reach({ a, b, multiple: 1 }, critical), critical);
  }

  /** `1 − target / logged`. The two share their clicks, so the error is that of `target − ratio × logged`. */
  cost(side: number, critical: Critical): Estimate {
    const [lost, logged] = [this.gap(SERVED, side), this.total(SERVED)];
    const { variance, below, above } = this.reach(
      { a: side, b: SERVED, multiple: 1 - lost / logged },
      critical,
    );
    const scale = Math.abs(logged);
    const estimate = lost / scale;
    const high = Math.min(estimate + below / scale, this.summary.log.lowestReward < 0 ? Infinity : 1);
    const interval = { low: estimate - above / scale, high, level: critical.level };
    return { estimate, standardError: Math.sqrt(variance) / scale, interval };
  }

  /** The cost's error, parted into the log's own and the curve's. */
  costOnCurve(side: number, critical: Critical): OnCurve | undefined {
    const { summary, table, exposure, metric } = this;
    if (!exposure?.uncertainty) return undefined;
    const logged = this.total(SERVED);
    const gradient = new Float64Array(table.length);
    addGradient(gradient, summary.sides[side], metric, -1 / Math.abs(logged));
    addGradient(gradient, summary.sides[SERVED], metric, this.total(side) / logged / Math.abs(logged));
    const { curve, uncertainty, ...others } = exposure;
    const { interval } = new Valuation(summary, table, { ...others, curve }).cost(side, critical);
    return { ...curveShifts({ curve, uncertainty })(gradient), interval };
  }

  /** By rank: the most that a slot can gain for a reward of 1, which takes every reader who looks there. */
  ceilings(): Float64Array {
    const { name, looks, gains } = this.metric;
    const top = looks.find((exposure) => exposure > 0) ?? 1;
    if (name === "dcg") return gains.map((gain) => gain / top);
    const upper = looks.slice();
    for (const { rank, interval } of this.exposure?.curve ?? []) if (interval) upper[rank] = interval.high;
    const offsets = this.exposure && offsetTable(this.exposure, looks.length - 1);
    for (let rank = 1, above = 1; rank < upper.length; rank++)
      upper[rank] = above =
        looks[rank] > 0 ? Math.min(1, upper[rank] / top + Math.max(0, offsets?.[rank] ?? 0)) : above;
    return upper;
  }

  /**
   * The variance if rewards fell on rows by exposure alone, and how fast it grows with the total. Both come from
   * served rows, rewarded or not, so they allow for heavy moves that happened to earn nothing.
   */
  spread({ a, b, multiple }: Contrast): { expectedVariance: number; skew: number; isSigned: boolean } {
    const { log, sides, whole } = this.summary;
    const { looks, perLook, gains } = this.metric;
    // Only the sample knows where two targets put the same row.
    const { from, to, sums } =
      b === SERVED ? sides[a].rows : { from: whole().ranks[SERVED], to: whole().ranks[a], sums: undefined };
    const other = b === SERVED ? from : whole().ranks[b];
    let exposure = 0;
    let squares = 0;
    let cubes = 0;
    for (let at = 0; at < from.length; at++) {
      const factor = perLook[from[at]] * (gains[to[at]] - multiple * gains[other[at]]);
      const seen = (sums ? sums[at] : 1) * looks[from[at]];
      exposure += seen;
      squares += seen * factor * factor;
      cubes += seen * factor * factor * factor;
    }
    return {
      expectedVariance: squares && (squares / exposure) * log.rewardSquares,
      skew: squares && (cubes / squares) * (log.rewardSquares / log.absoluteRewards),
      isSigned: log.lowestReward < 0,
    };
  }

  /** Each sampled feed's rewards, weighted for a contrast. */
  byFeed({ a, b, multiple }: Contrast): Float64Array {
    const { offsets, ranks, rewards } = this.summary.rewarded;
    const { perLook, gains } = this.metric;
    const [from, to, other] = [ranks[SERVED], ranks[a], ranks[b]];
    const values = new Float64Array(offsets.length - 1);
    for (let feed = 0, row = 0; feed < values.length; feed++) {
      let value = 0;
      for (const end = offsets[feed + 1]; row < end; row++)
        value += rewards[row] * perLook[from[row]] * (gains[to[row]] - multiple * gains[other[row]]);
      values[feed] = value;
    }
    return values;
  }

  /** The delta method, widened to the values at the two curves that are least favourable, since weights are convex. */
  exposureError(first: Side, second: Side, multiple: number, { normal }: Pick<Critical, "normal">): Reach {
    const { exposure, metric, table } = this;
    if (!exposure?.uncertainty) return EXACT;
    const gradient = new Float64Array(table.length);
    addGradient(gradient, first, metric, 1);
    addGradient(gradient, second, metric, -multiple);
    const error = errorAlong(gradient, exposure);
    if (!error) return EXACT;
    const [low, centre, high] = [-normal, 0, normal].map((errors) => {
      const shifted = table.map((value, rank) => value * Math.exp(errors * error.step[rank]));
      const under = metricOf(metric.name, shifted, this.usual);
      return totalOf(first, under) - multiple * totalOf(second, under);
    });
    const margin = normal * error.standardError;
    return {
      variance: error.standardError ** 2,
      below: Math.max(margin, centre - low, centre - high),
      above: Math.max(margin, high - centre, low - centre),
    };
  }

  private total(side: number): number {
    return totalOf(this.summary.sides[side], this.metric);
  }

  private gap(a: number, b: number): number {
    const [first, second] = [this.total(a), this.total(b)];
    return Math.abs(first - second) <= ROUNDING * Math.abs(first) ? 0 : first - second;
  }

  private estimate(total: number, { variance, below, above }: Reach, { level }: Critical): Estimate {
    const { units } = this.summary.log;
    const interval = { low: (total - below) / units, high: (total + above) / units, level };
    return { estimate: total / units, standardError: Math.sqrt(variance) / units, interval };
  }

  /** Sampling error and that of the exposure, then all that the log leaves open. */
  private reach(contrast: Contrast, critical: Critical): Reach {
    const { a, b, multiple } = contrast;
    const [first, second] = [this.summary.sides[a], this.summary.sides[b]];
    const { variance, below, above } = together(
      this.samplingError(contrast, critical),
      this.exposureError(first, second, multiple, critical),
    );
    const [ofA, ofB] = [this.room(first), this.room(second)];
    return {
      variance,
      below: below + ofA.below + multiple * ofB.above,
      above: above + ofA.above + multiple * ofB.below,
    };
  }

  /** The sum of feeds' squared distances from their mean, and the factor on its root for readers who return. */
  scatter(contrast: Contrast, level: number): { squares: number; widening: number } {
    const { log, rewarded } = this.summary;
    const { units, rewardedUnits } = log;
    const { weights, readers } = rewarded;
    const values = this.byFeed(contrast);
    const scale = rewardedUnits / sumOf(weights);
    const mean = (scale * dot(weights, values)) / units;
    const squares = (units - rewardedUnits) * mean ** 2 + scale * squaresAbout(mean, values, weights);
    const byReader = log.feedsByReader?.slice();
    for (let feed = 0; byReader && feed < values.length; feed++)
      addToReader(byReader, readers[feed], [scale * weights[feed] * values[feed]], 0);
    return { squares, widening: readerWidening(byReader, [1], level, squares) };
  }

  /** Clustered by feed, and by reader where they are named. */
  private samplingError(contrast: Contrast, critical: Critical): Reach {
    const { units, rewardedUnits } = this.summary.log;
    const { squares, widening } = this.scatter(contrast, critical.level);
    const variance = (widening ** 2 * squares * units) / (units - 1);
    const spread = this.spread(contrast);
    const cautious = rewardedUnits < FEW_REWARDED ? Math.max(variance, spread.expectedVariance) : variance;
    return { variance, ...skewedMargins(cautious, spread, critical) };
  }

  /** How much less and more a side may earn, for its unserved items and its rows below the end of their feed. */
  private room({ unserved, pastEnd }: Side): Pick<Reach, "below" | "above"> {
    const { lowestReward, highestReward } = this.summary.log;
    const ceilings = unserved.some(Boolean) && this.ceilings();
    const looks = ceilings ? unserved.reduce((sum, slots, rank) => sum + slots * ceilings[rank], 0) : 0;
    const unshown = weighted(pastEnd, this.metric.perLook, this.metric.gains);
    return {
      below: unshown - looks * lowestReward,
      above: looks * highestReward + (lowestReward < 0 ? unshown : 0),
    };
  }
}
