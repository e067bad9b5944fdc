import { type Matrix, zeroMatrix } from "../statistics/cholesky";
import type { Design, RankModel } from "./design";
import type { Point } from "./likelihood";

/** The variance of the observed clicks about `expected`, summed over a cell's impressions. */
export function squaredResiduals(clicks: number, impressions: number, expected: number): number {
  return impressions > 0 ? clicks + expected * ((expected - 2 * clicks) / impressions) : 0;
}

/** Sums over one item's cells, held only for the parameters that the item touches. */
class ItemSums {
  size = 0;
  readonly slots: Int32Array;
  readonly expected: Float64Array;
  readonly residuals: Float64Array;
  readonly noise: Float64Array;
  private readonly places: Int32Array;

  constructor(parameters: number) {
    this.slots = new Int32Array(parameters);
    this.places = new Int32Array(parameters);
    this.expected = new Float64Array(parameters);
    this.residuals = new Float64Array(parameters);
    this.noise = new Float64Array(parameters);
  }

  add(slot: number, expected: number, residual: number, noise: number): void {
    const place = this.places[slot];
    if (place < this.size && this.slots[place] === slot) {
      this.expected[place] += expected;
      this.residuals[place] += residual;
      this.noise[place] += noise;
      return;
    }
    const next = this.size++;
    this.places[slot] = next;
    this.slots[next] = slot;
    this.expected[next] = expected;
    this.residuals[next] = residual;
    this.noise[next] = noise;
  }
}

/** The information matrix, and two estimates of the covariance of the score. */
export interface CrossProducts {
  information: Matrix;
  /** Takes impressions as independent. */
  binomial: Matrix;
  /** Takes only items as independent. */
  clustered: Matrix;
}

/** Each pair was added on whichever side of the diagonal came first. */
function symmetrise(matrix: Matrix): void {
  matrix.forEach((row, index) => {
    for (let column = 0; column < index; column++) {
      row[column] += matrix[column][index];
      matrix[column][index] = row[column];
    }
  });
}

/** Centres the information within an item, which is what profiling out its effect amounts to. */
function centreInformation({ size, slots, expected }: ItemSums, perClick: number, information: Matrix): void {
  for (let first = 0; first < size; first++) {
    const row = information[slots[first]];
    const mean = expected[first] * perClick;
    for (let second = 0; second <= first; second++) row[slots[second]] -= mean * expected[second];
  }
}

function addItemScore(
  sums: ItemSums,
  perClick: number,
  totalNoise: number,
  inflation: number,
  into: CrossProducts,
): void {
  const { size, slots, expected, residuals, noise } = sums;
  for (let first = 0; first < size; first++) {
    const binomial = into.binomial[slots[first]];
    const clustered = into.clustered[slots[first]];
    const mean = expected[first] * perClick;
    const excess = (noise[first] - totalNoise * mean) * perClick;
    const score = residuals[first] * inflation;
    for (let second = 0; second <= first; second++) {
      binomial[slots[second]] -= mean * noise[second] + excess * expected[second];
      clustered[slots[second]] += score * residuals[second];
    }
  }
}

/**
 * One pass over the cells, plus a term for each pair of parameters that an item touches.
 * The two covariances are filled only when given `inflations`, the factor on each item's squared score.
 */
export function crossProducts(
  design: Design,
  model: RankModel,
  point: Point,
  inflations?: Float64Array,
): CrossProducts {
  const { offsets, ranks, impressions, clicks, itemClicks, itemEffects } = design.cells;
  const { lengthSlots } = design;
  const { itemFactors, lengthFactors, rankFactors } = point;
  const { slots, values, size } = model;
  const extra = inflations ? size : 0;
  const products = {
    information: zeroMatrix(size),
    binomial: zeroMatrix(extra),
    clustered: zeroMatrix(extra),
  };
  const { information, binomial } = products;
  // Item effects absorb a single length effect.
  const hasLengths = lengthFactors.length > 1 || !itemEffects;
  const sums = new ItemSums(size);
  for (let item = 0; item < itemClicks.length; item++) {
    if (itemFactors[item] === 0) continue;
    sums.size = 0;
    let totalNoise = 0;
    for (let cell = offsets[item]; cell < offsets[item + 1]; cell++) {
      const rank = ranks[cell];
      const slot = slots[rank];
      const value = values[rank];
      const length = lengthSlots[cell];
      const expected = itemFactors[item] * impressions[cell] * rankFactors[rank] * lengthFactors[length];
      const residual = clicks[cell] - expected;
      const noise = inflations ? squaredResiduals(clicks[cell], impressions[cell], expected) : 0;
      totalNoise += noise;
      sums.add(slot, expected * value, residual * value, noise * value);
      information[slot][slot] += expected * value * value;
      if (inflations) binomial[slot][slot] += noise * value * value;
      if (!hasLengths) continue;
      sums.add(length, expected, residual, noise);
      information[length][length] += expected;
      information[slot][length] += expected * value;
      if (!inflations) continue;
      binomial[length][length] += noise;
      binomial[slot][length] += noise * value;
    }
    const perClick = itemEffects ? 1 / itemClicks[item] : 0;
    if (itemEffects) centreInformation(sums, perClick, information);
    if (inflations) addItemScore(sums, perClick, totalNoise, inflations[item], products);
  }
  Object.values(products).forEach(symmetrise);
  return products;
}
