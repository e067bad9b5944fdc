import type { Assumption } from "../result";

const MESSAGES = {
  "rank-unconfounded":
    "Rank does not follow anything the item id leaves out, such as the reader or the item's age. If it does, add the ranker's score (--score) or a day column to the item.",
  randomised: "The order was random, as declared, so items are not compared with themselves.",
  "no-trust-bias": "Readers do not click a top result merely because it is on top.",
  "no-hidden-budget":
    "Readers do not stop after a set number of clicks. Some click far more than others here, which could hide that.",
  "order-unchecked": "Ranks are the order readers saw. That could not be checked without whole feeds.",
  "form-unchecked": "A click does not change how far a reader looks. The counts given could not check this.",
  "weak-dependence":
    "Clicks are slightly rarer after a click above. The effect is small enough to be ignored.",
  "lengths-unknown":
    "Long and short feeds draw clicks alike, and the log does not stop where readers stopped. The counts hold no feed lengths to check this.",
  "length-served": "The platform set each feed's length; the log does not stop where the reader stopped.",
  "length-scrolled": "Each feed ends where its reader stopped, and would have gone on otherwise.",
  "cells-left-out":
    "Items too rarely shown to be kept in these counts have the same position bias as the rest.",
  "log-ols-dense":
    "Nearly every item has clicks at each of its ranks. Where not, log-ols understates severity; the likelihood method does not.",
  "equally-keen-readers": "All readers are equally keen to click.",
  "display-is-exposure": "A row that reached the screen was looked at, as much at one rank as at another.",
  "display-pooled":
    "Whether a row reaches the screen does not depend on its item. Too few items changed rank to check this.",
  "display-follows-clicks":
    "Readers stop after a click, so this exposure holds for the ranking that was served and would shift under another.",
  "display-unusable": "The display column could not measure exposure, so exposure comes from clicks.",
  "power-law": "Exposure follows a power law. The log does not contradict that, which is not proof.",
} as const;

export type BiasAssumptionCode = keyof typeof MESSAGES;

/** The assumptions with these codes. False entries are skipped, so callers can write `condition && code`. */
export function assume(...codes: (BiasAssumptionCode | false | undefined)[]): Assumption[] {
  return codes.flatMap((code) => (code ? [{ code, message: MESSAGES[code] }] : []));
}
