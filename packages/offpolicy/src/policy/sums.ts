import type { Grouping } from "../input/feeds";
import { zeroMatrix } from "../statistics/algebra";
import { inBlocks } from "../statistics/blocks";
import {
  addToReader,
  emptyReaderSums,
  mergeReaderSums,
  type ReaderSums,
  scaleReaderSums,
} from "../statistics/reader-sums";

/**
 * Checked rows. Every estimator is `mean(targetValues) + Σ weights × (rewards − predictions) / divisor`,
 * where the divisor is the number of rows or the sum of the weights. An absent column counts as zeros.
 */
export interface WeightedRows extends Grouping {
  rewards: Float64Array;
  /** All 1 when absent. */
  weights?: Float64Array;
  /** All 1 when absent. */
  counts?: Float64Array;
  predictions?: Float64Array;
  targetValues?: Float64Array;
  support?: Support;
  readers?: Uint32Array;
}

/** What rows show of the choices that the logging policy leaves open. */
export interface Support {
  /** The rows that only the target can choose. */
  unsupported: number;
  /** Whether some row had a logging propensity under 1. */
  explores: boolean;
  /** Whether the target might choose otherwise on some row. */
  departs: boolean;
}

/** The four totals that estimates are made of, in the order of `Sums.totals` and `Sums.products`. */
export const ROWS = 0;
export const DIRECT = 1;
export const CORRECTION = 2;
export const WEIGHT = 3;

/** All that an estimator needs of any number of rows. */
export interface Sums {
  /** Independent units: feeds, or rows where there are no feeds. */
  units: number;
  support: Support;
  totals: Float64Array;
  /** Over units, the sum of the product of each pair of a unit's totals. Only the upper half is filled. */
  products: Float64Array[];
  /** The same totals, where rows name their readers. */
  byReader: ReaderSums | undefined;
  weightSquares: number;
  rewards: number;
  residuals: number;
  residualSquares: number;
  lowestReward: number;
  highestReward: number;
  largestWeight: number;
  /** The part of the correction that comes from the rows with the largest weight. */
  largestCorrection: number;
}

export function emptySums(): Sums {
  // −0 is stored as a double, so these fields never change layout, which would discard the compiled loop.
  return {
    units: -0,
    support: { unsupported: 0, explores: false, departs: false },
    totals: new Float64Array(4),
    products: zeroMatrix(4),
    byReader: undefined,
    weightSquares: -0,
    rewards: -0,
    residuals: -0,
    residualSquares: -0,
    lowestReward: Infinity,
    highestReward: -Infinity,
    largestWeight: -0,
    largestCorrection: -0,
  };
}

