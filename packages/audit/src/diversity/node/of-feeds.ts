import { InputError } from "@feedaudit/contract";
import { ServedDiversity } from "@feedaudit/ranking";
import type { Folded, LogHandle, Needs } from "@feedaudit/read";
import type { Weighting } from "../../exposure/attention";
import { ClickFall } from "../../exposure/click-fall";
import { bothPasses, withIfReadable } from "../../exposure/node/read-again";
import { noFold } from "../../exposure/node/survey-log";
import { reportGroups } from "../../log-report";
import { planTable } from "../../node/outputs";
import { pickOptions } from "../../option-rules";
import type { DiversityReport, DiversityResult, FeedDiversity } from "../result";
import { explainAttention, fallUnder, givenAttention, loggedAttention } from "./attention";
import { type DiversityOptions, MEASURE_RULES } from "./options";
import { COLUMNS, servedFeeds, UNDER_FLOOR, writeUnderFloor } from "./under-floor";

/** `rerank` writes its ranks beside the served ones. The clicks belong to those, and say nothing of attention by these. */
function hasNewRanks({ columnNames }: LogHandle, { rank = "" }: DiversityOptions): boolean {
  const isNew = (name: string): boolean => /^new_rank(_\d|$)/.test(name);
  return isNew(rank) && columnNames.some((name) => !isNew(name) && /rank|pos|slot/i.test(name));
}

/** Each served feed's diversity, from a log's rows. */
export async function diversityOfFeeds(log: LogHandle, options: DiversityOptions): Promise<DiversityReport> {
  const { floor, severity, exposure, rank } = options;
  if ((severity ?? exposure) === undefined && hasNewRanks(log, options))
    throw new InputError({
      argument: "exposure",
      value: exposure,
      expected: `a saved audit of the served ranks, or its \`severity\`, since no click was made at the ranks in ${rank}`,
    });
  const file = await planTable(options, UNDER_FLOOR);
  // A log that lacks a column is told so before any pass over it.
  await log.findColumns(COLUMNS);
  const given = await givenAttention(options);
  const { source: surveyed, attentionOf } = given
    ? { source: undefined, attentionOf: given }
    : await loggedAttention(log, options);
  // Only entropy can wait until the end to learn how many viewpoints there are.
  const viewpoints =
    options.viewpoints ?? (options.measure === "target" ? await findViewpoints(log) : undefined);
  const measureFeeds = (extra: Needs): Promise<Folded<{ feeds: ServedDiversity; fall: ClickFall }>> =>
    log.fold(
      {
        columns: { ...COLUMNS, reader: "optional", ...extra },
        borrows: true,
        start(key) {
          const weighting = attentionOf(key);
          const attention = weighting.status === "ok" && {
            ...weighting.options,
            uncertainty: weighting.uncertainty,
          };
          const measure = { ...pickOptions(options, MEASURE_RULES), viewpoints: viewpoints?.length };
          const feeds = new ServedDiversity({ ...measure, ...attention, detailed: true, floor });
          return { feeds, fall: extra.click ? fallUnder(weighting, options) : new ClickFall({}) };
        },
        add({ feeds, fall }, batch) {
          feeds.add(servedFeeds(batch));
          fall.add(batch);
        },
      },
      { viewpoints, severalViewpoints: true, feedHashes: true },
    );
  const checksGiven = (severity ?? exposure) !== undefined && !hasNewRanks(log, options);
  const {
    source,
    groups,
    viewpointLabels = [],
  } = await (checksGiven ? withIfReadable({ click: "required" }, measureFeeds) : measureFeeds({}));
  const read = bothPasses(source, surveyed);
  const labels = viewpoints ? [...viewpoints] : viewpointLabels.toSorted();
  const numbers = new Map((viewpoints ?? viewpointLabels).map((label, number) => [label, number]));
  const measured = new Map<string | null, Weighting | undefined>();
  const report = reportGroups(
    { source: read, groups },
    ({ key, state: { feeds, fall } }): DiversityResult => {
      const served = feeds.finish({ viewpoints: labels.length });
      if (served.status === "refused") return served;
      const choice = attentionOf(key);
      const weighting = served.exposed.status === "ok" && choice.status === "ok" ? choice : undefined;
      measured.set(key, weighting);
      const { byViewpoint: shares = [] } = served;
      const byViewpoint = labels.map((label) => ({ label, ...shares[numbers.get(label) as number] }));
      const result: FeedDiversity = { ...explainAttention(served, choice, labels, fall), byViewpoint };
      if (weighting?.shiftsOf && result.exposed.status === "ok") {
        const { interval, gradient } = feeds.exposedOnCurve(labels.length);
        result.exposed.onCurve = { ...weighting.shiftsOf(gradient), interval };
      }
      return result.attention?.source === "scrolled" ? withoutBurial(result) : result;
    },
  );
  if (!file || measured.size === 0) return report;
  return { ...report, written: await writeUnderFloor(log, file, options, labels, measured) };
}

/** A scrolled log lacks what lay below the last row seen, so it cannot show what was buried there. */
function withoutBurial({ randomOrder: _, ...result }: FeedDiversity): FeedDiversity {
  const unknown = {
    ratio: null,
    ratioInterval: null,
    ratioBounds: null,
    ranksLower: null,
    ranksLowerInterval: null,
    verdict: "unclear",
  } as const;
  return {
    ...result,
    burial: null,
    burialInterval: null,
    byViewpoint: result.byViewpoint.map((share) => ({ ...share, ...unknown })),
    assumptions: result.assumptions.filter(({ code }) => code !== "exposure-taken-as-exact"),
  };
}

async function findViewpoints(log: LogHandle): Promise<string[] | undefined> {
  return (await log.fold(noFold(COLUMNS), { severalViewpoints: true })).viewpointLabels?.toSorted();
}
