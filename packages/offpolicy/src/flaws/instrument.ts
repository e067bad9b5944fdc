import type { Estimate } from "@feedaudit/contract";
import { normalCritical } from "../statistics/distributions";

/**
 * An instrument is a number for each row that averages 0 within item, and owes nothing to the item's appeal there.
 * Its sum over clicks, each divided by its exposure, is then 0 at the true curve. An entry per (cluster of items, rank),
 * in order of cluster.
 */
export interface InstrumentSums {
  clusters: ArrayLike<number>;
  ranks: ArrayLike<number>;
  /** Σ click × instrument, and Σ click × instrument². */
  sums: ArrayLike<number>;
  squares: ArrayLike<number>;
  /** Σ instrument over all rows, which only a model with undeserved clicks needs. */
  rows?: ArrayLike<number>;
}

/** How a model turns a click at each rank into appeal: `click × weight − offset`. Both are indexed by rank. */
export interface Debiasing {
  weights: Float64Array;
  offsets?: Float64Array;
}

/** How far the instrument's sum is from 0, in the larger of its errors by click and by cluster. */
export function instrumentZ(instrument: InstrumentSums, { weights, offsets }: Debiasing): number {
  const { clusters, ranks, sums, squares, rows } = instrument;
  let byClick = 0;
  let count = 0;
  let total = 0;
  let partSquares = 0;
  for (let at = 0, part = 0; at < ranks.length; at++) {
    // Suppression can remove a whole rank from the cells, and so from the curve.
    const weight = weights[Math.min(ranks[at], weights.length - 1)];
    part += sums[at] * weight - (rows && offsets ? rows[at] * offsets[ranks[at]] : 0);
    byClick += squares[at] * weight * weight;
    if (at + 1 < ranks.length && clusters[at + 1] === clusters[at]) continue;
    count++;
    total += part;
    partSquares += part * part;
    part = 0;
  }
  const spread = count * partSquares - total * total;
  return total / Math.sqrt(Math.max(byClick, spread / Math.max(1, count - 1)));
}

/** The search goes this far from its start, in steps of this size. */
const REACH = 2;
const STEP = 0.1;
const HALVINGS = 30;

/** The nearest point from `start`, in one of `directions`, at which `holds` stops being true. */
function findEdge(
  holds: (severity: number) => boolean,
  start: number,
  directions: number[],
): number | undefined {
  for (let steps = 1; steps * STEP <= REACH; steps++) {
    const direction = directions.find((each) => !holds(start + each * steps * STEP));
    if (direction === undefined) continue;
    let [inside, outside] = [start + direction * (steps - 1) * STEP, start + direction * steps * STEP];
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (inside + outside) / 2;
      if (holds(middle)) inside = middle;
      else outside = middle;
    }
    return (inside + outside) / 2;
  }
  return undefined;
}

/**
 * The severity nearest `start` at which `zAt` is 0, with those that it does not reject as the interval. That is
 * Anderson and Rubin's, which stays honest when the instrument is weak. Undefined when it is too weak to set both limits.
 */
export function solveInstrument(
  zAt: (severity: number) => number,
  start: number,
  level: number,
): Estimate | undefined {
  const sign = Math.sign(zAt(start));
  const estimate = findEdge((severity) => !(zAt(severity) * sign <= 0), start, [-1, 1]);
  if (estimate === undefined) return undefined;
  const critical = normalCritical(level);
  const isPlausible = (severity: number): boolean => !(Math.abs(zAt(severity)) > critical);
  const [low, high] = [-1, 1].map((direction) => findEdge(isPlausible, estimate, [direction]));
  if (low === undefined || high === undefined) return undefined;
  return { estimate, standardError: (high - low) / (2 * critical), interval: { low, high, level } };
}
