import { InputError } from "@feedaudit/contract";
import { COUNT, FINITE, inDomain, RANK, readColumn, readRanks, readWords, toDoubles } from "../input/columns";
import { checkDistinct, type Feeds, type Grouping, inPlace, readFeeds } from "../input/feeds";
import { rankByScore } from "./rank-by-score";

/** The feeds that were served. */
export interface ServedRows extends Feeds {
  /** Where each row was served, from 1. */
  ranks: ArrayLike<number>;
  /** Clicks, or any finite reward that needs the row to be seen. */
  rewards: ArrayLike<number | boolean>;
  /** Each row's item, numbered as in the `cells` given to `finish`. The two allow the check for a target fitted to this log. */
  items?: ArrayLike<number>;
  /** For that check, where the rewards are something else. */
  clicks?: ArrayLike<number | boolean>;
  /** Each row's query, as a number from 1, or 0 for none. The result then lists those that gain and lose most. */
  queries?: ArrayLike<number>;
  /** A 32-bit hash of each feed's id, beside `feedOffsets`. With it, a long log's order leaves no trace in the intervals. */
  feedHashes?: ArrayLike<number>;
}

/** Where another ranking would put each row. Give `targetRanks` or `targetScores`. */
export type TargetColumns = {
  /** NaN for a row that the target would not show. */
  targetRanks?: ArrayLike<number>;
  /** Sorts each feed into the ranks it was served at, highest score first. Ties keep their served order. */
  targetScores?: ArrayLike<number>;
  /**
   * How many slots the target fills in each row's feed, with served items or not.
   * NaN where it says nothing about the feed, which is then left out of both values.
   */
  targetSlots?: ArrayLike<number>;
} & (
  | { targetRanks: ArrayLike<number> }
  | { targetScores: ArrayLike<number> }
  // For a caller that learns only at run time which of the two it has.
  | Record<"targetRanks" | "targetScores", ArrayLike<number> | undefined>
);

/** Served rows, with where another ranking would put each. */
export type RerankedRows = ServedRows & TargetColumns;

/** The target rank of a row that would not be shown. */
export const NOT_SHOWN = 0;

/** Every column has the rows of each feed together. */
export interface CheckedRows extends Grouping {
  ranks: Uint16Array;
  rewards: Float64Array;
  items?: Uint32Array;
  clicks?: Float64Array;
  queries?: Uint32Array;
  readers?: Uint32Array;
  feedHashes?: Uint32Array;
}

export interface CheckedTarget {
  ranks: Uint16Array;
  scores?: Float64Array;
  slots?: Float64Array;
}

function readTargetRanks(argument: string, values: ArrayLike<number>, entries: number): Uint16Array {
  const column = toDoubles(argument, values, entries);
  const targets = new Uint16Array(entries);
  for (let index = 0; index < entries; index++) {
    const value = column[index];
    // Whatever is no rank changes when it is stored in 16 bits, or is 0.
    targets[index] = value;
    if ((targets[index] !== value || value === 0) && !Number.isNaN(value))
      throw new InputError({ argument, index, value, expected: `${RANK.expected}, or NaN for not shown` });
  }
  return targets;
}

function readSlots(argument: string, values: ArrayLike<number>, entries: number): Float64Array {
  const slots = toDoubles(argument, values, entries);
  const index = slots.findIndex((value) => !(inDomain(value, COUNT) || Number.isNaN(value)));
  if (index < 0) return slots;
  const expected = `${COUNT.expected}, or NaN for a feed that the target does not cover`;
  throw new InputError({ argument, index, value: slots[index], expected });
}

export function readServedRows(batch: ServedRows): CheckedRows {
  const served = readRanks("ranks", batch.ranks);
  const entries = served.length;
  const rewards = readColumn("rewards", batch.rewards, FINITE, entries);
  const grouping = readFeeds(batch, entries);
  const { offsets, rows } = grouping;
  const ranks = inPlace(served, grouping);
  checkDistinct("ranks", ranks, grouping);
  const { items, clicks, queries, readers, feedHashes } = batch;
  return {
    offsets,
    rows,
    ranks,
    rewards: inPlace(rewards, grouping),
    items: items && inPlace(readWords("items", items, entries), grouping),
    clicks: clicks && inPlace(readColumn("clicks", clicks, COUNT, entries), grouping),
    queries: queries && inPlace(readWords("queries", queries, entries), grouping),
    readers: readers && inPlace(readWords("readers", readers, entries), grouping),
    feedHashes: feedHashes && readWords("feedHashes", feedHashes, offsets ? offsets.length - 1 : entries),
  };
}

/** `prefix` goes before the names of its columns in an error. */
export function readTarget(served: CheckedRows, target: TargetColumns, prefix: string): CheckedTarget {
  const { targetRanks, targetScores, targetSlots } = target;
  const entries = served.ranks.length;
  const slots = targetSlots && inPlace(readSlots(`${prefix}targetSlots`, targetSlots, entries), served);
  if (targetScores === undefined) {
    const argument = `${prefix}targetRanks`;
    const ranks = inPlace(readTargetRanks(argument, targetRanks as ArrayLike<number>, entries), served);
    checkDistinct(argument, ranks, served);
    return { ranks, scores: undefined, slots };
  }
  const argument = `${prefix}targetScores`;
  if (targetRanks !== undefined)
    throw new InputError({ argument, value: "given with targetRanks", expected: "only one of the two" });
  if (!served.offsets) {
    const expected = "a feed id for each row, since scores are ranked within a feed";
    throw new InputError({ argument: "feeds", value: undefined, expected });
  }
  const scores = inPlace(readColumn(argument, targetScores, FINITE, entries), served);
  return { ranks: rankByScore(served.ranks, scores, served.offsets), scores, slots };
}
