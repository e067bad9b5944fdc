import { type Assumption, checkOptionNames, InputError, type Refusal, refuse } from "@feedaudit/contract";
import { type AuditCells, checkCounts } from "../bias/fit-input";
import { checkNumber, type Domain, POSITIVE, PROBABILITY, RANK, readColumn } from "../input/columns";
import { checkChoice } from "../input/options";
import { sumOf } from "../statistics/algebra";
import { normalCritical } from "../statistics/distributions";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import { costliestSeverity, lossPerSwap, varianceOfOneFeed } from "./swap-effects";
import { clicksPerFeed, evenTraffic, loggedTraffic, type Slot, withFall } from "./traffic";

/** What an experiment is to achieve, and with how much traffic. */
export interface SwapGoal extends LevelOption {
  /** The half-width wanted of the interval on severity. 0.1 by default. */
  precision?: number;
  /** The share of feeds with a swap. 0.1 by default. */
  share?: number;
  /** The severity to expect. Without it, the plan is for the costliest. */
  severity?: number;
  /** Gives the plan a duration. */
  feedsPerDay?: number;
}

/** Today's traffic, as either `cells` or `clickRate`. */
export interface SwapPlanInput extends SwapGoal {
  /** A log's counts, such as a tally's `cells`. */
  cells?: AuditCells;
  /** With `cells`: `scrolled` if the log stops where each reader stopped. */
  length?: "served" | "scrolled";
  /** With `cells`: false if their ranks are not those served, so that only their totals count. */
  ordered?: boolean;
  /** Clicks per impression: one rate for the whole feed, or a list with one for each rank. */
  clickRate?: number | ArrayLike<number>;
  /** With one `clickRate`: the rows in a feed. 10 by default. */
  slots?: number;
}

/** An experiment that swaps one share of feeds. */
export interface SwapDesign {
  share: number;
  /** Feeds to serve, swapped or not, for an even chance of the precision or better. */
  feeds: number;
  days?: number;
  /** The share of all clicks lost while it runs: at `severity`, or else at its worst. Negative for a gain. */
  cost: number;
  /** The most that it costs at any severity. */
  worstCost: number;
}

export interface SwapPlan extends SwapDesign {
  status: "ok";
  precision: number;
  level: number;
  severity?: number;
  clicksPerFeed: number;
  feedsPerDay?: number;
  /** The same precision at a range of shares. */
  alternatives: SwapDesign[];
  assumptions: Assumption[];
}

export type PlanRefusal = Refusal<"too-little-data" | "nothing-to-swap">;

const SHARE: Domain = { ...PROBABILITY, min: 1e-9, expected: "a share above 0 and at most 1, such as 0.1" };
const PRECISION: Domain = {
  min: 1e-6,
  max: 1,
  whole: false,
  expected: "a half-width above 0 and at most 1, such as 0.1",
};
const SEVERITY: Domain = { min: 0, max: 10, whole: false, expected: "a severity from 0 to 10" };
const SHARES = [0.01, 0.05, 0.1, 0.2, 0.5, 1];
/** Where clicks by rank are unknown, they fall as under this severity, plus a ranker that puts better items first. */
const USUAL_SEVERITY = 1;
const USUAL_APPEAL_FALL = 0.5;
/** The feeds needed go as one over the click rate, which fewer clicks leave uncertain by over a fifth. */
const MIN_CLICKS = 100;

/** Fills in a goal's defaults, and rejects a malformed one. */
export function checkSwapGoal(
  goal: SwapGoal,
): SwapGoal & { precision: number; share: number; level: number } {
  const { precision = 0.1, share = 0.1, severity, feedsPerDay } = goal;
  return {
    precision: checkNumber("precision", precision, PRECISION),
    share: checkNumber("share", share, SHARE),
    level: checkLevel(goal.level),
    ...(severity !== undefined && { severity: checkNumber("severity", severity, SEVERITY) }),
    ...(feedsPerDay !== undefined && { feedsPerDay: checkNumber("feedsPerDay", feedsPerDay, POSITIVE) }),
  };
}

