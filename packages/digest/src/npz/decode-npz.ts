import { DigestError } from "@feedaudit/contract";
import { type Cells, type FeedProfiles, type FormCounts, KeyIndex, sum, type Tally } from "@feedaudit/logs";
import { checkCounts, checkPart } from "../counts/consistency";
import type { CountGroup } from "../counts/group";
import { checkWhole, inconsistent, toRanks } from "../counts/laws";
import { type Archive, openArchive } from "./archive";
import { profilesFromClicks, profilesFromRows } from "./profiles";

/** The arrays of one split, by their names without the split's prefix. */
interface Split {
  has(name: string): boolean;
  /** Columns of one table, which must be equally long. */
  read(...names: string[]): Promise<Float64Array[]>;
}

/**
 * The counts of one split of a published `.npz` digest. `split` may be left out when the file holds only one.
 * These files have no feed length per cell, and leave out the cells below their own threshold.
 */
export async function decodeNpz({
  bytes,
  split,
}: {
  bytes: Uint8Array;
  split?: string;
}): Promise<CountGroup> {
  const archive = await openArchive(bytes);
  const [threshold] = await archive.read("minimum_impressions");
  checkWhole("minimum_impressions", [threshold]);
  const arrays = chooseSplit(archive, split);

  // Open Bandit's cells are cut by propensity too, and all of them are kept.
  const hasPropensities = arrays.has("cell_propensities");
  const [items, ranks, impressions, clicks, propensities] = await arrays.read(
    ...["cell_items", "cell_ranks", "cell_exposures", "cell_clicks"],
    ...(hasPropensities ? ["cell_propensities"] : []),
  );
  const [[distinctItems]] = await arrays.read("distinct_items");
  const profiles = await readProfiles(arrays);
  const formCounts = await readFormCounts(arrays);
  const tally: Tally = {
    totals: {
      impressions: sum(profiles ? perProfile(profiles, profiles.lengths) : impressions),
      clicks: sum(profiles ? perProfile(profiles, profiles.clickCounts) : clicks),
      items: distinctItems,
    },
    cells: poolCells(items, toRanks("cell_ranks", ranks), impressions, clicks),
    minImpressions: hasPropensities ? 1 : Math.max(1, threshold),
    ...(profiles && { profiles }),
    ...(formCounts && { formCounts }),
  };
  const group = {
    key: null,
    tally,
    ...(hasPropensities && { propensityCells: { propensities, impressions, clicks } }),
  };
  checkCounts(group);
  return group;
}

function chooseSplit(archive: Archive, wanted: string | undefined): Split {
  const splits = archive.names.flatMap((name) => /^(.+)__cell_items$/.exec(name)?.[1] ?? []).sort();
  if (splits.length === 0)
    throw new DigestError("This is not a published digest: it has no SPLIT__cell_items array.");
  const split = wanted ?? (splits.length === 1 ? splits[0] : undefined);
  if (split === undefined || !splits.includes(split)) {
    const fault = split === undefined ? "It holds several logs" : `It has no split ${JSON.stringify(split)}`;
    throw new DigestError(
      `${fault}. Choose one with \`split\`: ${splits.map((name) => JSON.stringify(name)).join(", ")}.`,
    );
  }
  return {
    has: (name) => archive.names.includes(`${split}__${name}`),
    async read(...names: string[]): Promise<Float64Array[]> {
      const columns: Float64Array[] = [];
      for (const name of names) columns.push(await archive.read(`${split}__${name}`));
      if (columns.some((column) => column.length !== columns[0].length)) {
        inconsistent(`${names.join(", ")} differ in length`);
      }
      return columns;
    },
  };
}

async function readProfiles(arrays: Split): Promise<FeedProfiles | undefined> {
  if (!arrays.has("feed_lengths")) return undefined;
  const [lengths] = await arrays.read("feed_lengths");
  if (arrays.has("served_ranks")) {
    const [ranks] = await arrays.read("served_ranks");
    const [clickedRows] = await arrays.read("clicked_rows");
    return profilesFromRows(lengths, ranks, clickedRows);
  }
  const [clickedFeeds, clickedRanks] = await arrays.read("clicked_feeds", "clicked_ranks");
  return profilesFromClicks(lengths, clickedFeeds, clickedRanks);
}

async function readFormCounts(arrays: Split): Promise<FormCounts | undefined> {
  if (!arrays.has("upstream_exposures")) return undefined;
  const [impressions, preceded, clicks, clicksPreceded] = await arrays.read(
    ...["upstream_exposures", "upstream_preceded", "upstream_clicks", "upstream_clicks_preceded"],
  );
  return { impressions, preceded, clicks, clicksPreceded };
}

function perProfile({ feeds }: FeedProfiles, perFeed: Float64Array): Float64Array {
  return perFeed.map((value, profile) => value * feeds[profile]);
}

/** One cell per (item, rank), with items numbered from 0. */
function poolCells(
  items: Float64Array,
  ranks: Uint16Array,
  impressions: Float64Array,
  clicks: Float64Array,
): Cells {
  checkPart("clicks", clicks, checkWhole("cell_exposures", impressions));
  const itemIndex = new KeyIndex();
  const cellIndex = new KeyIndex();
  const itemNumbers = Uint32Array.from(checkWhole("cell_items", items, 0, 2 ** 32 - 1), (item) =>
    itemIndex.indexOf(item, 0),
  );
  const cellNumbers = itemNumbers.map((item, row) => cellIndex.indexOf(item, ranks[row]));
  const cells = {
    items: new Uint32Array(cellIndex.size),
    ranks: new Uint16Array(cellIndex.size),
    impressions: new Float64Array(cellIndex.size),
    clicks: new Float64Array(cellIndex.size),
  };
  cellNumbers.forEach((cell, row) => {
    cells.items[cell] = itemNumbers[row];
    cells.ranks[cell] = ranks[row];
    cells.impressions[cell] += impressions[row];
    cells.clicks[cell] += clicks[row];
  });
  return cells;
}
