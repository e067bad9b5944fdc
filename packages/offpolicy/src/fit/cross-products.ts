import { type Matrix, zeroMatrix } from "../statistics/algebra";
import { inBlocks } from "../statistics/blocks";
import type { Design, RankModel } from "./design";
import type { Point } from "./likelihood";

export interface CrossProducts {
  information: Matrix;
  /** The covariance of the score, taking only items as independent. */
  clustered: Matrix;
}

/**
 * Sums products of the parameters' covariates, centred within each item, which is what profiling out the item
 * amounts to. The cost is a pass over the cells plus a term for each pair of parameters that an item touches.
 * Matrices are flat, and a pair lands on either side of the diagonal.
 */
class ProductSums {
  private readonly information: Float64Array;
  private readonly clustered: Float64Array;
  /** The current item's sums, by parameter, and the parameters that it touches. */
  private readonly expected: Float64Array;
  private readonly residuals: Float64Array;
  private readonly touched: Int32Array;
  private readonly lastItem: Int32Array;

  constructor(
    private readonly design: Design,
    private readonly model: RankModel,
    private readonly point: Point,
    private readonly inflations: Float64Array | undefined,
  ) {
    const { size } = model;
    this.information = new Float64Array(size * size);
    this.clustered = new Float64Array(inflations ? size * size : 0);
    this.expected = new Float64Array(size);
    this.residuals = new Float64Array(size);
    this.touched = new Int32Array(size);
    this.lastItem = new Int32Array(size).fill(-1);
  }

  addItems(first: number, last: number): void {
    const { offsets, ranks, impressions, clicks, itemClicks, itemEffects } = this.design.cells;
    const { lengthSlots } = this.design;
    const { itemFactors, lengthFactors, rankFactors } = this.point;
    const { slots, values, size } = this.model;
    const { information, expected, residuals, touched, lastItem, inflations } = this;
    // Item effects absorb a single length effect.
    const hasLengths = lengthFactors.length > 1 || !itemEffects;
    for (let item = first; item < last; item++) {
      const factor = itemFactors[item];
      if (factor === 0) continue;
      let count = 0;

      for (let cell = offsets[item], end = offsets[item + 1]; cell < end; cell++) {
        const slot = slots[ranks[cell]];
        const value = values[ranks[cell]];
        const length = lengthSlots[cell];
        const mean = factor * impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[length];
        if (lastItem[slot] !== item) touched[count++] = slot;
        lastItem[slot] = item;
        expected[slot] += mean * value;
        information[slot * size + slot] += mean * value * value;
        if (hasLengths) {
          if (lastItem[length] !== item) touched[count++] = length;
          lastItem[length] = item;
          expected[length] += mean;
          information[length * size + length] += mean;
          information[slot * size + length] += mean * value;
        }
        if (inflations === undefined) continue;
        residuals[slot] += (clicks[cell] - mean) * value;
        if (hasLengths) residuals[length] += clicks[cell] - mean;
      }
      this.addPairs(information, expected, count, itemEffects ? -1 / itemClicks[item] : 0);
      if (inflations !== undefined) this.addPairs(this.clustered, residuals, count, inflations[item]);
    }
  }

  finish(): CrossProducts {
    const symmetric = (flat: Float64Array): Matrix => {
      const size = Math.sqrt(flat.length);
      const matrix = zeroMatrix(size);
      matrix.forEach((row, index) => {
        for (let other = 0; other < size; other++)
          row[other] = flat[index * size + other] + flat[other * size + index];
        row[index] /= 2;
      });
      return matrix;
    };
    return { information: symmetric(this.information), clustered: symmetric(this.clustered) };
  }

  /** Adds `scale` times the outer product of an item's sums, and clears them for the next item. */
  private addPairs(matrix: Float64Array, sums: Float64Array, count: number, scale: number): void {
    const { touched } = this;
    for (let one = 0; one < count; one++) {
      const row = touched[one] * this.model.size;
      const scaled = sums[touched[one]] * scale;
      for (let other = one; other < count; other++) {
        const slot = touched[other];
        matrix[row + slot] += scaled * sums[slot];
      }
      sums[touched[one]] = 0;
    }
  }
}

/** `inflations` is the factor on each item's squared score. Without it, only the information is filled. */
export function crossProducts(
  design: Design,
  model: RankModel,
  point: Point,
  inflations?: Float64Array,
): CrossProducts {
  const sums = new ProductSums(design, model, point, inflations);
  inBlocks(point.itemFactors.length, (first, last) => sums.addItems(first, last));
  return sums.finish();
}

/** With one rank parameter and one length, the pass that made the point has the information already. */
export function hasFreeInformation({ lengthClicks, cells }: Design, model: RankModel): boolean {
  return cells.itemEffects && lengthClicks.length === 1 && model.reference === undefined;
}

export function informationAt(design: Design, model: RankModel, point: Point): Matrix {
  if (!hasFreeInformation(design, model)) return crossProducts(design, model, point).information;
  const squares = point.rankExpected.reduce(
    (sum, expected, rank) => sum + expected * model.values[rank] ** 2,
    0,
  );
  return [new Float64Array(2), Float64Array.of(0, squares - point.absorbed)];
}