function readTraffic(input: SwapPlanInput): { traffic: Slot[]; byRank: boolean; clicks?: number } {
  const { cells, clickRate, slots, length, ordered = true } = input;
  checkChoice("length", length, ["served", "scrolled"]);
  checkChoice("ordered", ordered, [true, false]);
  if ((cells === undefined) === (clickRate === undefined)) {
    throw new InputError({ argument: "clickRate", value: clickRate, expected: "either it or a log" });
  }
  const rates = typeof clickRate === "object" ? clickRate : [clickRate as number];
  if (!cells && rates?.length === 1) {
    const rate = checkNumber("clickRate", rates[0], PROBABILITY);
    return { traffic: evenTraffic(Array(checkNumber("slots", slots ?? 10, RANK)).fill(rate)), byRank: false };
  }
  if (slots !== undefined) {
    throw new InputError({ argument: "slots", value: slots, expected: "it only with a single `clickRate`" });
  }
  if (!cells)
    return { traffic: evenTraffic(Array.from(readColumn("clickRate", rates, PROBABILITY))), byRank: true };
  const counts = checkCounts(cells);
  const clicks = sumOf(counts.clicks);
  return { traffic: loggedTraffic(counts, length === "scrolled"), byRank: ordered, clicks };
}

/**
 * How many feeds a swap experiment needs to fix severity within `precision`, and what share of clicks it costs.
 * Only clicks by rank are used, so it holds for any ranker.
 */
export function planSwaps(input: SwapPlanInput): SwapPlan | PlanRefusal {
  checkOptionNames(input, [
    "cells",
    "length",
    "ordered",
    "clickRate",
    "slots",
    "precision",
    "share",
    "severity",
    "feedsPerDay",
    "level",
  ]);
  const goal = checkSwapGoal(input);
  const { traffic: given, byRank, clicks = MIN_CLICKS } = readTraffic(input);
  if (clicks < MIN_CLICKS) {
    return refuse(
      "too-little-data",
      `Clicks in the log number ${clicks}, and a plan needs ${MIN_CLICKS} to know their rate. Use a longer log, or \`clickRate\` in place of one.`,
    );
  }
  const fall = (goal.severity ?? USUAL_SEVERITY) + USUAL_APPEAL_FALL;
  const traffic = byRank ? given : withFall(given, fall);
  const costliest = costliestSeverity(traffic);
  // An assumed fall was built on the usual severity, so the feeds needed are too.
  const severity = goal.severity ?? (byRank ? costliest : USUAL_SEVERITY);
  if (!(varianceOfOneFeed(traffic, severity, goal.share) > 0)) {
    return refuse(
      "nothing-to-swap",
      "A swap tells something only in feeds of two rows or more, where some rows are clicked and some are not. Give traffic that has such feeds.",
    );
  }
  const [loss, worstLoss] = [goal.severity ?? costliest, costliest].map((each) => lossPerSwap(traffic, each));
  const design = (share: number): SwapDesign => {
    const margin = normalCritical(goal.level) * Math.sqrt(varianceOfOneFeed(traffic, severity, share));
    const feeds = Math.ceil((margin / goal.precision) ** 2);
    const days = goal.feedsPerDay && feeds / goal.feedsPerDay;
    return {
      share,
      feeds,
      ...(days && { days }),
      cost: share * loss,
      worstCost: share * Math.max(loss, worstLoss),
    };
  };
  const assumedFall = {
    code: "fall-assumed",
    message: `Clicks by served rank are unknown, so they are taken to fall as rank^-${Number(fall.toFixed(2))}. The cost rests on that most. To do better, plan from a \`clickRate\` for each rank.`,
  };
  return {
    status: "ok",
    ...goal,
    ...design(goal.share),
    clicksPerFeed: clicksPerFeed(traffic),
    alternatives: [...new Set([...SHARES, goal.share])].sort((first, second) => first - second).map(design),
    assumptions: byRank ? [] : [assumedFall],
  };
}
