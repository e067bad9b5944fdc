import { MAX_FEED_SIZE } from "../feeds/problem";
import type { Steps } from "./budget";

/** What one walk of a tree is looking for. */
export interface Quest {
  /** A branch is dropped when every feed in it is worth less than this. */
  cutoff: number;
  /** When settling ties: the first tied feed so far. Branches that hold no earlier feed are dropped too. */
  readonly firstTied?: Int32Array;
  reach(feed: Int32Array): void;
}

/** A way of building every feed by a fixed number of choices, with bounds on what each choice can lead to. */
export interface Tree {
  readonly levels: number;
  /** Work done since the walk last reset it. */
  work: number;
  /** Writes the choices worth trying at this level, most promising first, and returns how many there are. */
  branch(level: number, choices: Int32Array, quest: Quest): number;
  /** Makes a choice, and says whether the quest can still succeed below it. */
  enter(level: number, choice: number, quest: Quest): boolean;
  /** Takes back the latest choice. */
  leave(level: number, choice: number): void;
  /** The feed that the choices on all levels have built. */
  feed(quest: Quest): Int32Array;
}

const WORK_BETWEEN_PAUSES = 20_000;

/** Visits, depth first, every feed that the quest does not rule out. Returns the work it took, or null on giving up. */
export function* walk(tree: Tree, quest: Quest, workLimit: number): Steps<number | null> {
  const path = new Path(tree, quest);
  for (let work = 0; work < workLimit; work += tree.work) {
    tree.work = 0;
    const finished = path.advance(Math.min(WORK_BETWEEN_PAUSES, workLimit - work));
    yield tree.work;
    if (finished) return work + tree.work;
  }
  path.unwind();
  return null;
}

/** The walk's stack, kept explicit so that it can pause anywhere. */
class Path {
  private readonly choices: Int32Array[];
  private readonly counts: Int32Array;
  private readonly tried: Int32Array;
  private level = 0;

  constructor(
    private readonly tree: Tree,
    private readonly quest: Quest,
  ) {
    this.choices = Array.from({ length: tree.levels }, () => new Int32Array(MAX_FEED_SIZE + 1));
    this.counts = new Int32Array(tree.levels);
    this.tried = new Int32Array(tree.levels);
    this.counts[0] = tree.branch(0, this.choices[0], quest);
  }

  /** Returns true once the whole tree has been covered. */
  advance(work: number): boolean {
    const { tree, quest, choices, counts, tried } = this;
    while (tree.work < work) {
      const { level } = this;
      if (tried[level] === counts[level]) {
        if (level === 0) return true;
        this.stepBack();
        continue;
      }
      const choice = choices[level][tried[level]++];
      const promising = tree.enter(level, choice, quest);
      if (promising && level + 1 < tree.levels) {
        this.level++;
        tried[level + 1] = 0;
        counts[level + 1] = tree.branch(level + 1, choices[level + 1], quest);
        continue;
      }
      if (promising) quest.reach(tree.feed(quest));
      tree.leave(level, choice);
    }
    return false;
  }

  /** Leaves the tree at its root, ready for another walk. */
  unwind(): void {
    while (this.level > 0) this.stepBack();
  }

  private stepBack(): void {
    const level = --this.level;
    this.tree.leave(level, this.choices[level][this.tried[level] - 1]);
  }
}

/** Whether one feed comes strictly before another in lexicographic order. */
export function precedes(feed: Int32Array, other: Int32Array): boolean {
  for (let slot = 0; slot < feed.length; slot++) {
    if (feed[slot] !== other[slot]) return feed[slot] < other[slot];
  }
  return false;
}
