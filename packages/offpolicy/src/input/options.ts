import { InputError } from "@feedaudit/contract";

/** Rejects an option that is given but is none of its choices. */
export function checkChoice(argument: string, value: unknown, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value)) {
    throw new InputError({
      argument,
      value,
      expected: choices.map((each) => JSON.stringify(each)).join(" or "),
    });
  }
}

/** Two accumulators merge only if they were made alike. */
export function checkSameOptions(own: object, other: object | undefined, className: string): void {
  if (JSON.stringify(own) === JSON.stringify(other)) return;
  const expected = `a ${className} with the same options`;
  throw new InputError({ argument: "other", value: "another kind", expected });
}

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
  "readers",
] as const;

/** Only the policy estimators read `counts`. Any other would be wrong to ignore it. */
export const COUNTED_ROW_NAMES = [...ROW_NAMES, "counts"] as const;
