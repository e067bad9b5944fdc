import { cholesky, solveCholesky } from "../../algebra/cholesky";
import { descendingOrder, dot, sum } from "../../algebra/vectors";
import type { Incumbent } from "../incumbent";
import type { Blend, Bundle } from "./blend";
import type { Prices } from "./cell-values";

/** A bundle whose profit is `engagement − Σ usage × price`, over the prices that it touches. */
interface Column extends Bundle {
  prices: readonly number[];
  usage: readonly number[];
}

const NEWTON_STEPS = 12;
/** μ and λ must travel far on slight gradients, so they are damped this much less than the prices of slots. */
const SHARED_DAMPING = 1e-2;
const BUNDLES_KEPT = 16;
/** Bundles this many temperatures below a viewpoint's best have no weight to speak of. */
const NEGLIGIBLE = 14;

/**
 * Proposes prices from the bundles seen so far, by minimising the bound with each viewpoint's maximum
 * replaced by a soft maximum, `T log Σ exp(profit / T)`. That is smooth and convex, so damped Newton steps
 * suit it, and it favours prices under which second-best bundles lose clearly, which is what prunes a tree.
 * The bound itself is always computed elsewhere, over all bundles: a poor proposal cannot make it wrong.
 */
export class PriceModel {
  work = 0;
  private readonly columns: Column[][];
  /** The slots' prices, then the share's, then λ. */
  private point: Float64Array;
  /** What each price is charged on: one of each slot, a total share of 1, and minus the floor. */
  private readonly supply: Float64Array;
  private readonly slots: number;
  private damping: number;

  constructor(
    private readonly incumbent: Incumbent,
    start: Prices,
    bundles: readonly Bundle[][],
  ) {
    this.slots = start.slots.length;
    this.columns = bundles.map((held) => held.map((bundle) => this.toColumn(bundle)));
    this.point = Float64Array.of(...start.slots, start.share, start.floor);
    this.supply = new Float64Array(this.slots + 2).fill(1);
    this.supply[this.slots + 1] = -incumbent.floor;
    this.damping = 10 / incumbent.scale;
  }

  get prices(): Prices {
    const { point, slots } = this;
    return { slots: point.slice(0, slots), share: point[slots], floor: point[slots + 1] };
  }

  /** Adds the bundle if it beats all that the viewpoint has at the present prices, and returns by how much. */
  addIfBetter(viewpoint: number, bundle: Bundle): number {
    const column = this.toColumn(bundle);
    const lead = profit(column, this.point) - Math.max(...this.profits(viewpoint));
    if (lead <= 1e-13 * this.incumbent.scale) return 0;
    this.columns[viewpoint].push(column);
    return lead;
  }

  /** A viewpoint's most profitable bundles, each with its weight in the soft maximum. */
  blend(viewpoint: number, temperature: number): Blend {
    const profits = this.profits(viewpoint);
    const leaders = Array.from(descendingOrder(profits).subarray(0, BUNDLES_KEPT));
    const weights = leaders.map((index) => Math.exp((profits[index] - profits[leaders[0]]) / temperature));
    const total = sum(weights);
    return leaders.map((index, place) => ({
      bundle: this.columns[viewpoint][index],
      weight: weights[place] / total,
    }));
  }

