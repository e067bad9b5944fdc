import { DigestError } from "@feedaudit/contract";
import type { Cells, FeedProfiles } from "@feedaudit/logs";
import { sum } from "@feedaudit/logs";
import type { Digest, DigestNote } from "../codec/digest";
import { inStoredOrder } from "../codec/stored-order";
import { groupBy } from "../counts/collections";
import { checkCounts } from "../counts/consistency";
import { type CountGroup, sortGroups } from "../counts/group";
import { checkWhole, inconsistent, toRanks } from "../counts/laws";
import { mixedRankBases } from "../counts/rank-base";
import { poolViewpoints } from "../counts/viewpoints";
import { readCompany } from "./company/read-company";
import { FAULTS } from "./faults";
import {
  CHECKSUM_MODULUS,
  type CountColumn,
  parseSettings,
  type Section,
  TABLE_VERSION,
  type TablePart,
  type TableSettings,
} from "./tally-table";

/** The counts in an exported tally table, as a digest without sources. Faults in the log or the export are refused. */
export function digestFromTable(parts: readonly TablePart[]): Digest {
  const totals = inSection(parts, "total");
  const settings = parseSettings(totals[0]?.label ?? "");
  if (settings.feedaudit_version > TABLE_VERSION) {
    throw new DigestError(
      `The table has version ${settings.feedaudit_version}, which is newer than this release reads. Upgrade feedaudit.`,
    );
  }
  if (settings.withheld !== null) {
    const option = settings.withheld === "by" ? "`by`" : "`viewpoint`";
    throw new DigestError(
      `The query withheld its counts: the values of its ${option} column look like identifiers, and would have left the warehouse as text. Make it again with a coarser column, or without ${option}.`,
    );
  }
  const leftOut = inSection(parts, "left_out");
  if (totals.length === 0 && leftOut.length > 0) {
    throw new DigestError("The table has only feeds that were left out. Raise `maxClicks` or `maxLength`.");
  }
  refuseFaults(inSection(parts, "fault"), totals);
  checkWholeTable(parts);
  const mixed = mixedRankBases({
    rankZero: columnSum(totals, "at_rank_zero"),
    rankOne: columnSum(totals, "at_rank_one"),
  });
  if (mixed) throw new DigestError(`In the warehouse's log, ${mixed} Then run the query again.`);

  const shift = totals.some(({ counts }) => counts.rank[0] === 0) ? 1 : 0;
  const groups = groupBy(
    parts.filter(({ section }) => section !== "left_out"),
    (part) => part.groupKey,
  ).map((ofGroup) => readGroup(ofGroup, settings, shift));
  groups.forEach(checkCounts);
  const recipe = { columns: {}, ranksShifted: shift === 1, minDisplayed: settings.min_displayed };
  const notes: DigestNote[] = [
    ...(shift === 1 ? [{ code: "ranks-shifted" }] : []),
    ...(["several_clicks", "blank_clicks", "blank_displays"] as const)
      .map((name) => ({ code: name.replace("_", "-"), count: columnSum(totals, name) }))
      .filter(({ count }) => count > 0),
    ...(settings.filtered ? [{ code: "where" }] : []),
    ...(leftOut.length > 0 ? [{ code: "feed-limits", count: columnSum(leftOut, "feeds") }] : []),
    ...(groups.some(({ tally: { company } }) => company && !company.readers) ? [{ code: "no-reader" }] : []),
  ];
  return { sources: [], recipe, notes, groups: sortGroups(groups) };
}

function columnSum(parts: readonly TablePart[], name: CountColumn): number {
  return sum(parts.map(({ counts }) => sum(counts[name])));
}

function inSection(parts: readonly TablePart[], section: Section): TablePart[] {
  return parts.filter((part) => part.section === section);
}

function refuseFaults(faults: TablePart[], totals: TablePart[]): void {
  const meanings = new Map<string, string>(Object.entries(FAULTS));
  const describe = (rows: number, fault: string): string =>
    `${rows.toLocaleString("en")} ${rows === 1 ? "row has" : "rows have"} ${fault}.`;
  const found = groupBy(faults, (part) => part.label).map((alike) =>
    describe(columnSum(alike, "impressions"), meanings.get(alike[0].label) ?? JSON.stringify(alike[0].label)),
  );
  // A column that never says 0 leaves it empty, as a join does. Beside zeros, empty may mean "not known".
  const blanks = columnSum(totals, "blank_clicks");
  if (blanks > 0 && blanks + columnSum(totals, "clicks") < columnSum(totals, "impressions")) {
    found.push(describe(blanks, "an empty click, where others say 0"));
  }
  if (blanks > 0 && blanks === columnSum(totals, "impressions")) found.push("Every row has an empty click.");
  if (found.length === 0) return;
  throw new DigestError(
    `The warehouse's log has faults. ${found.join(" ")} Repair those rows, or leave them out with \`where\`, and run the query again.`,
  );
}

