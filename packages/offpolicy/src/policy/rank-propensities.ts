import { checkOptionNames } from "@feedaudit/contract";
import { checkNumber, FINITE, POSITIVE_COUNT, PROBABILITY, readColumn } from "../input/columns";
import { dot, sumOf } from "../statistics/algebra";

/**
 * The chance that each item is the one examined, given its rank: `rank^−η`, normalised to sum to 1.
 * Ranks 1 and 2 at severity 1 give 2/3 and 1/3.
 */
export function rankPropensities(input: { ranks: ArrayLike<number>; severity: number }): number[] {
  checkOptionNames(input, ["ranks", "severity"]);
  const severity = checkNumber("severity", input.severity, FINITE);
  const logs = readColumn("ranks", input.ranks, POSITIVE_COUNT).map((rank) => -severity * Math.log(rank));
  const largest = logs.reduce((most, each) => Math.max(most, each), -Infinity);
  const attention = Array.from(logs, (each) => Math.exp(each - largest));
  const total = sumOf(attention);
  return attention.map((each) => each / total);
}

/** A policy's true value where relevance is known, as in a simulation: `Σ propensity × relevance`. */
export function policyValue(input: {
  propensities: ArrayLike<number>;
  relevance: ArrayLike<number>;
}): number {
  checkOptionNames(input, ["propensities", "relevance"]);
  const propensities = readColumn("propensities", input.propensities, PROBABILITY);
  return dot(propensities, readColumn("relevance", input.relevance, FINITE, propensities.length));
}
