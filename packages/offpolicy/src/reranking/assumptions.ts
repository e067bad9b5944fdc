import type { Assumption } from "@feedaudit/contract";
import { sumOf } from "../statistics/algebra";
import type { RerankingOptions } from "./evaluation";
import type { Summary } from "./summary";
import { NOT_SHOWN } from "./target-ranks";

/** What the value of a re-ranking rests on, beyond what its exposure does. */
export function rerankingAssumptions(
  { log, sides }: Summary,
  side: number,
  given: Pick<RerankingOptions, "severity" | "unservedSlots"> &
    Record<"exactCurve" | "scrolled" | "hasFeeds", boolean>,
): Assumption[] {
  const { severity, exactCurve, scrolled, hasFeeds } = given;
  const { hasSlots, blankFeeds, unrankedRows } = log.targets[side - 1];
  const unservedSlots = sumOf(sides[side].unserved);
  const candidates: [applies: boolean, code: string, message: string][] = [
    [true, "rows-independent", "What a row earns once seen does not depend on the rows around it."],
    [
      severity !== undefined,
      "severity-posited",
      `Exposure is a power law of severity ${severity}, as posited. The log was not asked, and the interval leaves out any error in that figure.`,
    ],
    [
      exactCurve,
      "exposure-exact",
      "The given exposure curve is exact. The interval leaves out any error in it.",
    ],
    [
      scrolled,
      "target-of-whole-feeds",
      "Target ranks were set on whole feeds, not only on the rows that readers scrolled to.",
    ],
    [
      !hasFeeds,
      "no-feeds",
      "Rows are independent, and the target shows only items that were served. Without a feed id neither can be checked.",
    ],
    [
      unservedSlots > 0,
      "unserved-items",
      `Some target slots (${unservedSlots.toLocaleString("en")}) hold items that their feed never served. The estimate counts them as earning nothing, and the interval allows each the best reward in the log from every reader who looks at its rank.`,
    ],
    [
      given.unservedSlots === undefined && !hasSlots && unrankedRows > 0,
      "nothing-appended",
      "Where the target drops rows, it adds no new item below the last one it keeps.",
    ],
    [
      sides[side].pastEnd.to.some((rank) => rank !== NOT_SHOWN),
      "past-end",
      'The target puts rows below the end of their own feed. The estimate counts them as shown, and the interval allows that they are not. Say what ended each feed, with `length: "served"` or `length: "scrolled"`.',
    ],
    [
      log.uncoveredUnits > 0,
      "partial-target",
      "The values hold for the part of the log that the target covers. The rest may differ.",
    ],
    [
      blankFeeds > 0,
      "blank-feeds",
      `The target shows nothing in the feeds that have no target rank at all (${blankFeeds.toLocaleString("en")}). If it was never run on them, leave them out.`,
    ],
  ];
  return candidates.flatMap(([applies, code, message]) => (applies ? [{ code, message }] : []));
}
