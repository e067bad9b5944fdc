import type { Assumption } from "@feedaudit/contract";

const MESSAGES = {
  "rank-unconfounded":
    "Rank does not follow what the item id leaves out, such as the reader or the day. That was not tested.",
  randomised: "The order was random, as declared, so items are not compared with themselves.",
  "no-trust-bias": "Readers do not click a top result merely because it is on top. That was not tested.",
  "swaps-random": "Rows left their planned rank only by random swaps. Nothing is assumed about the ranker.",
  "clicked-feeds-only":
    "Feeds were kept for having a click, or hold one choice made in proportion to appeal and exposure.",
  "rivals-independent":
    "The ranker knows more than the item id, so the estimate rests on rivals: how strong they are says nothing of how well an item suits its reader.",
  "ranker-suspected":
    "The ranker may know more than the item id, and a log of only clicked feeds cannot settle that, so the interval reaches down to what it would mean. Click-free feeds, or the ranker's score, would narrow it.",
  "trust-corrected":
    "Readers click some top results on trust, as often for one item as for another. The estimate leaves those clicks out.",
  "log-ols-uncorrected":
    "The checks found a flaw that log-ols does not allow for, so this is the published figure and not the truth.",
  "no-hidden-budget":
    "Readers do not ration their clicks. Some click far more than others here, which could hide it.",
  "order-unchecked": "Ranks are the order readers saw. That could not be checked without whole feeds.",
  "form-unchecked": "A click does not change how far a reader looks. That could not be checked here.",
  "weak-dependence": "The slight drop in clicks or displays below a click is too small to matter.",
  "lengths-unknown":
    "Feed length does not affect clicks or mark where readers stopped. The counts hold no lengths.",
  "length-served": "The platform set each feed's length; the log does not stop where the reader stopped.",
  "length-scrolled": "Each feed ends where its reader stopped, and would have gone on otherwise.",
  "cells-left-out":
    "Items too rarely shown to be kept in these counts have the same position bias as the rest.",
  "log-ols-dense":
    "Nearly every item has clicks at each of its ranks. Where not, log-ols understates severity.",
  "equally-keen-readers": "All readers are equally keen to click.",
  "display-is-exposure": "A row that reached the screen was looked at, as much at one rank as at another.",
  "display-refuted":
    "Clicks contradict the display column: reaching the screen is not being looked at. Re-rankings and training weights use the curve from clicks.",
  "display-pooled":
    "Whether a row is displayed does not depend on its item. Too few items changed rank to check.",
  "display-follows-clicks":
    "Readers stop after a click, so this exposure holds only for the ranking that was served.",
  "display-unusable": "The display column could not measure exposure, so exposure comes from clicks.",
  "power-law": "Exposure follows a power law. The log does not contradict that, which is not proof.",
} as const;

export type BiasAssumptionCode = keyof typeof MESSAGES;

/** The assumptions with these codes. False entries are skipped, so callers can write `condition && code`. */
export function assume(...codes: (BiasAssumptionCode | false | undefined)[]): Assumption[] {
  return codes.flatMap((code) => (code ? [{ code, message: MESSAGES[code] }] : []));
}

const FLAW_NAMES = {
  "rank-unconfounded": "a ranker that knows more than the item id",
  "no-trust-bias": "trust in top results",
  "no-hidden-budget": "a budget of clicks",
};

/** A check, by the assumption that it tested, with the most that it could have missed. Null is no limit. */
interface CheckLimit {
  code: keyof typeof FLAW_NAMES;
  couldMiss?: number | null;
}

/** What stays assumed once checks have passed. Any flaw that has no limit is named. */
export function assumeOnlyWeakFlaws(checks: CheckLimit[]): Assumption[] {
  const limits = checks.flatMap(({ couldMiss }) => couldMiss ?? []);
  const open = checks.flatMap(({ code, couldMiss }) => (couldMiss === null ? FLAW_NAMES[code] : []));
  if (limits.length + open.length === 0) return [];
  const size =
    open.length > 0
      ? `The log sets no limit on how far ${open.join(" or ")} could move severity.`
      : `One that did could move severity by up to ${Math.max(0.01, ...limits).toFixed(2)}.`;
  return [{ code: "no-weak-flaw", message: `No flaw slipped past the checks. ${size}` }];
}