  /** Moves the prices toward the minimum at this temperature. Returns true when they are near it. */
  improve(temperature: number): boolean {
    const size = this.point.length;
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const gradient = this.supply.slice();
      const hessian = new Float64Array(size * size);
      const value = this.evaluate(this.point, temperature, { gradient, hessian });
      // With too few bundles the model has no minimum. Prices that already seem to win are worth checking.
      if (step > 0 && value < this.incumbent.value) return false;
      for (let index = 0; index < size; index++) {
        hessian[index * (size + 1)] += this.damping * (index < this.slots ? 1 : SHARED_DAMPING);
      }
      const factor = cholesky(hessian, size);
      this.work += size ** 3 / 200;
      if (factor === null) {
        this.damping *= 10;
        continue;
      }
      const direction = solveCholesky(factor, gradient);
      const promised = dot(direction, gradient);
      let length = 1;
      for (; length > 1e-3; length /= 4) {
        const trial = this.point.map((price, index) => price - length * direction[index]);
        if (!(this.evaluate(trial, temperature) <= value - 0.1 * length * promised)) continue;
        this.point = trial;
        break;
      }
      this.damping = Math.max(
        this.damping * (length === 1 ? 0.2 : 0.5 / length),
        1e-6 / this.incumbent.scale,
      );
      if (promised < 0.02 * temperature) return true;
    }
    return false;
  }

  private profits(viewpoint: number): number[] {
    return this.columns[viewpoint].map((column) => profit(column, this.point));
  }

  private toColumn({ slots, share, term, engagement }: Bundle): Column {
    return {
      slots,
      share,
      term,
      engagement,
      prices: [...slots, this.slots, this.slots + 1],
      usage: [...slots.map(() => 1), share, -term],
    };
  }

  private evaluate(point: Float64Array, temperature: number, derivatives?: Derivatives): number {
    let value = dot(point, this.supply);
    for (const columns of this.columns) {
      value += softMaximum(columns, point, temperature, derivatives);
      this.work += columns.length / 2 + (derivatives ? point.length : 0);
    }
    const last = point.length - 1;
    const multiplier = point[last];
    if (this.incumbent.goal === "diversity") {
      // λ stays at 1.
      if (derivatives) derivatives.hessian[last * point.length + last] = Infinity;
      return value;
    }
    // A barrier keeps λ above 0: past it the value is NaN, which no step accepts.
    if (derivatives) {
      derivatives.gradient[last] -= temperature / multiplier;
      derivatives.hessian[last * point.length + last] += temperature / multiplier ** 2;
    }
    return value - temperature * Math.log(multiplier);
  }
}

/** Only the lower triangle of the Hessian is filled. */
interface Derivatives {
  gradient: Float64Array;
  hessian: Float64Array;
}

function profit({ engagement, prices, usage }: Column, point: Float64Array): number {
  let total = engagement;
  for (let index = 0; index < prices.length; index++) total -= usage[index] * point[prices[index]];
  return total;
}

/** Under the soft weights, its gradient is minus the mean usage, and its Hessian their covariance over `T`. */
function softMaximum(
  columns: Column[],
  point: Float64Array,
  temperature: number,
  derivatives?: Derivatives,
): number {
  const weights: number[] = [];
  let highest = -Infinity;
  for (const column of columns) {
    const value = profit(column, point);
    weights.push(value);
    if (value > highest) highest = value;
  }
  let total = 0;
  for (let index = 0; index < weights.length; index++) {
    const exponent = (weights[index] - highest) / temperature;
    weights[index] = exponent > -NEGLIGIBLE ? Math.exp(exponent) : 0;
    total += weights[index];
  }
  if (derivatives) addMoments(columns, weights, total, temperature, derivatives);
  return highest + temperature * Math.log(total);
}

function addMoments(
  columns: Column[],
  weights: number[],
  total: number,
  temperature: number,
  { gradient, hessian }: Derivatives,
): void {
  const size = gradient.length;
  const mean: number[] = new Array(size).fill(0);
  for (let index = 0; index < columns.length; index++) {
    if (weights[index] === 0) continue;
    const { prices, usage } = columns[index];
    for (let row = 0; row < prices.length; row++) {
      const weighted = (weights[index] / total) * usage[row];
      mean[prices[row]] += weighted;
      for (let column = 0; column <= row; column++) {
        hessian[prices[row] * size + prices[column]] += (weighted * usage[column]) / temperature;
      }
    }
  }
  for (let row = 0; row < size; row++) {
    if (mean[row] === 0) continue;
    gradient[row] -= mean[row];
    const scaled = mean[row] / temperature;
    for (let column = 0; column <= row; column++) hessian[row * size + column] -= scaled * mean[column];
  }
}
