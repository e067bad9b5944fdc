import { feedsUnderFloor, type ServedFeeds } from "@feedaudit/ranking";
import type { Batch, LogHandle, Needs, TableFile, TableKind } from "@feedaudit/read";
import type { Weighting } from "../../exposure/attention";
import { pickOptions } from "../../option-rules";
import type { WrittenFeeds } from "../result";
import { type DiversityOptions, MEASURE_RULES } from "./options";

export const COLUMNS: Needs = { feed: "required", rank: "required", viewpoint: "required" };

export const UNDER_FLOOR: TableKind = {
  noun: "a table of feeds under a floor",
  mark: "feedaudit_under_floor",
  header: /,feed_diversity,diversity_is_exposed\n/,
};

export function servedFeeds({
  feedOffsets = new Uint32Array(),
  viewpoints = new Uint32Array(),
  ...rest
}: Batch): ServedFeeds {
  return { ...rest, feedOffsets, viewpoints };
}

/** Writes every row of the feeds under the floor. `attention` has the groups that were measured, with no weighting where only as displayed. */
export async function writeUnderFloor(
  log: LogHandle,
  file: TableFile,
  options: DiversityOptions,
  labels: string[],
  attention: Map<string | null, Weighting | undefined>,
): Promise<WrittenFeeds> {
  const shared = {
    ...pickOptions(options, MEASURE_RULES),
    viewpoints: labels.length,
    floor: options.floor ?? 0,
  };
  const finders = new Map(
    [...attention].map(([key, choice]) => [key, feedsUnderFloor({ ...shared, ...choice?.options })]),
  );
  const written = await log.writeRows(
    {
      ...file,
      columns: COLUMNS,
      added: { feed_diversity: Float32Array, diversity_is_exposed: Uint8Array },
      extend(key, batch) {
        const served = servedFeeds(batch);
        const values = new Float32Array(batch.ranks.length).fill(Number.NaN);
        for (const { feed, diversity } of finders.get(key)?.(served) ?? [])
          values.fill(diversity, served.feedOffsets[feed], served.feedOffsets[feed + 1]);
        const isExposed = new Uint8Array(values.length).fill(attention.get(key) ? 1 : 0);
        return { batch, values: { feed_diversity: values, diversity_is_exposed: isExposed } };
      },
    },
    { viewpoints: labels, severalViewpoints: true },
  );
  return { path: file.path, ...written };
}
