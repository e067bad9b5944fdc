import { checkOptionNames, type Refusal, refuse } from "@feedaudit/contract";
import { sum } from "../algebra/vectors";
import { checkNumber, checkNumbers, RANK, wholeNumber } from "../arguments";
import { ATTENTION_OPTIONS, type AttentionOptions, attentionCurve } from "../feeds/attention";
import { isConcave } from "../measures/concavity";
import {
  asFunction,
  createMeasure,
  MEASURE_OPTIONS,
  type MeasureName,
  type MeasureOptions,
  measureName,
} from "../measures/measure";
import {
  type ExposureRefusal,
  noExposure,
  nothingExposed,
  nothingServed,
  rankWithoutExposure,
  singleViewpoint,
} from "./refusals";
import { checkLabelCount } from "./served-feeds";

/** Impressions by viewpoint and rank, an entry per pair in each array. */
export interface PooledDiversityOptions extends MeasureOptions, AttentionOptions {
  viewpoints: ArrayLike<number>;
  ranks: ArrayLike<number>;
  impressions: ArrayLike<number>;
  /** By default, viewpoints run up to the highest one listed. */
  viewpointCount?: number;
  /** The number of feeds counted. It shows whether they all had the same ranks. */
  feeds?: number;
}

/** Upper bounds on the diversity of feeds. The feeds themselves may be far less diverse. */
export interface PooledDiversity {
  status: "ok";
  pooled: true;
  measure: MeasureName;
  viewpoints: number;
  displayed: { status: "ok"; upperBound: number };
  exposed: { status: "ok"; upperBound: number } | ExposureRefusal;
  /** What is bounded: the plain mean over feeds, or only the one weighted by their rows or attention. */
  bounds: "mean" | "weighted-mean";
  message: string;
}

const MESSAGES = {
  mean:
    "Shares pooled over all feeds give only an upper bound on the mean diversity of a feed, which can be far lower. " +
    "Measuring it needs the rows of each feed.",
  "weighted-mean":
    "Shares pooled over all feeds give only an upper bound on a weighted mean of their diversity, in which a feed counts " +
    "by its rows (displayed) or its total attention (exposed). These feeds may differ in length, so the plain mean " +
    "can lie on either side; measuring it needs the rows of each feed.",
};

/**
 * The diversity of all feeds' shares taken together. Pooled shares are the mean of the feeds' shares, each
 * feed weighted by its rows or its total attention, so a concave measure of them is at least the same
 * weighted mean of the measure. That is the plain mean only when all feeds have the same ranks: a feed of 2
 * slots with entropy 1 and one of 98 slots with entropy 0 have a mean of 0.5, and pool to 0.08. The
 * difference of two bounds says nothing of burial.
 */
export function pooledDiversity(
  options: PooledDiversityOptions,
): PooledDiversity | Refusal<"too-little-data" | "not-concave"> {
  checkOptionNames(options, [
    "viewpoints",
    "ranks",
    "impressions",
    "viewpointCount",
    "feeds",
    ...MEASURE_OPTIONS,
    ...ATTENTION_OPTIONS,
  ]);
  const name = measureName(options);
  const viewpoints = checkNumbers("viewpoints", options.viewpoints, wholeNumber(0));
  const ranks = checkNumbers("ranks", options.ranks, RANK, viewpoints.length);
  const impressions = checkNumbers("impressions", options.impressions, wholeNumber(0), viewpoints.length);
  const seen = viewpoints.reduce((labels, viewpoint) => Math.max(labels, viewpoint + 1), 0);
  const labels = checkNumber("viewpointCount", options.viewpointCount ?? seen, wholeNumber(seen));
  checkLabelCount(labels);
  if (options.feeds !== undefined) checkNumber("feeds", options.feeds, wholeNumber(0));
  const curve = attentionCurve(options);
  if (sum(impressions) === 0) return nothingServed();
  if (labels < 2) return singleViewpoint();
  const measure = createMeasure(options, labels);
  if (measure.kind === "quadratic" && options.distances !== undefined && !isConcave(measure)) {
    const message =
      "With these distances the measure is not concave, so pooled shares bound nothing. Measure the rows of each feed.";
    return refuse("not-concave", message);
  }

  const served = Array.from(impressions.keys()).filter((entry) => impressions[entry] > 0);
  function pool(attention: (rank: number) => number): PooledDiversity["exposed"] {
    const weights = new Float64Array(labels);
    for (const entry of served) {
      const weight = attention(ranks[entry]);
      if (Number.isNaN(weight)) return rankWithoutExposure(ranks[entry]);
      weights[viewpoints[entry]] += impressions[entry] * weight;
    }
    const total = sum(weights);
    if (total === 0) return nothingExposed();
    return { status: "ok", upperBound: asFunction(measure, labels)(weights.map((weight) => weight / total)) };
  }

  const byRank = new Map<number, number>();
  for (const entry of served) byRank.set(ranks[entry], (byRank.get(ranks[entry]) ?? 0) + impressions[entry]);
  const bounds = [...byRank.values()].every((total) => total === options.feeds) ? "mean" : "weighted-mean";
  return {
    status: "ok",
    pooled: true,
    measure: name,
    viewpoints: labels,
    displayed: pool(() => 1) as PooledDiversity["displayed"],
    exposed: curve === null ? noExposure() : pool(curve),
    bounds,
    message: MESSAGES[bounds],
  };
}
