import { engagementOf, flooredDiversity, meetsFloor } from "../feeds/score";
import { anneal } from "./anneal";
import type { Steps } from "./budget";
import { buildCountTree } from "./counts/count-tree";
import type { Incumbent } from "./incumbent";
import { buildSlotTree } from "./slots/slot-tree";
import { precedes, type Quest, type Tree, walk } from "./tree";

const GROWTH = 4;
/** Keeps the completion tables of the largest problems within about 100 MB. */
const MAX_TABLE_ENTRIES = 2 ** 25;
const MAX_RESOLUTION = 2 ** 17;

/**
 * Raises the incumbent's value and lowers its bound until they meet, and returns the tree that proved it.
 * No one knows beforehand how hard a problem is, so the work comes in rounds, each several times the size of the last:
 * look for better feeds, rebuild the bounds more finely, then search the tree.
 */
export function* maximise(incumbent: Incumbent): Steps<Tree> {
  const { viewpoints, slots, weights } = incumbent.problem;
  const build = weights.every((weight) => weight === weights[0]) ? buildCountTree : buildSlotTree;
  const finest = Math.min(MAX_RESOLUTION, MAX_TABLE_ENTRIES / (viewpoints * slots));
  const descent = new Descent(incumbent);
  let tree: Tree | undefined;
  for (let size = 32 * slots; ; size *= GROWTH) {
    const effort = size * (viewpoints + slots) * 8;
    if (!incumbent.proven) yield* anneal(incumbent, effort / 8);
    if (tree === undefined || size < finest * GROWTH) tree = yield* build(incumbent, Math.min(size, finest));
    yield* descent.run(tree, effort);
    if (incumbent.proven) return tree;
  }
}

/**
 * A depth-first search proves nothing until it ends. So each walk asks only whether any feed reaches a target a little
 * under the present bound. A walk that ends either finds the best feed or makes that target the new bound.
 */
class Descent {
  /** How far under the bound to aim, as a share of the gap. */
  private stride = 1 / 4;

  constructor(private readonly incumbent: Incumbent) {}

  *run(tree: Tree, effort: number): Steps {
    const { incumbent } = this;
    while (!incumbent.proven) {
      const target = incumbent.upperBound - this.stride * (incumbent.upperBound - incumbent.value);
      const quest: Quest = {
        cutoff: Math.max(target, incumbent.toBeat),
        reach(feed: Int32Array): void {
          incumbent.offer(feed);
          this.cutoff = Math.max(target, incumbent.toBeat);
        },
      };
      const work = yield* walk(tree, quest, effort);
      if (work === null) {
        this.stride /= 2;
        return;
      }
      incumbent.tighten(quest.cutoff);
      if (work < effort / 8) this.stride = Math.min(1, 2 * this.stride);
    }
  }
}

/** With the best engagement proven, replaces `firstTied` by the lexicographically first feed that ties with it. */
export function* settleTies(incumbent: Incumbent, tree: Tree, firstTied: Int32Array): Steps {
  const { problem } = incumbent;
  const cutoff = incumbent.value - problem.tieTolerance;
  const reach = (feed: Int32Array): void => {
    if (!precedes(feed, firstTied) || engagementOf(problem, feed) < cutoff) return;
    if (meetsFloor(flooredDiversity(problem, feed), problem.floor)) firstTied.set(feed);
  };
  yield* walk(tree, { cutoff, firstTied, reach }, Number.POSITIVE_INFINITY);
}
