import { concaveEnvelope } from "../measures/concavity";
import { FLOOR_TOLERANCE } from "../measures/floor";
import type { ConcaveTerms } from "../measures/separable";
import { TangentTerms } from "../measures/tangent-terms";
import { Scored } from "./leader";
import type { Shortlist } from "./shortlist";

/** Concave terms whose sum is nowhere below the measure, and close to it around an anchor. */
export type TermsAround = (anchor: Float64Array) => ConcaveTerms;

/** Past this many viewpoints, finding a measure's curvature costs more than it prunes. */
const MOST_CURVED = 12;

export function termsAround({ measure, surelyConcave, viewpoints }: Shortlist): TermsAround {
  if (measure.kind === "separable") return () => measure;
  const envelope =
    surelyConcave && viewpoints > MOST_CURVED ? { measure, curvature: 0 } : concaveEnvelope(measure);
  return (anchor) => new TangentTerms(envelope.measure, envelope.curvature, anchor);
}

/** The top of a layout, and the range of shares that each viewpoint can still end with. */
export interface Prefix {
  depth: number;
  value: number;
  counts: Int32Array;
  shares: Float64Array;
  least: Float64Array;
  most: Float64Array;
}

/**
 * A bound on `earning × value + multiplier × (diversity − floor)` over the layouts within the limits on shares.
 * Diversity lies under its tangent at `anchor`, and a tangent is a bonus for each viewpoint, so the best layout is a
 * sort by value plus bonus. The bound holds whatever the anchor, the multiplier and the subsidies are.
 */
export class Relaxation {
  readonly anchor: Float64Array;
  /** A bonus for a viewpoint's least share or, when negative, a charge for its greatest. */
  readonly subsidies: Float64Array;
  multiplier = 0;
  /** The best layout under the tangent, and its bound. */
  readonly sorted: Scored;
  bound = Infinity;
  /** Diversity at the anchor. */
  anchored = 0;
  private terms!: ConcaveTerms;
  private constant = 0;
  private readonly heights: Float64Array;
  private readonly slopes: Float64Array;
  private readonly bonuses: Float64Array;
  private readonly heads: Float64Array;
  /** For each place of `sorted`: its candidate's depth in its queue, and its value plus bonus. */
  private readonly depths: Int32Array;
  private readonly adjusted: Float64Array;

  constructor(
    private readonly list: Shortlist,
    private readonly around: TermsAround,
    /** 1 for a bound on value, and 0 for one on diversity alone. */
    readonly earning: 0 | 1,
  ) {
    const byViewpoint = (): Float64Array => new Float64Array(list.viewpoints);
    this.anchor = byViewpoint().fill(1 / list.viewpoints);
    this.subsidies = byViewpoint();
    this.heights = byViewpoint();
    this.slopes = byViewpoint();
    this.bonuses = byViewpoint();
    this.heads = byViewpoint();
    this.sorted = new Scored(list);
    this.depths = new Int32Array(list.places);
    this.adjusted = new Float64Array(list.places);
  }

  /** Brings `sorted` and `bound` up to date with the anchor, the multiplier and the subsidies. */
  solve(): this {
    const { list, anchor, subsidies, multiplier, heights, slopes, bonuses, heads, earning } = this;
    const { places, viewpoints, weights, values, stride } = list;
    const { layout, counts } = this.sorted;
    this.terms = this.around(anchor);
    this.anchored = 0;
    this.constant = multiplier * (FLOOR_TOLERANCE - list.floor);
    for (let each = 0; each < viewpoints; each++) {
      heights[each] = this.terms.term(each, anchor[each]);
      slopes[each] = this.terms.slope(each, anchor[each]);
      bonuses[each] = multiplier * slopes[each] + subsidies[each];
      const limit =
        subsidies[each] > 0 ? list.minShares[each] - FLOOR_TOLERANCE : list.maxShares[each] + FLOOR_TOLERANCE;
      this.anchored += heights[each];
      this.constant += multiplier * (heights[each] - slopes[each] * anchor[each]) - subsidies[each] * limit;
      counts[each] = 0;
      heads[each] = values[each * stride] < 0 ? -Infinity : earning * values[each * stride] + bonuses[each];
    }
    this.bound = this.constant;
    for (let place = 0; place < places; place++) {
      let best = 0;
      for (let each = 1; each < viewpoints; each++) if (heads[each] > heads[best]) best = each;
      layout[place] = best;
      this.depths[place] = counts[best]++;
      this.adjusted[place] = heads[best];
      this.bound += weights[place] * heads[best];
      const next = values[best * stride + counts[best]];
      heads[best] = next < 0 ? -Infinity : earning * next + bonuses[best];
    }
    this.sorted.score();
    return this;
  }

  /** The bound over the layouts that begin so. It may stop short of its full strength once under `enough`. */
  boundAfter({ depth, value, counts, shares, least, most }: Prefix, enough: number): number {
    const { anchor, bonuses, depths, adjusted, heights, slopes, terms, multiplier } = this;
    const { places, viewpoints, weights } = this.list;
    const { layout } = this.sorted;
    let bound = this.constant + this.earning * value;
    for (let each = 0; each < viewpoints; each++) bound += bonuses[each] * shares[each];
    for (let place = depth, next = 0; place < places; next++)
      if (depths[next] >= counts[layout[next]]) bound += weights[place++] * adjusted[next];
    // A viewpoint that can no longer end at the anchor falls under the tangent by at least this much.
    for (let each = 0; each < viewpoints && bound >= enough; each++) {
      const nearest = Math.min(Math.max(anchor[each], least[each]), most[each]);
      if (nearest === anchor[each]) continue;
      const tangent = heights[each] + slopes[each] * (nearest - anchor[each]);
      bound -= multiplier * (tangent - terms.term(each, nearest));
    }
    return bound;
  }
}
