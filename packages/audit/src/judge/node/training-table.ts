import { correctClicks } from "@feedaudit/clickmodels";
import type { LogHandle, TableFile } from "@feedaudit/read";
import { surveyedFeeds } from "../../exposure/node/read-again";
import { pairNumbers, pick } from "../pairs";
import type { WrittenJudgments } from "../result";
import { JUDGED_ROLES, type JudgedLog } from "./judge-groups";

const ADDED = {
  corrected_click: Float32Array,
  click_weight: Float32Array,
  judged_relevance: Float32Array,
  judged_grade: Uint8Array,
};

/** Writes the log's impressions with their labels. It leaves out crawlers, refused groups, and ranks of unknown exposure. */
export async function writeTraining(
  log: LogHandle,
  judged: JudgedLog,
  file: TableFile,
  maxWeight: number = 100,
): Promise<WrittenJudgments | undefined> {
  const kept = surveyedFeeds(judged);
  const groups = new Map(
    judged.groups.flatMap(({ key, outcome }) => {
      if (outcome.status === "refused") return [];
      const placeOfPair = new Uint32Array(outcome.list.pairs.items.length);
      for (const [place, pair] of outcome.list.pairAt.entries()) placeOfPair[pair] = place;
      return [[key, { ...outcome, placeOfPair }]];
    }),
  );
  if (groups.size === 0) return undefined;
  let clippedRows = 0;
  const written = await log.writeRows(
    {
      ...file,
      columns: JUDGED_ROLES,
      added: ADDED,
      extend(key, whole) {
        const group = groups.get(key);
        if (!group) return undefined;
        const batch = kept(key, whole);
        const { feedOffsets, ranks, clicks } = batch;
        const { pairs, judgments } = group.list;
        const items = pairNumbers(pairs, batch.items);
        const corrected = correctClicks({
          ...group.looks.source,
          feedOffsets,
          items,
          ranks,
          clicks,
          maxWeight,
        });
        if (corrected.status === "refused") return undefined;
        clippedRows += corrected.clippedRows;
        const places = pick(group.placeOfPair, items);
        // Under a curve the labels are those of the kept feeds, like the top of the doubt that items share.
        const level = group.looks.source.model ? 1 : 1 / judgments.sharedDoubt.high;
        const values = {
          corrected_click: level === 1 ? corrected.labels : corrected.labels.map((label) => label * level),
          click_weight: corrected.weights.map((weight) => weight || Number.NaN),
          judged_relevance: corrected.labels.map((_, row) => judgments.relevance[places[row]]),
          judged_grade: places.map((place) => judgments.grades[place]),
        };
        return { batch, values };
      },
    },
    { ...judged.pass, sameItems: true },
  );
  const rowsLeftOut = judged.source.rows - written.rows;
  return { format: "training", path: file.path, ...written, clippedRows, maxWeight, rowsLeftOut };
}
