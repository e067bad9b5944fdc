import { descendingOrder } from "../../algebra/vectors";
import { concaveEnvelope } from "../../measures/concavity";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import { TangentTerms } from "../tangent-terms";
import { type Part, precedes, type Quest, type SearchSpace, type Tree } from "../tree";
import { CommittedBend } from "./committed-bend";
import { findAnchor } from "./count-anchor";
import { CountTables } from "./count-tables";
import { firstArrangement, type Stock } from "./first-arrangement";

/** Deep in the tree the best λ differs from the root's, so each node is bounded at several multiples of it. */
const MULTIPLES = [1, 0.8, 1.25, 0.5, 2, 0, 8, 1000];
const MAX_ANCHOR_STEPS = 500;
const GOLDEN_SECTIONS = 24;
const KEPT = 0.9;

/** The feeds of a problem whose slots all weigh the same, as a single part. */
export class CountSpace implements SearchSpace {
  parts: Part[] = [];

  constructor(private readonly incumbent: Incumbent) {}

  *refine(size: number): Steps {
    const anchorSteps = size / 32;
    const improvable = this.incumbent.problem.measure.kind === "quadratic" && anchorSteps <= MAX_ANCHOR_STEPS;
    if (this.parts.length === 0 || improvable) this.parts = [yield* buildPart(this.incumbent, anchorSteps)];
  }
}

function* buildPart(incumbent: Incumbent, anchorSteps: number): Steps<Part> {
  const { measure } = incumbent.problem;
  let tables: CountTables;
  let bend: CommittedBend | undefined;
  if (measure.kind === "separable") tables = new CountTables(incumbent, measure);
  else {
    const envelope = concaveEnvelope(measure);
    const anchor = yield* findAnchor(incumbent, envelope.measure, anchorSteps);
    const curvature = KEPT * envelope.curvature;
    tables = new CountTables(incumbent, new TangentTerms(envelope.measure, curvature, anchor));
    bend = new CommittedBend(envelope.measure, curvature, anchor, incumbent.byRelevance);
  }
  const best = incumbent.goal === "engagement" ? yield* bestMultiplier(tables, incumbent.scale) : undefined;
  const multipliers = best === undefined ? [1] : MULTIPLES.map((multiple) => multiple * best);
  const completions = multipliers.map((multiplier) => tables.completions(multiplier));
  yield tables.work * multipliers.length;
  return {
    bound: Math.min(...completions.map((table) => table[0])),
    *tree(): Steps<Tree> {
      yield 1;
      return new CountTree(incumbent, tables, multipliers, completions, bend);
    },
  };
}

/** The root's bound is convex in λ, so a golden-section search on log λ finds its minimum. */
function* bestMultiplier(tables: CountTables, scale: number): Steps<number> {
  const boundAt = (exponent: number): number => tables.completions(scale * 10 ** exponent)[0];
  const golden = (Math.sqrt(5) - 1) / 2;
  let [near, far] = [-5, 5];
  let best = far + golden * (near - far);
  let lowest = boundAt(best);
  for (let round = 0; round < GOLDEN_SECTIONS; round++) {
    const trial = near + golden * (far - near);
    const bound = boundAt(trial);
    if (bound < lowest) [near, best, lowest] = [best, trial, bound];
    else [near, far] = [trial, near];
    yield tables.work;
  }
  return scale * 10 ** best;
}

/** The tree for a rank-blind floor, or flat attention: each level gives a count of slots to one viewpoint. */
class CountTree implements Tree {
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
    // Under a symmetric measure, handing a less relevant viewpoint's surplus to the one before it keeps diversity.
    // That is ruled out only where it gives an earlier feed, or gains more than a tie.
    const faintest = Math.min(...problem.attention);
    this.cappedByPrevious = Array.from(byRelevance, (viewpoint, level) => {
      if (level === 0 || !problem.measure.symmetric) return false;
      const gain = (tables.relevance[level - 1] - tables.relevance[level]) * faintest;
      return byRelevance[level - 1] < viewpoint || gain > 2 * problem.tieTolerance;
    });
  }

  branch(level: number, choices: Int32Array, { cutoff, firstTied }: Quest): number {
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
      let bound = Number.POSITIVE_INFINITY;
      for (let index = 0; index < multipliers.length && bound >= cutoff; index++) {
        bound = Math.min(bound, engagement + multipliers[index] * diversity + completions[index][entry]);
      }
      if (bound < cutoff) continue;
      bounds[count] = bound;
      let place = found++;
      for (; firstTied === undefined && place > 0 && bounds[choices[place - 1]] < bound; place--) {
        choices[place] = choices[place - 1];
      }
      choices[place] = count;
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
   * The first tied feed with the counts of the first `chosen` levels. Open slots get the lowest number and the highest
   * relevance of the viewpoints still to come, so no real feed of the branch can come before it.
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
