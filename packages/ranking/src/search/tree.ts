import { MAX_FEED_SIZE } from "../feeds/problem";
import type { Hint } from "./anneal";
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

/** Some of the feeds, with a bound on their value. */
export interface Part {
  bound: number;
  hint?: Hint;
  tree(): Steps<Tree>;
}

/** All the feeds that could be the answer, divided into parts. */
export interface SearchSpace {
  readonly parts: readonly Part[];
  /** Improves the bounds. `size` sets how fine they are, and `effort` how much work dividing may take. */
  refine(size: number, effort: number): Steps;
}

const WORK_BETWEEN_PAUSES = 5_000;

/** Visits, depth first, every feed that the quest does not rule out. A tree serves for one walk. */
export function* walk(tree: Tree, quest: Quest): Steps {
  const path = new Path(tree, quest);
  for (let finished = false; !finished; ) {
    tree.work = 0;
    finished = path.advance(WORK_BETWEEN_PAUSES);
    yield tree.work;
  }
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
        this.level--;
        tree.leave(level - 1, choices[level - 1][tried[level - 1] - 1]);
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
}

/** Whether one feed comes strictly before another in lexicographic order. */
export function precedes(feed: Int32Array, other: Int32Array): boolean {
  for (let slot = 0; slot < feed.length; slot++) {
    if (feed[slot] !== other[slot]) return feed[slot] < other[slot];
  }
  return false;
}

/** Adds a choice to the first `count`: by falling bound or, when settling ties, last. */
export function addChoice(
  choices: Int32Array,
  count: number,
  choice: number,
  bounds: Float64Array,
  quest: Quest,
): void {
  let place = count;
  for (; !quest.firstTied && place > 0 && bounds[choices[place - 1]] < bounds[choice]; place--)
    choices[place] = choices[place - 1];
  choices[place] = choice;
}
