import { correctClicks } from "@feedaudit/clickmodels";
import type { LogHandle, TableFile } from "@feedaudit/read";
import { surveyedFeeds } from "../../exposure/node/read-again";
import { pairNumbers } from "../pairs";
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
      const { pairs, pairAt, judgments } = outcome.list;
      const byPair = new Float32Array(2 * pairs.itemOf.length);
      pairAt.forEach((pair, at) => {
        byPair[2 * pair] = judgments.relevance[at];
        byPair[2 * pair + 1] = judgments.grades[at];
      });
      return [[key, { ...outcome, byPair }]];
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
        // A curve's labels run high on a log of only clicked feeds, by the factor that lifts each interval's top.
        const level = group.looks.source.model ? 1 : 1 / judgments.sharedDoubt.high;
        const { labels, weights } = corrected;
        const [relevances, grades] = [new Float32Array(items.length), new Uint8Array(items.length)];
        for (let row = 0; row < items.length; row++) {
          labels[row] *= level;
          weights[row] ||= Number.NaN;
          relevances[row] = group.byPair[2 * items[row]];
          grades[row] = group.byPair[2 * items[row] + 1];
        }
        const values = {
          corrected_click: labels,
          click_weight: weights,
          judged_relevance: relevances,
          judged_grade: grades,
        };
        return { batch, values };
      },
    },
    { ...judged.pass, sameItems: true },
  );
  const rowsLeftOut = judged.source.rows - written.rows;
  return { format: "training", path: file.path, ...written, clippedRows, maxWeight, rowsLeftOut };
}
