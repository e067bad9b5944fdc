import type { QuadraticMeasure } from "../../measures/quadratic";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import type { SlotOrder } from "./slot-order";

const ROOT_BISECTIONS = 30;

/** A node's best known way to pour the open slots' weight over the viewpoints. */
interface Pouring {
  /** The filled slots' shares plus the poured ones. */
  shares: Float64Array;
  poured: Float64Array;
  /** `M × shares` and `M × filled shares`. */
  product: Float64Array;
  filledProduct: Float64Array;
  multiplier: number;
}

/**
 * The bound for `rao` and `gaussian` that treats the open slots as a fluid. A concave measure lies under its
 * tangent, so at any shares `x` and any λ ≥ 0, with `score = gain + λ ∇D(x)`, every completion is worth at
 * most
 *
 *     engagement(x) + λ (D(x) − floor) + Σ poured × (highest score − score).
 *
 * Moving fluid from the lowest score to the highest shrinks the last part. Each node starts from its parent's
 * pouring.
 */
export class FluidBound {
  work = 0;
  private readonly levels: Pouring[];

  constructor(
    private readonly incumbent: Incumbent,
    private readonly order: SlotOrder,
    private readonly measure: QuadraticMeasure,
  ) {
    this.levels = Array.from(order.remaining, () => {
      const shares = new Float64Array(measure.viewpoints).fill(1 / measure.viewpoints);
      const filledProduct = new Float64Array(measure.viewpoints);
      return {
        shares,
        poured: shares.slice(),
        product: shares.slice(),
        filledProduct,
        multiplier: incumbent.scale,
      };
    });
    this.levels[0].product = measure.product(this.levels[0].shares);
  }

  /** Bisects for the lowest value ruled out with every slot open, and returns the shares nearest to it. */
  *settleRoot(): Steps<Float64Array> {
    const { incumbent } = this;
    let low = incumbent.value - 1e-9 * incumbent.scale;
    let high = 2 * incumbent.scale;
    for (let round = 0; round < ROOT_BISECTIONS; round++) {
      const middle = (low + high) / 2;
      this.work = 0;
      if (this.rulesOut(0, middle, 100 * incumbent.problem.viewpoints)) {
        high = middle;
        incumbent.tighten(middle);
      } else low = middle;
      yield this.work;
    }
    return this.levels[0].shares.slice();
  }

  /** Starts the next level's pouring from this one's, with the level's slot given to a viewpoint. */
  assign(level: number, viewpoint: number): void {
    const parent = this.levels[level];
    const child = this.levels[level + 1];
    const { matrix, viewpoints } = this.measure;
    const weight = this.order.weights[level];
    // The slot replaces the fluid that its viewpoint had, and all the other fluid shrinks to make up any
    // difference.
    const replaced = Math.min(weight, parent.poured[viewpoint]);
    let left = 0;
    for (let other = 0; other < viewpoints; other++) {
      child.poured[other] = parent.poured[other] - (other === viewpoint ? replaced : 0);
      left += child.poured[other];
    }
    const kept = left > 0 ? Math.min(1, this.order.remaining[level + 1] / left) : 0;
    for (let other = 0; other < viewpoints; other++) {
      const entry = matrix[viewpoint * viewpoints + other];
      const pouredProduct = parent.product[other] - parent.filledProduct[other] - replaced * entry;
      child.poured[other] *= kept;
      child.shares[other] = parent.shares[other] - parent.poured[other] + child.poured[other];
      child.filledProduct[other] = parent.filledProduct[other] + weight * entry;
      child.product[other] = child.filledProduct[other] + kept * pouredProduct;
    }
    child.shares[viewpoint] += weight;
    child.multiplier = parent.multiplier;
  }

  /** Whether so many steps can show that every feed below this level's node is worth under `cutoff`. */
  rulesOut(level: number, cutoff: number, steps: number): boolean {
    const { incumbent, measure } = this;
    const { gains } = this.order;
    const pouring = this.levels[level];
    const { shares, poured, product } = pouring;
    // Only a λ in this range can still succeed: outside it, some pouring already seen is worth the cutoff.
    let low = 0;
    let high = Infinity;
    for (let step = 0; step < steps; step++) {
      const { multiplier } = pouring;
      let engagement = 0;
      let slack = measure.constant - incumbent.floor;
      let pouredScore = 0;
      let to = 0;
      let from = -1;
      let highest = -Infinity;
      let lowest = Infinity;
      for (let viewpoint = 0; viewpoint < gains.length; viewpoint++) {
        const score = gains[viewpoint] - 2 * multiplier * product[viewpoint];
        engagement += gains[viewpoint] * shares[viewpoint];
        slack -= shares[viewpoint] * product[viewpoint];
        pouredScore += score * poured[viewpoint];
        if (score > highest) {
          highest = score;
          to = viewpoint;
        }
        if (score < lowest && poured[viewpoint] > 0) {
          lowest = score;
          from = viewpoint;
        }
      }
      this.work += 0.5 + gains.length / 6;
      const value = engagement + multiplier * slack;
      const unclaimed = highest * this.order.remaining[level] - pouredScore;
      if (value + unclaimed + incumbent.roundingMargin(multiplier) < cutoff) return true;
      if (value >= cutoff) {
        if (incumbent.goal === "diversity") return false;
        const breakEven = (cutoff - engagement) / slack;
        if (slack >= 0) high = breakEven;
        else low = breakEven;
        if (!(low < high)) return false;
        const middle = (low + high) / 2;
        pouring.multiplier = slack >= 0 ? Math.max(middle, 0.8 * high) : Math.min(middle, 1.25 * low);
        continue;
      }
      if (from < 0 || from === to) return false;
      const amount = Math.min(
        poured[from],
        (highest - lowest) / Math.max(0, 2 * multiplier * measure.bend(from, to)),
      );
      if (!(amount > 0)) return false;
      poured[from] -= amount;
      shares[from] -= amount;
      poured[to] += amount;
      shares[to] += amount;
      measure.shiftProduct(product, from, to, amount);
    }
    return false;
  }
}
