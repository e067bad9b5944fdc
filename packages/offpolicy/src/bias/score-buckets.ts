import { checkOptionNames } from "@feedaudit/contract";
import { FINITE, readColumn } from "../input/columns";
import { type Numbering, numberIdentifiers } from "../input/identifiers";

const BUCKETS = 20;

/**
 * The edges that cut a ranker's scores into 20 buckets of equal count, rising and without repeats.
 * A score's bucket is the number of edges at or below it. The order of the scores does not matter.
 */
export function scoreBucketEdges(input: { scores: ArrayLike<number> }): number[] {
  checkOptionNames(input, ["scores"]);
  const sorted = readColumn("scores", input.scores, FINITE).toSorted();
  const edges = Array.from(
    { length: BUCKETS - 1 },
    (_, edge) => sorted[Math.floor(((edge + 1) * sorted.length) / BUCKETS)],
  );
  return [...new Set(edges)].filter((edge) => edge > sorted[0]);
}

/** Splits each item by score bucket, so that an item is compared with itself only at similar scores. */
export function splitByScore({ numbers }: Numbering, scores: ArrayLike<number>): Numbering {
  const column = readColumn("scores", scores, FINITE, numbers.length);
  const edges = scoreBucketEdges({ scores: column });
  const keys = column.map(
    (score, row) => numbers[row] * BUCKETS + edges.findLastIndex((edge) => edge <= score) + 1,
  );
  return numberIdentifiers("items", keys);
}
