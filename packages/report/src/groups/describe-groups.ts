import type { GroupComparison, GroupFindings, Source } from "@feedaudit/audit";
import { answerPart, type Part, type Section, section } from "../document";
import { capitalised, count, counted } from "../format";
import { comparisonFinding, comparisonHeadline, comparisonHighlights } from "./describe-comparisons";
import { groupChart } from "./group-chart";
import { commonAssumptions, eachGroup, groupNotes } from "./group-notes";
import { groupTable } from "./group-table";
import { across, figureName, groupNoun } from "./wording";

export type Grouped<Result> = {
  source: Source;
  groups: (Result & { key: string })[];
} & Partial<GroupFindings>;

/** A chart and a table for each figure: one, unless there are several targets. */
function figureSections(
  comparisons: GroupComparison[],
  source: Source,
  notes: Map<string, string | undefined>,
): Section[] {
  const { periods, columns } = source;
  const split = [columns.by?.[0], periods?.every].filter(Boolean).join(" and ") || "group";
  return [...new Set(comparisons.map(({ of }) => of))].map((of, index) => {
    const own = comparisons.filter((comparison) => comparison.of === of);
    return section(
      `${capitalised(figureName(own[0]))}, by ${split}`,
      groupChart(own, index === 0 ? "groups" : `groups-${index + 1}`, source),
      groupTable(own, capitalised(groupNoun(source)), notes),
    );
  });
}

/** One account of a log that was split: whether its groups differ, then each one's figure, refusal and warnings. */
export function describeGroups<Result>(
  { source, groups, comparisons = [], refused = [] }: Grouped<Result>,
  describe: (result: Result) => Part,
): Part {
  const parts = groups.map((group) => ({ ...describe(group), key: group.key }));
  const noun = groupNoun(source);
  const reasons = new Map(refused.map(({ key, reason }) => [key, reason]));
  const notes = new Map(
    parts.map(({ key, standing }) => [
      key,
      reasons.get(key) ?? (standing === "forced" ? "forced" : undefined),
    ]),
  );
  const assumptions = commonAssumptions(parts);
  const isRefused = parts.every(({ standing }) => standing === "refusal");
  const isCompared = comparisons.length > 0;
  const all = counted(parts.length, noun);
  const part = answerPart({
    forced: parts.some(({ standing }) => standing === "forced"),
    headline: isCompared
      ? comparisonHeadline(comparisons, source)
      : parts.length === 1
        ? parts[0].headline
        : isRefused
          ? `None of the ${all} has an answer.`
          : `Each of the ${all} has its own result.`,
    finding: [
      isCompared
        ? comparisonFinding(comparisons)
        : `Nothing is compared ${across(source)}, since no two have a figure with an interval.`,
      refused.length > 0 &&
        `${count(refused.length)} of ${all} had a refusal, and may differ in ways that this cannot show.`,
    ],
    highlights: comparisonHighlights(comparisons),
    sections: [
      figureSections(comparisons, source, notes),
      groupNotes(parts, { comparisons, refused }, assumptions, noun),
      eachGroup(
        parts,
        assumptions.filter(({ groups: some, of }) => some === of),
        noun,
        !isCompared,
      ),
    ],
    assumptions: assumptions.map(({ code, message, groups: some, of }) => ({
      code,
      message: some < of ? `${message} (${count(some)} of ${counted(of, noun)})` : message,
    })),
  });
  return isRefused ? { ...part, standing: "refusal" } : part;
}