function checkWholeTable(parts: readonly TablePart[]): void {
  const totals = inSection(parts, "total");
  if (totals.length === 0) inconsistent("the table has no total row");
  if (
    sum(totals.map(({ counts }) => counts.clicks.length)) > new Set(totals.map((part) => part.groupKey)).size
  ) {
    throw new DigestError(
      "The table has two totals for one group, as when two exports are read together. Exports do not merge: run one query over the whole log.",
    );
  }
  const hash = parts.reduce((total, part) => (total + part.hash) % CHECKSUM_MODULUS, 0);
  if (parts.some((part) => part.checksum !== (part.section === "total" ? hash : 0))) {
    inconsistent("the rows do not match the table's checksum");
  }
}

function readGroup(parts: TablePart[], settings: TableSettings, shift: number): CountGroup {
  const [[total], [cells], [profiles]] = (["total", "cell", "profile"] as const).map((name) =>
    inSection(parts, name),
  );
  if (!total || (settings.feeds && !profiles)) inconsistent("a group lacks its total or its profiles");
  const { impressions, clicks, item_number } = total.counts;
  const company = inSection(parts, "company");
  const viewpoints = inSection(parts, "viewpoint").flatMap(({ label, counts }) =>
    Array.from(raise(counts.rank, shift), (rank, row) => ({
      label,
      rank,
      impressions: counts.impressions[row],
    })),
  );
  return {
    key: settings.groups ? total.groupKey : null,
    tally: inStoredOrder({
      totals: { impressions: impressions[0], clicks: clicks[0], items: item_number[0] },
      cells: readCells((name) => cells?.counts[name] ?? new Float64Array(0), settings, shift),
      ...(settings.feeds === 1 && { profiles: readProfiles(profiles, shift) }),
      minImpressions: checkWhole("suppress", [settings.suppress], 1)[0],
      ...(company.length > 0 && { company: readCompany(company) }),
    }),
    ...(viewpoints.length > 0 && { viewpointCounts: poolViewpoints(viewpoints) }),
  };
}

function raise(ranks: Float64Array, shift: number): Uint16Array {
  return toRanks(
    "rank",
    ranks.map((rank) => rank + shift),
  );
}

function readCells(
  column: (name: CountColumn) => Float64Array,
  settings: TableSettings,
  shift: number,
): Cells {
  const [hasFeeds, hasDisplayed] = [settings.feeds === 1, settings.displayed === 1];
  const items = column("item_number");
  return {
    items: new Uint32Array(checkWhole("item_number", items, 0, items.length - 1)),
    ranks: raise(column("rank"), shift),
    impressions: column("impressions"),
    clicks: column("clicks"),
    ...(hasFeeds && {
      feedLengths: toRanks("feed_length", column("feed_length")),
      preceded: column("preceded"),
      clicksPreceded: column("clicks_preceded"),
    }),
    ...(hasDisplayed && { displayed: column("displayed") }),
    ...(hasDisplayed && hasFeeds && { displayedPreceded: column("displayed_preceded") }),
  };
}

/** Raising every rank by 1 moves each sum by a known amount, so the warehouse needs no second pass to do it. */
function readProfiles({ counts }: TablePart, shift: number): FeedProfiles {
  const { feed_length: lengths, feed_clicks: clickCounts, feeds, rank_sum: rankSums } = counts;
  return {
    lengths,
    clickCounts,
    rankSums: rankSums.map((ranks, row) => ranks + shift * lengths[row]),
    rankSquareSums: counts.rank_square_sum.map(
      (squares, row) => squares + shift * (2 * rankSums[row] + lengths[row]),
    ),
    feeds,
    clickedRankSums: counts.clicked_rank_sum.map(
      (ranks, row) => ranks + shift * feeds[row] * clickCounts[row],
    ),
  };
}
