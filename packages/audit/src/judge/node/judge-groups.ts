import { Judge, type JudgedRows } from "@feedaudit/clickmodels";
import type { Refusal } from "@feedaudit/contract";
import type { Cells, Survey } from "@feedaudit/logs";
import { type LogHandle, type Needs, type PassOptions, queryParts, type Source } from "@feedaudit/read";
import { ClickFall } from "../../exposure/click-fall";
import { foldAgain } from "../../exposure/node/read-again";
import { noFold, surveyForExposure } from "../../exposure/node/survey-log";
import { type JudgedList, listJudgments } from "../judged-list";
import type { Looks } from "../looks";
import { type Pairs, pairNumbers, pairsOf, pick } from "../pairs";
import { allowForTastes, measureTastes, type Tastes } from "../reader-tastes";
import { type LogFacts, logFacts, refuseThinned } from "../summarise";
import type { JudgeOptions } from "./options";

export const JUDGED_ROLES: Needs = {
  feed: "optional",
  item: "required",
  rank: "required",
  click: "required",
};

/** How much each row of a group was looked at, or why that is unknown. */
export type LooksOf = (key: string | null, survey: Survey, source: Source) => Promise<Looks | Refusal>;

/** A log's groups, each with an outcome or a refusal. Each step keeps only what the next needs, since counts take most of the memory. */
interface GroupedLog<Outcome> {
  source: Source;
  groups: {
    key: string | null;
    survey: Pick<Survey, "leftOut">;
    outcome: ({ status: "ok"; looks: Looks; facts: LogFacts } & Outcome) | Refusal;
  }[];
  /** Gives a later pass the same item key. */
  pass: PassOptions;
}

type Surveyed = GroupedLog<{ pairs: Pairs; tastes: Tastes; cells?: Cells }>;
type Evidence = GroupedLog<{ pairs: Pairs; tastes: Tastes; judge: Judge }>;
export type JudgedLog = GroupedLog<{ list: JudgedList }>;

/** A judge takes scratch memory in proportion to a batch. */
const BATCH_CELLS = 2 ** 16;

function idsFor(pairs: Pairs, numbers: Uint32Array): Pick<JudgedRows, "items" | "queries"> {
  const items = pairNumbers(pairs, numbers);
  return { items, ...(pairs.hasQueries && { queries: pick(pairs.queryOf, items) }) };
}

function addCells(judge: Judge, pairs: Pairs, { items, ranks, impressions, clicks }: Cells): void {
  for (let start = 0; start < items.length; start += BATCH_CELLS) {
    const end = start + BATCH_CELLS;
    judge.add({
      ...idsFor(pairs, items.subarray(start, end)),
      ranks: ranks.subarray(start, end),
      impressions: impressions.subarray(start, end),
      clicks: clicks.subarray(start, end),
    });
  }
}

/** Keeps of each survey only the counts that fill a judge. Under a model of readers, counts will not do. */
async function surveyGroups(log: LogHandle, options: JudgeOptions, looksOf: LooksOf): Promise<Surveyed> {
  const surveyed = await surveyForExposure(log, options, noFold(JUDGED_ROLES), { itemTexts: true });
  const { source, pass } = surveyed;
  options.onProgress?.({ stage: "estimating" });
  const groups: Surveyed["groups"] = [];
  for (const { key, survey, itemTexts = [] } of surveyed.groups) {
    const { tally, leftOut } = survey;
    const { items, ranks, impressions, clicks } = tally.cells;
    const looks = (!options.force && refuseThinned(survey)) || (await looksOf(key, survey, source));
    if (looks.status === "refused") {
      groups.push({ key, survey: { leftOut }, outcome: looks });
      continue;
    }
    const pairs = pairsOf(itemTexts, queryParts(source.columns.item ?? []));
    const fall = new ClickFall({ ...options, saved: looks.saved }).add(tally.cells);
    const outcome = {
      status: "ok" as const,
      looks,
      facts: { ...logFacts(survey, looks), doubts: fall.doubts(tally.cells) },
      pairs,
      tastes: measureTastes(survey.sample, pairs),
      cells: looks.source.model ? undefined : { items, ranks, impressions, clicks },
    };
    groups.push({ key, survey: { leftOut }, outcome });
  }
  return { source, groups, pass };
}

function fillJudges(surveyed: Surveyed): Evidence {
  const groups = surveyed.groups.map(({ outcome, ...group }): Evidence["groups"][number] => {
    if (outcome.status === "refused") return { ...group, outcome };
    const { pairs, cells, ...known } = outcome;
    const judge = new Judge(known.looks.source);
    if (cells) addCells(judge, pairs, cells);
    return { ...group, outcome: { ...known, pairs, judge } };
  });
  return { ...surveyed, groups };
}

/** Each group's clicks and looks. It takes one pass, and a second where looks depend on the rows above. */
export async function gatherEvidence(
  log: LogHandle,
  options: JudgeOptions,
  looksOf: LooksOf,
): Promise<Evidence> {
  const evidence = fillJudges(await surveyGroups(log, options, looksOf));
  const waiting = new Map(
    evidence.groups.flatMap(({ key, outcome }) =>
      outcome.status === "ok" && outcome.looks.source.model ? [[key, outcome]] : [],
    ),
  );
  if (waiting.size === 0) return evidence;
  await foldAgain(
    log,
    evidence,
    {
      columns: JUDGED_ROLES,
      start(key) {
        const group = waiting.get(key);
        return group && Object.assign(group, { judge: new Judge(group.looks.source) });
      },
      add: (group, { feedOffsets, items, ranks, clicks }) =>
        group?.judge.add({ feedOffsets, ranks, clicks, ...idsFor(group.pairs, items) }),
    },
    evidence.pass,
  );
  return evidence;
}

export function judgeGroups(evidence: Evidence, gradeEdges: number[] | undefined): JudgedLog {
  const groups = evidence.groups.map(({ outcome, ...group }): JudgedLog["groups"][number] => {
    if (outcome.status === "refused") return { ...group, outcome };
    const { looks, facts, pairs, tastes, judge } = outcome;
    const judgments = judge.finish({ gradeEdges, feedsByClicks: facts.feedsByClicks });
    if (judgments.status === "refused") return { ...group, outcome: judgments };
    allowForTastes(judgments, tastes);
    return { ...group, outcome: { status: "ok", looks, facts, list: listJudgments(judgments, pairs) } };
  });
  return { ...evidence, groups };
}
