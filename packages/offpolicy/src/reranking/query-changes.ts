import { checkOptionNames, type Estimate } from "@feedaudit/contract";
import { levelOfEach, type Verdict, verdictOnGain } from "../statistics/comparisons";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import {
  type Critical,
  criticalFor,
  EXACT,
  FEW_REWARDED,
  type Reach,
  skewedMargins,
  together,
} from "./margins";

/** What a target changes for one query. */
export interface QueryChange<Query = number> {
  query: Query;
  feeds: number;
  /** Reward per feed, as served. */
  logged: number;
  /** The target's reward per feed, less that. */
  difference: Estimate;
  verdict: Verdict;
}

/**
 * The queries that gain and lose most in all, clear ones first. Their estimates were picked for being extreme, so they
 * overstate. Their intervals allow for that: those of all the `compared` queries hold together.
 */
export interface ChangedQueries<Query = number> {
  /** The queries with enough rewarded feeds to be judged. */
  compared: number;
  gains: QueryChange<Query>[];
  losses: QueryChange<Query>[];
}

/** Sums over the feeds of one query. */
export interface QuerySums {
  query: number;
  feeds: number;
  rewardedFeeds: number;
  logged: number;
  change: number;
  squares: number;
  /** How much less and more its unserved items could earn. */
  below: number;
  above: number;
}

export function emptyQuery(query: number, feeds: number): QuerySums {
  return { query, feeds, rewardedFeeds: 0, logged: 0, change: 0, squares: 0, below: 0, above: 0 };
}

const LISTED = 5;
/** Working out the error of the exposure costs more, so only this many on each side get it. */
const SHORTLISTED = 20;

/** `spread` is that of the whole log, since one query has too few rewards to show its heavy moves or its readers' tastes. */
export function changedQueries(
  all: Iterable<QuerySums>,
  level: number,
  spread: Parameters<typeof skewedMargins>[1] & { widening: number },
  modelError: (sums: QuerySums, critical: Critical) => Reach,
): ChangedQueries {
  const compared = [...all].filter(({ rewardedFeeds }) => rewardedFeeds >= FEW_REWARDED);
  const criticals = new Map<number, Critical>();
  const judge = (sums: QuerySums, errorOf: typeof modelError): QueryChange => {
    const { query, feeds, rewardedFeeds, change } = sums;
    // Past a thousand feeds, Student's value hardly changes.
    const size = Math.min(rewardedFeeds, 1000);
    const critical = criticals.get(size) ?? criticalFor(levelOfEach(level, compared.length), size);
    criticals.set(size, critical);
    const own =
      (spread.widening ** 2 * Math.max(0, sums.squares - change ** 2 / feeds) * feeds) / (feeds - 1);
    const sampling = { variance: own, ...skewedMargins(own, spread, critical) };
    const { variance, below, above } = together(sampling, errorOf(sums, critical));
    const interval = {
      low:
        Math.max(change - below - sums.below, spread.isSigned ? -Infinity : Math.min(change, -sums.logged)) /
        feeds,
      high: (change + above + sums.above) / feeds,
      level,
    };
    const difference = { estimate: change / feeds, standardError: Math.sqrt(variance) / feeds, interval };
    return { query, feeds, logged: sums.logged / feeds, difference, verdict: verdictOnGain(interval) };
  };
  const extremes = (sign: number): QueryChange[] => {
    const first = (
      some: QuerySums[],
      errorOf: typeof modelError,
      count: number,
    ): [QuerySums, QueryChange][] =>
      some
        .map((sums): [QuerySums, QueryChange] => [sums, judge(sums, errorOf)])
        .sort(
          ([one, ofOne], [other, ofOther]) =>
            Number(ofOne.verdict === "inconclusive") - Number(ofOther.verdict === "inconclusive") ||
            sign * (other.change - one.change),
        )
        .slice(0, count);
    const moved = compared.filter(({ change, logged }) => sign * change > 1e-9 * Math.abs(logged));
    const shortlist = first(moved, () => EXACT, SHORTLISTED).map(([sums]) => sums);
    return first(shortlist, modelError, LISTED).map(([, judged]) => judged);
  };
  return { compared: compared.length, gains: extremes(1), losses: extremes(-1) };
}

/** The same list, from feeds that a model of your own has valued one by one. */
export class QueryChanges {
  private readonly queries = new Map<number, QuerySums>();
  private squares = 0;
  private cubes = 0;

  /** Adds a feed: its reward as served, its value under the target, and the most that its unserved items could add. */
  add(query: number, logged: number, target: number, room: number = 0): void {
    const sums = this.queries.get(query) ?? emptyQuery(query, 0);
    if (sums.feeds++ === 0) this.queries.set(query, sums);
    const change = target - logged;
    if (logged !== 0) sums.rewardedFeeds++;
    sums.logged += logged;
    sums.change += change;
    sums.squares += change ** 2;
    sums.above += room;
    this.squares += change ** 2;
    this.cubes += change ** 3;
  }

  /**
   * `modelError` is the standard error that the model adds to a change, as a share of the logged reward. `widening` is a
   * factor on the sampling error, for readers who return.
   */
  finish(options: LevelOption & { modelError?: number; widening?: number } = {}): ChangedQueries {
    checkOptionNames(options, ["level", "modelError", "widening"]);
    const spread = {
      skew: this.squares && this.cubes / this.squares,
      isSigned: false,
      widening: options.widening ?? 1,
    };
    return changedQueries(
      this.queries.values(),
      checkLevel(options.level),
      spread,
      ({ logged }, { normal }) => {
        const error = (options.modelError ?? 0) * Math.abs(logged);
        return { variance: error ** 2, below: normal * error, above: normal * error };
      },
    );
  }
}
