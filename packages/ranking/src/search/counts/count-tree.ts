import { descendingOrder } from "../../algebra/vectors";
import type { Incumbent } from "../incumbent";
import { addChoice, precedes, type Quest, type Tree } from "../tree";
import type { CommittedBend } from "./committed-bend";
import type { CountTables } from "./count-tables";
import { firstArrangement, type Stock } from "./first-arrangement";

/** The tree for a rank-blind floor, or flat attention: each level gives a count of slots to one viewpoint. */
export class CountTree implements Tree {
  readonly levels: number;
  work = 0;
  private readonly counts: Int32Array;
  /** By level, before its choice: slots used, engagement, and a bound on what the choices add to diversity. */
  private readonly used: Int32Array;
  private readonly engagement: Float64Array;
  private readonly diversity: Float64Array;
  private readonly bounds: Float64Array;
  private readonly cappedByPrevious: boolean[];
  private readonly byAttention: Int32Array;

  constructor(
    private readonly incumbent: Incumbent,
    private readonly tables: CountTables,
    private readonly multipliers: number[],
    private readonly completions: Float64Array[],
    private readonly bend: CommittedBend | undefined,
  ) {
    const { byRelevance, problem } = incumbent;
    this.levels = problem.viewpoints;
    this.counts = new Int32Array(this.levels);
    this.used = new Int32Array(this.levels + 1);
    this.engagement = new Float64Array(this.levels + 1);
    this.diversity = new Float64Array(this.levels + 1);
    this.bounds = new Float64Array(problem.slots + 1);
    this.byAttention = descendingOrder(problem.attention);
    // Under a symmetric measure, handing a less relevant viewpoint's surplus to the one before it keeps
    // diversity. That is ruled out only where it gives an earlier feed, or gains more than a tie.
    const faintest = Math.min(...problem.attention);
    this.cappedByPrevious = Array.from(byRelevance, (viewpoint, level) => {
      if (level === 0 || !problem.measure.symmetric) return false;
      const gain = (tables.relevance[level - 1] - tables.relevance[level]) * faintest;
      return byRelevance[level - 1] < viewpoint || gain > 2 * problem.tieTolerance;
    });
  }

  branch(level: number, choices: Int32Array, quest: Quest): number {
    const { cutoff } = quest;
    const { tables, multipliers, completions, bounds, bend } = this;
    const used = this.used[level];
    const open = tables.slots - used;
    const inherited = bend?.inherited(level) ?? 0;
    const most = this.cappedByPrevious[level] ? Math.min(open, this.counts[level - 1]) : open;
    let found = 0;
    for (let count = most; count >= 0; count--) {
      const engagement = this.engagement[level] + tables.engagement(level, used, count);
      const diversity = this.diversityAfter(level, count, inherited);
      const entry = (level + 1) * (tables.slots + 1) + used + count;
      let bound = Infinity;
      for (let index = 0; index < multipliers.length && bound >= cutoff; index++) {
        bound = Math.min(bound, engagement + multipliers[index] * diversity + completions[index][entry]);
      }
      if (bound < cutoff) continue;
      bounds[count] = bound;
      addChoice(choices, found++, count, bounds, quest);
    }
    this.work += 1 + most / 3 + (bend ? level / 12 : 0);
    return found;
  }

  enter(level: number, count: number, { cutoff, firstTied }: Quest): boolean {
    const { tables, used, engagement, incumbent } = this;
    this.counts[level] = count;
    used[level + 1] = used[level] + count;
    engagement[level + 1] = engagement[level] + tables.engagement(level, used[level], count);
    this.diversity[level + 1] = this.diversityAfter(level, count, this.bend?.inherited(level) ?? 0);
    this.bend?.choose(level, count / tables.slots);
    this.work += 1;
    if (incumbent.goal === "diversity" || level + 1 === this.levels) return true;
    const ceiling =
      engagement[level + 1] + tables.relevance[level + 1] * tables.openAttention[used[level + 1]];
    if (ceiling < cutoff) return false;
    // Arranging is slow, and pays only where a whole branch may be tied.
    if (firstTied === undefined || count === 0 || ceiling > incumbent.toBeat) return true;
    return precedes(this.arrange(level + 1, cutoff), firstTied);
  }

  leave(): void {}

  feed({ cutoff, firstTied }: Quest): Int32Array {
    const { counts, used, byAttention } = this;
    const { problem, byRelevance } = this.incumbent;
    const feed = new Int32Array(problem.slots);
    for (let level = 0; level < this.levels; level++) {
      for (let place = 0; place < counts[level]; place++)
        feed[byAttention[used[level] + place]] = byRelevance[level];
    }
    this.work += 10 + feed.length / 2;
    return firstTied === undefined ? feed : this.arrange(this.levels, cutoff);
  }

  private diversityAfter(level: number, count: number, inherited: number): number {
    const square = this.bend?.square(level, inherited, count / this.tables.slots) ?? 0;
    return this.diversity[level] + this.tables.terms[level][count] - square;
  }

  /**
   * The first tied feed with the counts of the first `chosen` levels. Open slots get the lowest number and
   * the highest relevance of the viewpoints still to come, so no real feed of the branch can come before it.
   */
  private arrange(chosen: number, cutoff: number): Int32Array {
    const { problem, byRelevance } = this.incumbent;
    const { relevance, slots } = this.tables;
    const stocks: Stock[] = [];
    for (let level = 0; level < chosen; level++) {
      const count = this.counts[level];
      if (count > 0) stocks.push({ viewpoint: byRelevance[level], relevance: relevance[level], count });
    }
    const count = slots - this.used[chosen];
    if (count > 0)
      stocks.push({
        viewpoint: Math.min(...byRelevance.subarray(chosen)),
        relevance: relevance[chosen],
        count,
      });
    this.work += slots * (10 + slots / 4);
    return firstArrangement(stocks, problem.attention, this.byAttention, cutoff);
  }
}
