import { engagementOf, flooredDiversity, meetsFloor } from "../feeds/score";
import { anneal } from "./anneal";
import type { Steps } from "./budget";
import { CountSpace } from "./counts/count-tree";
import type { Incumbent } from "./incumbent";
import { SlotSpace } from "./slots/slot-space";
import { precedes, type Quest, type SearchSpace, walk } from "./tree";

const GROWTH = 3;

/**
 * Raises the incumbent's value and lowers its bound until they meet, and returns the space in which that was proven.
 * No one knows beforehand how hard a problem is, so the work comes in rounds, each several times the size of the last:
 * look for better feeds, improve the bounds, then walk the trees.
 */
export function* maximise(incumbent: Incumbent): Steps<SearchSpace> {
  const { viewpoints, slots, weights } = incumbent.problem;
  const space = weights.every((weight) => weight === weights[0])
    ? new CountSpace(incumbent)
    : new SlotSpace(incumbent);
  const descent = new Descent(incumbent, space);
  for (let size = 32 * slots; ; size *= GROWTH) {
    const effort = size * (viewpoints + slots) * 8;
    if (!incumbent.proven) yield* anneal(incumbent, effort / 4);
    yield* space.refine(size, 2 * effort);
    incumbent.tightenTo(space.parts);
    yield* descent.run(effort);
    if (incumbent.proven) return space;
  }
}

/**
 * A depth-first walk proves nothing until it ends. So each walk asks only whether any feed reaches a target a little
 * under the present bound. A walk that ends either finds the part's best feed or makes that target its new bound.
 */
class Descent {
  /** How far under the bound to aim, as a share of the gap. */
  private stride = 1 / 2;

  constructor(
    private readonly incumbent: Incumbent,
    private readonly space: SearchSpace,
  ) {}

  *run(effort: number): Steps {
    const { incumbent } = this;
    let left = effort;
    while (!incumbent.proven) {
      const before = left;
      for (const work of this.lowerTo(
        incumbent.upperBound - this.stride * (incumbent.upperBound - incumbent.value),
      )) {
        yield work;
        left -= work;
        if (left > 0) continue;
        if (before > effort / 2) this.stride /= 2;
        return;
      }
      if (before - left < effort / 8) this.stride = Math.min(1, 2 * this.stride);
    }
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

/** With the best engagement proven, replaces `firstTied` by the lexicographically first feed that ties with it. */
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
