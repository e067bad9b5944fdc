import type { Estimate } from "@feedaudit/contract";
import { levelOfEach, type Verdict, verdictOnGain } from "../statistics/comparisons";
import { studentCritical } from "../statistics/distributions";
import { readerWidening } from "../statistics/reader-sums";
import {
  deltaVariance,
  effectiveSampleSize,
  weightsAreOff,
  weightsStray,
  wilsonInterval,
} from "./estimate-from-sums";
import { PAIR, type PairedSums, type Side } from "./paired-sums";
import type { Pairing } from "./pairing";
import { CORRECTION, DIRECT, ROWS, type Sums, WEIGHT } from "./sums";

/** A fault in a policy's weights that no interval can make up for, so that its verdicts are `inconclusive`. */
export type WeightDoubt = "weights-far-from-one" | "few-effective-rows";

const FAR_FROM_ONE = 0.1;
const FEW_ROWS = 30;

export function weightDoubts(sums: Sums): WeightDoubt[] {
  const doubts: WeightDoubt[] = [];
  const isFew = effectiveSampleSize(sums) < FEW_ROWS;
  // So few rows give the mean weight no standard error to be judged by.
  if (Math.abs(missingWeight(sums)) > FAR_FROM_ONE && (isFew || weightsAreOff(sums)))
    doubts.push("weights-far-from-one");
  if (isFew) doubts.push("few-effective-rows");
  return doubts;
}

function missingWeight({ totals }: Sums): number {
  return 1 - totals[WEIGHT] / totals[ROWS];
}

function estimateOf({ totals }: Sums): number {
  return totals[DIRECT] / totals[ROWS] + totals[CORRECTION] / totals[WEIGHT];
}

interface Reach {
  below: number;
  above: number;
}

/**
 * How far a value may be out when its weights miss 1 by more than chance. Missing weight stands for choices that the
 * log never holds, which may earn anything. Excess weight means wrong propensities, and an error in proportion.
 */
function unaccounted(sums: Sums): Reach {
  if (!weightsStray(sums)) return { below: 0, above: 0 };
  const [missing, value] = [missingWeight(sums), estimateOf(sums)];
  if (missing < 0) return { below: -missing * Math.abs(value), above: -missing * Math.abs(value) };
  return {
    below: missing * Math.max(0, value - Math.min(0, sums.lowestReward)),
    above: missing * Math.max(0, sums.highestReward - value),
  };
}

function reachOfSide(sums: Sums, { mass, meanReward, effectiveSampleSize }: Side, level: number): Reach {
  const { low, high } = wilsonInterval(sums, meanReward, level, effectiveSampleSize);
  return { below: mass * Math.max(0, meanReward - low), above: mass * Math.max(0, high - meanReward) };
}

export function pairedError({ units, totals, products, byReader }: PairedSums, level: number): number {
  const gradient = [
    -totals[PAIR.direct] / totals[PAIR.rows] ** 2,
    1 / totals[PAIR.rows],
    1 / totals[PAIR.weightA],
    -totals[PAIR.correctionA] / totals[PAIR.weightA] ** 2,
    -1 / totals[PAIR.weightB],
    totals[PAIR.correctionB] / totals[PAIR.weightB] ** 2,
  ];
  return readerWidening(byReader, gradient, level) * Math.sqrt(deltaVariance({ units, products }, gradient));
}

/** A confidence level, and how many differences must hold together at it. */
export interface Family {
  level: number;
  comparisons: number;
}

/**
 * One self-normalised value minus another on the same rows. That is the share of choices that moves, times the gap
 * in reward between the rows that gain and those that lose. So the interval is the union of the paired Student interval
 * and Newcombe's for that gap, which allows for heavy rows that earned nothing. Both shrink with the change.
 */
function pairedDifference(
  pair: PairedSums,
  [a, b]: [Sums, Sums],
  { level, comparisons }: Family,
): { difference: Estimate; verdict: Verdict } {
  const each = levelOfEach(level, comparisons);
  const gap = estimateOf(a) - estimateOf(b);
  // Equal policies must not be told apart by rounding.
  const estimate = Math.abs(gap) > 1e-12 * Math.max(a.highestReward, -a.lowestReward) ? gap : 0;
  const standardError = pairedError(pair, each);
  const student = studentCritical(pair.units - 1, each) * standardError;
  const [gained, lost] = pair.sides().map((side) => reachOfSide(a, side, each));
  const [ofA, ofB] = [unaccounted(a), unaccounted(b)];
  const interval = {
    low: estimate - Math.max(student, Math.hypot(gained.below, lost.above)) - ofA.below - ofB.above,
    high: estimate + Math.max(student, Math.hypot(gained.above, lost.below)) + ofA.above + ofB.below,
    level,
  };
  const isInDoubt = [a, b].some((sums) => weightDoubts(sums).length > 0);
  return {
    difference: { estimate, standardError, interval },
    verdict: isInDoubt ? "inconclusive" : verdictOnGain(interval),
  };
}

/** The estimator whose values a difference is between. */
export type DifferenceEstimator = "snips" | "selfNormalisedDoublyRobust";

/**
 * The difference by SNIPS, or by a reward model if that is narrower. It often is not for a small change from the logged
 * policy: the mean reward keeps the noise of which items were drawn, and SNIPS cancels it where the model does not.
 */
export function narrowestDifference(
  pairing: Pairing,
  { plain, modelled }: { plain: [Sums, Sums]; modelled?: [Sums, Sums] },
  family: Family,
): { difference: Estimate; verdict: Verdict; estimator: DifferenceEstimator } {
  const width = ({ difference: { interval } }: { difference: Estimate }): number =>
    interval.high - interval.low;
  const bySnips = pairedDifference(pairing.sums(false), plain, family);
  const byModel = modelled && pairedDifference(pairing.sums(true), modelled, family);
  return byModel && width(byModel) < width(bySnips)
    ? { ...byModel, estimator: "selfNormalisedDoublyRobust" }
    : { ...bySnips, estimator: "snips" };
}
