import type { Pairs } from "./pair-sums";
import type { RerankedLog, SampledRows } from "./reranked-log";
import { NOT_SHOWN } from "./target-ranks";

/** Something summed by served rank and new rank. */
export interface Moves {
  from: Uint16Array;
  to: Uint16Array;
  sums: Float64Array;
}

/** One order of the served rows. */
export interface Side {
  rows: Moves;
  rewards: Moves;
  /** The rewards that it may not get, since they go below the end of their own feed. */
  pastEnd: Moves;
  /** By rank: the slots that hold an item their feed never served. Those whose rank is unknown count at the top. */
  unserved: Float64Array;
}

/** The index of the served order among the sides, which each target follows. */
export const SERVED = 0;

/** A log's sums and samples as columns, with every target cut at the depth that was served. */
export interface Summary {
  log: RerankedLog;
  sides: Side[];
  rewarded: SampledRows;
  whole: () => SampledRows;
}

function movesOf({ firsts, seconds, sums }: Pairs, depth: number): Moves {
  for (let at = 0; at < seconds.length; at++) if (seconds[at] > depth) seconds[at] = NOT_SHOWN;
  return { from: new Uint16Array(firsts), to: seconds, sums };
}

function unmoved({ from, sums }: Moves, depth: number): Moves {
  const byRank = new Float64Array(depth + 1);
  for (let at = 0; at < from.length; at++) byRank[from[at]] += sums[at];
  const ranks = Uint16Array.from(byRank.keys()).subarray(1);
  return { from: ranks, to: ranks, sums: byRank.subarray(1) };
}

const NO_MOVES: Moves = { from: new Uint16Array(0), to: new Uint16Array(0), sums: new Float64Array(0) };

export function summarise(log: RerankedLog, known: { scrolled: boolean; unservedSlots?: number }): Summary {
  const { depth } = log;
  const targets = log.targets.map(
    (target): Side => ({
      rows: movesOf(target.rows.pairs(), depth),
      rewards: movesOf(target.rewards.pairs(), depth),
      pastEnd: known.scrolled ? NO_MOVES : movesOf(target.pastEnd.pairs(), depth),
      unserved:
        known.unservedSlots === undefined
          ? target.unservedByRank(depth)
          : Float64Array.of(0, known.unservedSlots),
    }),
  );
  const served: Side = {
    rows: unmoved(targets[0].rows, depth),
    rewards: unmoved(targets[0].rewards, depth),
    pastEnd: NO_MOVES,
    unserved: new Float64Array(0),
  };
  let whole: SampledRows | undefined;
  return {
    log,
    sides: [served, ...targets],
    rewarded: log.sampled("rewarded"),
    whole: () => {
      whole ??= log.sampled("whole");
      return whole;
    },
  };
}

/** `Σ sum × ofFrom[from] × ofTo[to]`. */
export function weighted({ from, to, sums }: Moves, ofFrom: Float64Array, ofTo: Float64Array): number {
  let total = 0;
  for (let at = 0; at < sums.length; at++) total += sums[at] * ofFrom[from[at]] * ofTo[to[at]];
  return total;
}
