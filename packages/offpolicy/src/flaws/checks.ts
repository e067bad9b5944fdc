import type { Refusal } from "@feedaudit/contract";
import type { InstrumentSums } from "./instrument";

/** A test of one thing that would make the plain estimate of severity wrong. */
export interface FlawCheck {
  status: "ok";
  verdict: "passed" | "found";
  z: number;
  /** After a pass: how far severity could still be off for this reason. Null when the log sets no limit. */
  couldMiss?: number | null;
}

export type CompanyCheck = FlawCheck & { typicalityZ: number | null };

/** The checks that need feeds. The `flaws` of `checkLog` in `@feedaudit/logs` fit. */
export interface FeedFlaws {
  criticalZ: number;
  crawlers:
    | {
        status: "ok";
        verdict: "passed" | "found";
        feeds: number;
        maxLength?: number;
        maxClicks: readonly { clicks: number }[];
      }
    | Refusal;
  company: CompanyCheck | Refusal;
  appealAbove: FlawCheck | Refusal;
  context: FlawCheck | Refusal;
  /** Where the ranker's score was logged. */
  score?: FlawCheck | Refusal<"too-little-data" | "not-the-order">;
  /** Where the cells pool items, and so cannot show trust: that check, from a fit by item. */
  slopeByAppeal?: FlawCheck | Refusal;
}

/** What corrects for a ranker that knows more than the item id. The `company` of a tally from `@feedaudit/logs` fits. */
export interface Rivals {
  /** In the feeds that were sampled. */
  clicks: number;
  rivals: InstrumentSums;
}

export function isFound<Check extends { status: "ok"; verdict: string }>(
  check: Check | Refusal | undefined,
): check is Check & { verdict: "found" } {
  return check?.status === "ok" && check.verdict === "found";
}
