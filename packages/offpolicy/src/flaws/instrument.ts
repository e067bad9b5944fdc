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
const TOLERANCE = 1e-13;
const MAX_CUTS = 60;

/** A severity, and its margin there: above 0 inside some region. One that cannot be worked out counts as inside. */
type Probe = { at: number; margin: number };

/** Where the margin crosses 0, by the Illinois method, which takes a quarter of the steps of bisection. */
function findCrossing(marginAt: (severity: number) => number, inside: Probe, outside: Probe): number {
  if (inside.margin <= 0) return inside.at;
  let at = outside.at;
  for (let cut = 0, moved: Probe | undefined; cut < MAX_CUTS && outside.margin !== 0; cut++) {
    const share = inside.margin / (inside.margin - outside.margin);
    const before = at;
    at = inside.at + (share > 0 && share <= 1 ? share : 0.5) * (outside.at - inside.at);
    if (Math.abs(at - before) < TOLERANCE) break;
    const margin = marginAt(at);
    const [near, far] = margin <= 0 ? [outside, inside] : [inside, outside];
    if (moved === near) far.margin /= 2;
    moved = Object.assign(near, { at, margin });
  }
  return at;
}

/** The nearest point from `start`, in one of `directions`, at which the margin falls to 0. */
function findEdge(
  marginAt: (severity: number) => number,
  start: number,
  directions: number[],
): number | undefined {
  const probe = (at: number): Probe => ({ at, margin: marginAt(at) });
  for (let steps = 1; steps * STEP <= REACH; steps++) {
    for (const direction of directions) {
      const outside = probe(start + direction * steps * STEP);
      if (outside.margin <= 0)
        return findCrossing(marginAt, probe(start + direction * (steps - 1) * STEP), outside);
    }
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
  const estimate = findEdge((severity) => zAt(severity) * sign, start, [-1, 1]);
  if (estimate === undefined) return undefined;
  const critical = normalCritical(level);
  const slack = (severity: number): number => critical - Math.abs(zAt(severity));
  const [low, high] = [-1, 1].map((direction) => findEdge(slack, estimate, [direction]));
  if (low === undefined || high === undefined) return undefined;
  return { estimate, standardError: (high - low) / (2 * critical), interval: { low, high, level } };
}
