import { descendingOrder, tailSums } from "../../algebra/vectors";
import type { ConcaveTerms } from "../../measures/separable";
import type { Incumbent } from "../incumbent";

/**
 * When every slot weighs the same, diversity depends only on how many slots each viewpoint gets, and the best
 * layout gives the most attention to the most relevant. A feed is then a count per level, viewpoints taken by
 * falling relevance.
 */
export class CountTables {
  readonly slots: number;
  /** The attention of all but the `used` best slots. */
  readonly openAttention: Float64Array;
  /** The relevance of each level's viewpoint. */
  readonly relevance: Float64Array;
  /** By level and count. */
  readonly terms: Float64Array[];

  constructor(
    private readonly incumbent: Incumbent,
    terms: ConcaveTerms,
  ) {
    const { attention, slots } = incumbent.problem;
    this.slots = slots;
    this.openAttention = tailSums(Float64Array.from(descendingOrder(attention), (slot) => attention[slot]));
    this.relevance = Float64Array.from(incumbent.byRelevance, (viewpoint) => incumbent.relevance[viewpoint]);
    this.terms = Array.from(incumbent.byRelevance, (viewpoint) =>
      new Float64Array(slots + 1).map((_, count) => terms.term(viewpoint, count / slots)),
    );
  }

  /** The work of one call to `completions`. */
  get work(): number {
    return (this.terms.length * this.slots ** 2) / 25;
  }

  /** What a level's viewpoint earns from the next `count` slots. */
  engagement(level: number, used: number, count: number): number {
    return this.relevance[level] * (this.openAttention[used] - this.openAttention[used + count]);
  }

  /**
   * For each level and number of slots used, the most `engagement + λ (Σ terms − floor)` that the remaining
   * levels can add, by dynamic programming. Entry `level × (slots + 1) + used`; entry 0 bounds the whole
   * problem.
   */
  completions(multiplier: number): Float64Array {
    const { slots, terms, incumbent } = this;
    const width = slots + 1;
    const best = new Float64Array((terms.length + 1) * width).fill(-Infinity);
    best[best.length - 1] = incumbent.roundingMargin(multiplier) - multiplier * incumbent.floor;
    for (let level = terms.length - 1; level >= 0; level--) {
      const levelTerms = terms[level];
      for (let used = 0; used <= slots; used++) {
        let highest = -Infinity;
        for (let count = 0; used + count <= slots; count++) {
          const rest = best[(level + 1) * width + used + count];
          const value = this.engagement(level, used, count) + multiplier * levelTerms[count] + rest;
          if (value > highest) highest = value;
        }
        best[level * width + used] = highest;
      }
    }
    return best;
  }
}
