import { engagementOf, flooredDiversity } from "../feeds/problem";
import { meetsFloor } from "../measures/floor";
import { anneal } from "./anneal";
import { type Steps, within } from "./budget";
import { CountSpace } from "./counts/count-space";
import type { Incumbent } from "./incumbent";
import { SlotSpace } from "./slots/slot-space";
import { precedes, type Quest, type SearchSpace, walk } from "./tree";

const GROWTH = 3;

/**
 * Raises the incumbent's value and lowers its bound until they meet, and returns the space in which that was
 * proven. No one knows beforehand how hard a problem is, so the work comes in rounds, each several times the
 * size of the last: look for better feeds, improve the bounds, then walk the trees.
 */
export function* maximise(incumbent: Incumbent): Steps<SearchSpace> {
  const { viewpoints, slots, weights } = incumbent.problem;
  const space = weights.every((weight) => weight === weights[0])
    ? new CountSpace(incumbent)
    : new SlotSpace(incumbent);
  const descent = new Descent(incumbent, space);
  // Size is the resolution of the grid, and sets the effort. Short feeds start lower, since most need one
  // round.
  const firstSize = slots * Math.min(Math.max(slots, 8), 32);
  for (let size = firstSize; ; size *= GROWTH) {
    const effort = size * (viewpoints + slots) * 8;
    if (!incumbent.proven) yield* anneal(incumbent, effort / 8);
    const gap = incumbent.upperBound - incumbent.value;
    yield* space.refine(size, 2 * effort);
    incumbent.tightenTo(space.parts);
    const hint = space.parts.toSorted((a, b) => b.bound - a.bound)[0]?.hint;
    if (hint && !incumbent.proven) yield* anneal(incumbent, effort / 8, hint);
    const refined = incumbent.upperBound - incumbent.value;
    // While refining closes the gap quickly, and the last walks did not, walks get less.
    const walksLag = refined < 0.8 * gap && descent.lastShrinkage > 0.8;
    yield* descent.run(walksLag ? effort / 4 : effort);
    if (incumbent.proven) return space;
  }
}

/**
 * A depth-first walk proves nothing until it ends. So each walk asks only whether any feed reaches a target a
 * little under the present bound. A walk that ends either finds the part's best feed or makes that target its
 * new bound.
 */
class Descent {
  /** How far under the bound to aim, as a share of the gap. */
  private stride = 1 / 2;
  /** The share of the gap that the last run left. */
  lastShrinkage = 0;

  constructor(
    private readonly incumbent: Incumbent,
    private readonly space: SearchSpace,
  ) {}

  *run(effort: number): Steps {
    const { incumbent } = this;
    const gap = incumbent.upperBound - incumbent.value;
    let longest = 1;
    for (let left = effort; left > effort / 4 && !incumbent.proven; ) {
      const target = incumbent.upperBound - this.stride * (incumbent.upperBound - incumbent.value);
      const allowed = left / 2;
      const spent = yield* within(allowed, this.lowerTo(target));
      left -= spent + 1;
      if (spent >= allowed) longest = this.stride / 2;
      this.stride = Math.min(longest, spent < allowed / 4 ? 2 * this.stride : this.stride);
    }
    this.lastShrinkage = (incumbent.upperBound - incumbent.value) / gap;
  }

  private *lowerTo(target: number): Steps {
    const { incumbent, space } = this;
    const quest: Quest = {
      cutoff: Math.max(target, incumbent.toBeat),
      reach(feed: Int32Array): void {
        incumbent.offer(feed);
        this.cutoff = Math.max(target, incumbent.toBeat);
      },
    };
    for (const part of space.parts.toSorted((a, b) => b.bound - a.bound)) {
      if (part.bound <= quest.cutoff) break;
      yield* walk(yield* part.tree(), quest);
      part.bound = Math.min(part.bound, quest.cutoff);
      incumbent.tightenTo(space.parts);
    }
  }
}

/** With the best engagement proven, makes `firstTied` the lexicographically first feed that ties with it. */
export function* settleTies(incumbent: Incumbent, space: SearchSpace, firstTied: Int32Array): Steps {
  const { problem } = incumbent;
  const cutoff = incumbent.value - problem.tieTolerance;
  const reach = (feed: Int32Array): void => {
    if (!precedes(feed, firstTied) || engagementOf(problem, feed) < cutoff) return;
    if (meetsFloor(flooredDiversity(problem, feed), problem.floor)) firstTied.set(feed);
  };
  for (const part of space.parts) {
    if (part.bound >= cutoff) yield* walk(yield* part.tree(), { cutoff, firstTied, reach });
  }
}
