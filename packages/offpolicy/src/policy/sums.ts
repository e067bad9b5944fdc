import type { Grouping } from "../input/feeds";
import { inBlocks } from "../statistics/blocks";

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
  totals: number[];
  /** Over units, the sum of the product of each pair of a unit's totals. */
  products: number[][];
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

/** On local variables, because this loop is the whole cost of every estimator. */
function sumGroups(batch: WeightedRows, first: number, last: number): Sums {
  const { rewards, weights, counts, predictions, targetValues, offsets, rows } = batch;
  let units = 0;
  let allRows = 0,
    allDirect = 0,
    allCorrection = 0,
    allWeight = 0;
  let rowsRows = 0,
    rowsDirect = 0,
    rowsCorrection = 0,
    rowsWeight = 0;
  let directDirect = 0,
    directCorrection = 0,
    directWeight = 0;
  let correctionCorrection = 0,
    correctionWeight = 0,
    weightWeight = 0;
  let weightSquares = 0,
    rewardSum = 0,
    residuals = 0,
    residualSquares = 0;
  let lowestReward = Infinity,
    highestReward = -Infinity,
    largestWeight = 0,
    largestCorrection = 0;
  for (let group = first; group < last; group++) {
    let size = 0,
      direct = 0,
      correction = 0,
      mass = 0;
    const end = offsets ? offsets[group + 1] : group + 1;
    for (let place = offsets ? offsets[group] : group; place < end; place++) {
      const row = rows ? rows[place] : place;
      const count = counts ? counts[row] : 1;
      if (count === 0) continue;
      const reward = rewards[row];
      const weight = weights ? weights[row] : 1;
      const residual = predictions ? reward - predictions[row] : reward;
      size += count;
      if (targetValues) direct += count * targetValues[row];
      correction += count * weight * residual;
      mass += count * weight;
      weightSquares += count * weight * weight;
      rewardSum += count * reward;
      residuals += count * residual;
      residualSquares += count * residual * residual;
      if (reward < lowestReward) lowestReward = reward;
      if (reward > highestReward) highestReward = reward;
      if (weight < largestWeight) continue;
      largestCorrection = (weight === largestWeight ? largestCorrection : 0) + count * weight * residual;
      largestWeight = weight;
    }
    if (size === 0) continue;
    // Without feeds, a cell is `size` identical units, whose products sum to those of its totals over `size`.
    const share = offsets || !counts ? 1 : 1 / size;
    units += offsets ? 1 : size;
    allRows += size;
    allCorrection += correction;
    allWeight += mass;
    rowsRows += share * size * size;
    rowsCorrection += share * size * correction;
    rowsWeight += share * size * mass;
    correctionCorrection += share * correction * correction;
    correctionWeight += share * correction * mass;
    weightWeight += share * mass * mass;
    if (!targetValues) continue;
    allDirect += direct;
    rowsDirect += share * size * direct;
    directDirect += share * direct * direct;
    directCorrection += share * direct * correction;
    directWeight += share * direct * mass;
  }
  return {
    units,
    totals: [allRows, allDirect, allCorrection, allWeight],
    products: [
      [rowsRows, rowsDirect, rowsCorrection, rowsWeight],
      [rowsDirect, directDirect, directCorrection, directWeight],
      [rowsCorrection, directCorrection, correctionCorrection, correctionWeight],
      [rowsWeight, directWeight, correctionWeight, weightWeight],
    ],
    weightSquares,
    rewards: rewardSum,
    residuals,
    residualSquares,
    lowestReward,
    highestReward,
    largestWeight,
    largestCorrection,
  };
}

export function emptySums(): Sums {
  return sumGroups({ rewards: new Float64Array(0) }, 0, 0);
}

export function sumRows(batch: WeightedRows): Sums {
  const { rewards, weights, counts, predictions, targetValues, offsets, rows } = batch;
  // One object shape for all estimators keeps the compiled loop valid from one to the next.
  const uniform = { rewards, weights, counts, predictions, targetValues, offsets, rows };
  let sums = emptySums();
  inBlocks(offsets ? offsets.length - 1 : rewards.length, (first, last) => {
    sums = addSums(sums, sumGroups(uniform, first, last));
  });
  return sums;
}

export function addSums(first: Sums, second: Sums): Sums {
  const largestWeight = Math.max(first.largestWeight, second.largestWeight);
  const atLargest = (sums: Sums): number =>
    sums.largestWeight === largestWeight ? sums.largestCorrection : 0;
  return {
    units: first.units + second.units,
    totals: first.totals.map((total, index) => total + second.totals[index]),
    products: first.products.map((row, index) =>
      row.map((product, other) => product + second.products[index][other]),
    ),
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
    weightSquares: sums.weightSquares * scale * scale,
    largestWeight: sums.largestWeight * scale,
    largestCorrection: sums.largestCorrection * scale,
  };
}
