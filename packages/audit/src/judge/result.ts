import type { ClickModel } from "@feedaudit/clickmodels";
import type { Assumption, Interval, Refusal } from "@feedaudit/contract";
import type { GroupEstimate } from "@feedaudit/offpolicy";
import type { LogReport } from "../log-report";

/** What said how much each row was looked at. */
export type LookBasis =
  | { source: "audit" | "saved"; curve: { rank: number; exposure: number }[]; trust: boolean }
  | { source: "readers"; curve: { rank: number; exposure: number }[]; model: ClickModel["name"] }
  | { source: "posited"; severity: number };

/** A result that is clearly better than those on top of its query, or on top and clearly worse than those below. */
export interface Misplaced {
  /** Absent where the log has no queries. */
  query?: string;
  item: string;
  relevance: number;
  interval: Interval;
  /** The geometric mean of its ranks. */
  usualRank: number;
  impressions: number;
  /** The mean relevance of the results that it is set against. */
  rivalRelevance: number;
  /** The clicks that trading places with an average one of those would have added to this log. */
  clicksToGain: number;
}

/** What a query's results would have earned had the best of them got the most looks. */
export interface QueryGain {
  query: string;
  results: number;
  clicks: number;
  clicksToGain: number;
}

/** Where to look first. Each list holds the largest gains, up to 20. `evaluate` gives a change's value with an interval. */
export interface Opportunities {
  buried: { count: number; largest: Misplaced[] };
  poorOnTop: { count: number; largest: Misplaced[] };
  queryGains: QueryGain[];
}

/** A log's judgments in brief. The files hold each one. */
export interface JudgmentSummary extends Opportunities {
  status: "ok";
  basis: LookBasis;
  /** The items, or (query, item) pairs, that were judged. */
  judged: number;
  /** Absent where the log has none. */
  queries?: number;
  impressions: number;
  clicks: number;
  /** The mean relevance of what was looked at, where a plain curve gives the looks and no feed was dropped. */
  clicksPerLook?: GroupEstimate;
  /** How many judgments owe more to the prior than to their own clicks. */
  leanOnPrior: number;
  /** Impressions at ranks whose exposure is unknown. They count toward no relevance. */
  unexposedRows: number;
  /** Set where the log lacks the feeds without a click, so that the level of all relevances is in doubt. */
  onlyClickedFeeds?: true;
  level: number;
  /** Each grade, the relevance at which it begins, and its judgments. */
  grades: { grade: number; from: number; judged: number; leanOnPrior: number }[];
  assumptions: Assumption[];
  forced?: true;
}

export type JudgmentResult = JudgmentSummary | Refusal;

/** A file that was written. */
export interface WrittenJudgments {
  format: "judgments" | "qrels" | "opensearch" | "quepid" | "training";
  path: string;
  rows: number;
  /** Cells of a CSV file that got an apostrophe in front, since a spreadsheet would run them as formulas. */
  guardedCells?: number;
  /** In qrels, the fields whose whitespace, `%` and `#` are percent-encoded. */
  encoded?: ("query" | "item")[];
  /** In a training table, the rows whose weight was cut to `maxWeight`, and those that it lacks. */
  clippedRows?: number;
  maxWeight?: number;
  rowsLeftOut?: number;
}

/** Nothing is written where every group was refused. */
export type JudgmentReport = LogReport<JudgmentResult> & { written: WrittenJudgments[] };
