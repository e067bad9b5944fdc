import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import { checkClickFilter, type Survey } from "@feedaudit/logs";
import { clicksPerLook } from "./clicks-per-look";
import type { JudgedList } from "./judged-list";
import type { Looks } from "./looks";
import { findOpportunities } from "./opportunities";
import type { JudgmentSummary } from "./result";

const ONLY_CLICKED: Assumption = {
  code: "only-clicked-feeds",
  message:
    "The log lacks feeds without a click. It shows how items compare, but only roughly how likely a click is at all, so every interval is wide by a factor that all share.",
};

/** What a summary says of the log itself. */
export type LogFacts = Pick<JudgmentSummary, "impressions" | "clicks" | "clicksPerLook"> & {
  /** Where feeds were kept for their clicks: how many have none, one, and so on. */
  feedsByClicks?: number[];
  /** What its clicks say against a severity that was given. */
  doubts?: Assumption[];
};

/** No curve makes up for unclicked rows that are missing, so this holds under a given one too. */
export function refuseThinned({ tally: { profiles, cells } }: Survey): Refusal | undefined {
  const filter = profiles && checkClickFilter(profiles, cells);
  if (filter?.verdict !== "filtered-on-clicks" || filter.minClicks > 0) return undefined;
  return refuse(filter.verdict, filter.message);
}

export function logFacts(survey: Survey, { source, basis }: Looks): LogFacts {
  const { tally } = survey;
  const { impressions, clicks } = tally.totals;
  const { profiles } = tally;
  const filter = profiles && checkClickFilter(profiles, tally.cells);
  if (!profiles || filter?.status !== "ok" || filter.minClicks === 0) {
    const perLook = clicksPerLook({ survey, looks: source, isShared: basis.source === "saved" });
    return { impressions, clicks, clicksPerLook: perLook };
  }
  const counts: number[] = [];
  profiles.clickCounts.forEach((count, at) => {
    if (count >= filter.minClicks) counts[count] = (counts[count] ?? 0) + profiles.feeds[at];
  });
  return { impressions, clicks, feedsByClicks: Array.from(counts, (feeds) => feeds ?? 0) };
}

export function summarise({
  list,
  looks: { basis, forced },
  facts,
}: {
  list: JudgedList;
  looks: Looks;
  facts: LogFacts;
}): JudgmentSummary {
  const { judgments, pairs, order, queries } = list;
  const { gradeEdges, leansOnPrior, unexposedRows, level, assumptions } = judgments;
  const grades = [0, ...gradeEdges].map((from, grade) => ({ grade, from, judged: 0, leanOnPrior: 0 }));
  for (let at = 0; at < order.length; at++) {
    const grade = grades[judgments.grades[at]];
    grade.judged++;
    grade.leanOnPrior += leansOnPrior[at];
  }
  const lacksFeeds = judgments.sharedDoubt.low < 1;
  const others = assumptions.filter(({ code }) => code !== ONLY_CLICKED.code);
  return {
    status: "ok",
    basis,
    judged: order.length,
    ...(pairs.hasQueries && { queries: queries.length }),
    impressions: facts.impressions,
    clicks: facts.clicks,
    clicksPerLook: facts.clicksPerLook,
    ...(lacksFeeds && { onlyClickedFeeds: true }),
    leanOnPrior: grades.reduce((sum, { leanOnPrior }) => sum + leanOnPrior, 0),
    unexposedRows,
    level,
    grades,
    ...findOpportunities(list),
    assumptions: [...(facts.doubts ?? []), ...(lacksFeeds ? [ONLY_CLICKED, ...others] : assumptions)],
    ...(forced && { forced }),
  };
}