/** The whole cost of every estimator. */
function addGroups(batch: WeightedRows, sums: Sums, first: number, last: number): void {
  const { rewards, weights, counts, predictions, targetValues, offsets, rows, readers } = batch;
  const { totals, products, byReader } = sums;
  const withRows = products[ROWS];
  const withDirect = products[DIRECT];
  const withCorrection = products[CORRECTION];
  const withWeight = products[WEIGHT];
  for (let group = first; group < last; group++) {
    let size = 0;
    let direct = 0;
    let correction = 0;
    let mass = 0;
    let reader = 0;
    const end = offsets ? offsets[group + 1] : group + 1;
    for (let place = offsets ? offsets[group] : group; place < end; place++) {
      const row = rows ? rows[place] : place;
      const count = counts ? counts[row] : 1;
      if (count === 0) continue;
      const reward = rewards[row];
      const weight = weights ? weights[row] : 1;
      const residual = predictions ? reward - predictions[row] : reward;
      size += count;
      if (readers) reader = readers[row];
      if (targetValues) direct += count * targetValues[row];
      correction += count * weight * residual;
      mass += count * weight;
      sums.weightSquares += count * weight * weight;
      sums.rewards += count * reward;
      sums.residuals += count * residual;
      sums.residualSquares += count * residual * residual;
      if (reward < sums.lowestReward) sums.lowestReward = reward;
      if (reward > sums.highestReward) sums.highestReward = reward;
      if (weight < sums.largestWeight) continue;
      if (weight > sums.largestWeight) sums.largestCorrection = 0;
      sums.largestCorrection += count * weight * residual;
      sums.largestWeight = weight;
    }
    if (size === 0) continue;
    // Without feeds, a cell is `size` identical units, whose products sum to those of its totals over `size`.
    const share = offsets || !counts ? 1 : 1 / size;
    sums.units += offsets ? 1 : size;
    if (byReader) addToReader(byReader, reader, [size, direct, correction, mass], offsets ? 1 : size);
    totals[ROWS] += size;
    totals[CORRECTION] += correction;
    totals[WEIGHT] += mass;
    withRows[ROWS] += share * size * size;
    withRows[CORRECTION] += share * size * correction;
    withRows[WEIGHT] += share * size * mass;
    withCorrection[CORRECTION] += share * correction * correction;
    withCorrection[WEIGHT] += share * correction * mass;
    withWeight[WEIGHT] += share * mass * mass;
    if (!targetValues) continue;
    totals[DIRECT] += direct;
    withRows[DIRECT] += share * size * direct;
    withDirect[DIRECT] += share * direct * direct;
    withDirect[CORRECTION] += share * direct * correction;
    withDirect[WEIGHT] += share * direct * mass;
  }
}

export function sumRows(batch: WeightedRows): Sums {
  const { rewards, weights, counts, predictions, targetValues, offsets, rows, readers } = batch;
  // One object shape for all estimators keeps the compiled loop valid from one to the next.
  const uniform = { rewards, weights, counts, predictions, targetValues, offsets, rows, readers };
  const sums = emptySums();
  if (readers) sums.byReader = emptyReaderSums(sums.totals.length);
  inBlocks(offsets ? offsets.length - 1 : rewards.length, (first, last) =>
    addGroups(uniform, sums, first, last),
  );
  sums.support = batch.support ?? sums.support;
  return sums;
}

export function addSums(first: Sums, second: Sums): Sums {
  const largestWeight = Math.max(first.largestWeight, second.largestWeight);
  const atLargest = (sums: Sums): number =>
    sums.largestWeight === largestWeight ? sums.largestCorrection : 0;
  return {
    units: first.units + second.units,
    support: {
      unsupported: first.support.unsupported + second.support.unsupported,
      explores: first.support.explores || second.support.explores,
      departs: first.support.departs || second.support.departs,
    },
    totals: first.totals.map((total, index) => total + second.totals[index]),
    products: first.products.map((row, index) =>
      row.map((product, other) => product + second.products[index][other]),
    ),
    byReader: mergeReaderSums(first.byReader, second.byReader),
    weightSquares: first.weightSquares + second.weightSquares,
    rewards: first.rewards + second.rewards,
    residuals: first.residuals + second.residuals,
    residualSquares: first.residualSquares + second.residualSquares,
    lowestReward: Math.min(first.lowestReward, second.lowestReward),
    highestReward: Math.max(first.highestReward, second.highestReward),
    largestWeight,
    largestCorrection: atLargest(first) + atLargest(second),
  };
}

/** The sums that the same rows would give with every weight multiplied by `scale`. */
export function scaleWeights(sums: Sums, scale: number): Sums {
  const factors = sums.totals.map((_, index) => (index === CORRECTION || index === WEIGHT ? scale : 1));
  return {
    ...sums,
    totals: sums.totals.map((total, index) => total * factors[index]),
    products: sums.products.map((row, index) =>
      row.map((product, other) => product * factors[index] * factors[other]),
    ),
    byReader: sums.byReader && scaleReaderSums(sums.byReader, [...factors]),
    weightSquares: sums.weightSquares * scale * scale,
    largestWeight: sums.largestWeight * scale,
    largestCorrection: sums.largestCorrection * scale,
  };
}
