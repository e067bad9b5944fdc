import type { Refusal } from "@feedaudit/contract";
import { between, roundedDown } from "../measures/floor";
import type { MeasureName } from "../measures/measure";
import { type FeedSummary, summarise } from "./describe-feed";
import { flooredDiversity, type Problem } from "./problem";

/** Why a search ended before its proof was complete. */
export type StopReason = "time-limit" | "work-limit" | "gap" | "signal";

/** A feed that meets the floor, with a certificate of how far from the best it can be. */
export interface BestFeed extends FeedSummary {
  status: "ok";
  /** True when this is proven to be the very feed that enumeration would return. */
  optimal: boolean;
  /** Null when `optimal`. */
  stoppedBy: StopReason | null;
  /** No feed that meets the floor earns more. */
  upperBound: number;
  /** `upperBound / engagement − 1`. */
  gap: number;
  measure: MeasureName | "custom";
  floor: number;
  blind: boolean;
}

/** A proof that no feed meets the floor. */
export interface FloorUnreachable extends Refusal<"floor-unreachable"> {
  /** The diversity of `ranking`, the most diverse feed found. */
  highestReachable: number;
  /** No feed is more diverse than this. */
  highestUpperBound: number;
  /** True when `highestReachable` is proven to be the maximum, within 1e-9. */
  highestProven: boolean;
  ranking: number[];
}

/** The search stopped with neither a feed that meets the floor nor a proof that none does. */
export interface SearchStopped extends Refusal<"search-stopped"> {
  stoppedBy: StopReason;
  /** The diversity of the most diverse feed found. */
  highestFound: number;
  /** No feed is more diverse than this. */
  highestUpperBound: number;
}

/** A search's best feed, a bound on what it was maximising, and why it stopped if it did not finish. */
export interface Finding {
  feed: Int32Array;
  upperBound: number;
  stoppedBy: StopReason | null;
}

export function relativeGap(value: number, upperBound: number): number {
  return upperBound > value ? upperBound / value - 1 : 0;
}

export function feedFound(problem: Problem, { feed, upperBound, stoppedBy }: Finding): BestFeed {
  const summary = summarise(problem, feed);
  const bound = Math.max(upperBound, summary.engagement);
  return {
    status: "ok",
    optimal: stoppedBy === null,
    stoppedBy,
    ...summary,
    upperBound: bound,
    gap: stoppedBy === null ? 0 : relativeGap(summary.engagement, bound),
    measure: problem.measureName,
    floor: problem.floor,
    blind: problem.blind,
  };
}

export function floorUnreachable(
  problem: Problem,
  { feed, upperBound, stoppedBy }: Finding,
): FloorUnreachable {
  const highest = flooredDiversity(problem, feed);
  const reach = stoppedBy === null ? `is ${roundedDown(highest)}` : `lies ${between(highest, upperBound)}`;
  return {
    status: "refused",
    reason: "floor-unreachable",
    message: `No ${feedAtFloor(problem)}. The highest that can be reached ${reach}.`,
    highestReachable: highest,
    highestUpperBound: Math.max(upperBound, highest),
    highestProven: stoppedBy === null,
    ranking: Array.from(feed),
  };
}

export function searchStopped(
  problem: Problem,
  { feed, upperBound }: Finding,
  stoppedBy: StopReason,
): SearchStopped {
  const highest = flooredDiversity(problem, feed);
  const ending = stoppedBy === "signal" ? "was interrupted" : `reached its ${stoppedBy.replace("-", " ")}`;
  return {
    status: "refused",
    reason: "search-stopped",
    message:
      `The search ${ending} before it could find, or rule out, a ${feedAtFloor(problem, "that reaches")}. ` +
      `The highest that can be reached lies ${between(highest, upperBound)}: search for longer, or lower the floor.`,
    stoppedBy,
    highestFound: highest,
    highestUpperBound: upperBound,
  };
}

function feedAtFloor({ slots, viewpoints, blind, floor }: Problem, verb = "reaches"): string {
  const kind = blind ? "a displayed" : "an exposed";
  return `feed of ${slots} ${slots === 1 ? "slot" : "slots"} and ${viewpoints} viewpoints ${verb} ${kind} diversity of ${floor}`;
}
