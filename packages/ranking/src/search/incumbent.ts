import { descendingOrder } from "../algebra/vectors";
import { engagementOf, flooredDiversity, type Problem } from "../feeds/problem";
import { FLOOR_TOLERANCE, meetsFloor } from "../measures/floor";

/** Engagement under the floor, or diversity alone, which settles whether the floor can be reached. */
export type Goal = "engagement" | "diversity";

/**
 * The best feed so far, and a bound on the best there is.
 *
 * Every bound in the search is a bound on `engagement + λ (diversity − floor)`, which for any λ ≥ 0 is at
 * least the engagement of a feed that meets the floor. The diversity goal is the case of no relevance, no
 * floor and λ = 1.
 */
export class Incumbent {
  /** The relevance and floor of that expression; the floor has its tolerance taken off. */
  readonly relevance: Float64Array;
  readonly floor: number;
  /** Viewpoints from the most relevant to the least. */
  readonly byRelevance: Int32Array;
  /** The size of a large difference in value. */
  readonly scale: number;
  readonly feed: Int32Array;
  value = -Infinity;
  upperBound: number;

  constructor(
    readonly problem: Problem,
    readonly goal: Goal,
    start: Int32Array,
    upperBound: number,
  ) {
    const engages = goal === "engagement";
    this.relevance = engages ? problem.relevance : new Float64Array(problem.viewpoints);
    this.floor = engages ? problem.floor - FLOOR_TOLERANCE : 0;
    this.byRelevance = descendingOrder(this.relevance);
    this.scale = engages ? problem.unconstrained || 1 : 1;
    this.feed = new Int32Array(problem.slots);
    this.upperBound = upperBound;
    this.offer(start);
  }

  /** Keeps the feed if it is the best so far. Values are always computed afresh here, never taken on trust. */
  offer(feed: Int32Array): void {
    const { problem } = this;
    const value = this.goal === "engagement" ? engagementOf(problem, feed) : flooredDiversity(problem, feed);
    if (value <= this.value) return;
    if (this.goal === "engagement" && !meetsFloor(flooredDiversity(problem, feed), problem.floor)) return;
    this.value = value;
    this.feed.set(feed);
  }

  /** The lowest value that counts as an improvement. */
  get toBeat(): number {
    const { problem, value } = this;
    if (this.goal === "engagement") return value + problem.tieTolerance / 8;
    const lowestPassing = problem.floor - FLOOR_TOLERANCE;
    return Math.min(value + FLOOR_TOLERANCE, value < lowestPassing ? lowestPassing : Infinity);
  }

  get proven(): boolean {
    return this.upperBound <= this.toBeat;
  }

  tighten(upperBound: number): void {
    if (upperBound < this.upperBound) this.upperBound = upperBound;
  }

  /** Takes the bound that follows from parts which hold, between them, every feed that could beat this one. */
  tightenTo(parts: readonly { bound: number }[]): void {
    this.tighten(parts.reduce((highest, part) => Math.max(highest, part.bound), this.value));
  }

  /** What covers the rounding in a bound whose terms are of about this size, thousands of times over. */
  roundingMargin(size: number): number {
    return 1e-12 * (this.scale + size);
  }
}
