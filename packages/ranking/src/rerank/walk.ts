import { sum } from "../algebra/vectors";
import { FLOOR_TOLERANCE } from "../measures/floor";
import { type Leader, Scored, TIE } from "./leader";
import type { Prefix, Relaxation } from "./relaxation";
import type { Shortlist } from "./shortlist";

/** Tries every layout that the bounds cannot rule out, a place at a time. */
export class Walk implements Prefix {
  depth = 0;
  value = 0;
  readonly counts: Int32Array;
  readonly shares: Float64Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
  private readonly list: Shortlist;
  private readonly trial: Scored;
  private readonly supply: Int32Array;
  private readonly spare: number;
  private nodesLeft = 0;

  constructor(
    private readonly leader: Leader,
    private readonly ofValue: Relaxation,
    private readonly ofDiversity: Relaxation | undefined,
  ) {
    const { list } = leader;
    this.list = list;
    this.trial = new Scored(list);
    this.counts = new Int32Array(list.viewpoints);
    this.shares = new Float64Array(list.viewpoints);
    this.least = this.shares.slice();
    this.most = this.shares.slice();
    this.supply = this.counts.map((_, viewpoint) => list.queues[viewpoint].length);
    this.spare = sum(this.supply) - list.places;
  }

  /** Whether it finished within so many nodes, which proves that the leader is the best. */
  run(nodes: number): boolean {
    this.nodesLeft = nodes;
    if (this.isOpen()) this.branch(this.list.places, () => this.leader.offer(this.trial.score()));
    return this.nodesLeft >= 0;
  }

  /** A bound on the relaxation's aim, over the layouts that could beat the leader. Fixing the top places tightens it. */
  boundOn(relaxation: Relaxation, depth: number): number {
    let highest = -Infinity;
    this.nodesLeft = Infinity;
    this.branch(Math.min(depth, this.list.places), () => {
      highest = Math.max(highest, relaxation.boundAfter(this, highest));
    });
    return highest;
  }

  private branch(lastDepth: number, visit: () => void): void {
    const { depth, value, counts, shares, supply, list } = this;
    const { viewpoints, weights, values, stride } = list;
    const { layout } = this.trial;
    // Equal places are filled in one order only.
    const lowest = depth > 0 && weights[depth] === weights[depth - 1] ? layout[depth - 1] : 0;
    const first = this.leader.layout[depth];
    for (let turn = 0; turn < viewpoints && this.nodesLeft >= 0; turn++) {
      const viewpoint = turn === 0 ? first : turn <= first ? turn - 1 : turn;
      if (viewpoint < lowest || counts[viewpoint] === supply[viewpoint]) continue;
      const share = shares[viewpoint];
      this.nodesLeft--;
      layout[depth] = viewpoint;
      this.depth = depth + 1;
      this.value = value + weights[depth] * values[viewpoint * stride + counts[viewpoint]++];
      shares[viewpoint] += weights[depth];
      if (this.isOpen()) {
        if (this.depth === lastDepth) visit();
        else this.branch(lastDepth, visit);
      }
      counts[viewpoint]--;
      shares[viewpoint] = share;
    }
    this.depth = depth;
    this.value = value;
  }

  /** Whether some layout that begins so could beat the leader. */
  private isOpen(): boolean {
    const { leader, list, ofValue, ofDiversity } = this;
    const excess = this.leastExcess();
    if (excess > leader.excess + FLOOR_TOLERANCE) return false;
    if (leader.excess > 0) return true;
    const { complies } = leader;
    // The margins cover the rounding of terms as large as the multiplier.
    const enough = leader.value + TIE * (1 - ofValue.multiplier);
    if (complies && ofValue.boundAfter(this, enough) < enough) return false;
    const slack = (complies ? 0 : leader.diversity - list.floor) - TIE;
    return ofDiversity === undefined || ofDiversity.boundAfter(this, slack) >= slack;
  }

  /** The least excess of any layout that begins so. It also fills in `least` and `most`. */
  leastExcess(): number {
    const { depth, counts, shares, supply, least, most, spare } = this;
    const { places, viewpoints, remaining, minShares, maxShares, hasLimits } = this.list;
    for (let each = 0; each < viewpoints; each++) {
      const left = supply[each] - counts[each];
      least[each] = shares[each] + remaining[places - Math.max(0, left - spare)];
      most[each] = shares[each] + (remaining[depth] - remaining[Math.min(places, depth + left)]);
    }
    if (!hasLimits) return 0;
    let [excess, needed, allowed] = [0, 0, 0];
    for (let each = 0; each < viewpoints; each++) {
      excess += Math.max(0, minShares[each] - most[each]) + Math.max(0, least[each] - maxShares[each]);
      needed += Math.max(least[each], minShares[each]);
      allowed += Math.min(most[each], maxShares[each]);
    }
    return Math.max(excess, needed - 1, 1 - allowed);
  }
}
