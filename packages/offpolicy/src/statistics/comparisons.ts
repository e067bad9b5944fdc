import { InputError, type Interval, LimitError } from "@feedaudit/contract";

/** Whether the first of two things earns more than the second, less, or the log cannot tell. */
export type Verdict = "better" | "worse" | "inconclusive";

export function verdictOnGain({ low, high }: Interval): Verdict {
  if (low > 0) return "better";
  return high < 0 ? "worse" : "inconclusive";
}

export function verdictOnCost({ low, high, level }: Interval): Verdict {
  return verdictOnGain({ low: -high, high: -low, level });
}

/** The work grows with the number of pairs. */
const MAX_TARGETS = 20;

export function checkTargetNames(names: readonly string[]): readonly string[] {
  const areTexts = Array.isArray(names) && names.every((name) => typeof name === "string");
  if (!areTexts || names.length === 0 || new Set(names).size < names.length)
    throw new InputError({ argument: "names", value: names, expected: "a list of different names" });
  if (names.length > MAX_TARGETS)
    throw new LimitError(`At most ${MAX_TARGETS} targets can be compared at once, not ${names.length}.`);
  return [...names];
}

export function checkOneForEach(targets: unknown, names: readonly string[]): void {
  if (Array.isArray(targets) && targets.length === names.length) return;
  const expected = `a list of ${names.length}, one for each name`;
  throw new InputError({ argument: "targets", value: targets, expected });
}

/**
 * The level that each interval needs for all of them to hold together at `level` (Bonferroni). It is valid however
 * they depend on one another. Five at 0.95 need 0.99 each.
 */
export function levelOfEach(level: number, comparisons: number): number {
  return comparisons > 1 ? 1 - (1 - level) / comparisons : level;
}

/** Every pair of indices below `count`, the lower first. */
export function pairsOf(count: number): [number, number][] {
  const indices = Array.from({ length: count }, (_, index) => index);
  return indices.flatMap((first) =>
    indices.slice(first + 1).map((second): [number, number] => [first, second]),
  );
}
