/** Every estimator accepts the columns of all, and reads those it needs, so that one object of rows serves them all. */
export const ROW_NAMES = [
  "rewards",
  "feeds",
  "feedOffsets",
  "loggingPropensities",
  "targetPropensities",
  "predictions",
  "targetValues",
  "ranks",
  "targetRanks",
  "targetScores",
  "targetSlots",
  "items",
  "clicks",
  "queries",
  "feedHashes",
] as const;

/** Only the policy estimators read `counts`. Any other would be wrong to ignore it. */
export const COUNTED_ROW_NAMES = [...ROW_NAMES, "counts"] as const;
