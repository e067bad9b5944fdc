import { InputError } from "@feedaudit/contract";
import { checkCounts } from "../counts/consistency";
import { type CountGroup, sortGroups } from "../counts/group";
import { wholeColumn, wideColumn } from "./columns";
import { deflate } from "./compression";
import { seal } from "./container";
import type { Digest } from "./digest";
import { type GroupHeader, parseHeader } from "./header";
import { cellCountNames, FORM_COLUMNS, PROFILE_COLUMNS } from "./layout";
import { inStoredOrder } from "./stored-order";

/**
 * The bytes of a digest file. Items are renumbered and cells sorted, so that the file depends on the counts alone
 * and not on the log's ids or row order. Counts that could not be read back are refused here.
 */
export async function encodeDigest(digest: Digest): Promise<Uint8Array<ArrayBuffer>> {
  if (digest.groups.some(({ tally }) => (tally.itemKeys === undefined) !== (digest.keyId === undefined))) {
    throw new InputError({
      argument: "keyId",
      value: digest.keyId,
      expected: "one exactly when the tallies have itemKeys",
    });
  }
  const groups = sortGroups(digest.groups).map((group) => ({ ...group, tally: inStoredOrder(group.tally) }));
  groups.forEach(checkCounts);
  const sums = groups.map(({ tally }) => tally.company ?? null);
  const company = sums.some(Boolean) ? sums : undefined;
  const header = parseHeader({ ...digest, groups: groups.map(describe), company }, (argument, issue) => {
    throw new InputError({
      argument,
      value: issue.input,
      expected: `a value that a digest can hold (${issue.message})`,
    });
  });
  const body = await deflate(groups.flatMap((group, index) => columns(group, header.groups[index])));
  return seal(new TextEncoder().encode(JSON.stringify(header)), body);
}

function describe({ key, tally, propensityCells, viewpointCounts }: CountGroup): GroupHeader {
  const { totals, minImpressions, cells, profiles, formCounts } = tally;
  return {
    key,
    totals,
    minImpressions,
    hasFeedLengths: cells.feedLengths !== undefined,
    hasDisplayed: cells.displayed !== undefined,
    rows: {
      items: (cells.items.at(-1) ?? -1) + 1,
      cells: cells.items.length,
      profiles: profiles?.feeds.length,
      formCounts: formCounts?.impressions.length,
      propensityCells: propensityCells?.impressions.length,
      viewpointCounts: viewpointCounts?.impressions.length,
    },
    viewpoints: viewpointCounts?.labels,
  };
}

function columns(group: CountGroup, header: GroupHeader): Uint8Array<ArrayBuffer>[] {
  const { tally, propensityCells, viewpointCounts } = group;
  const { cells, profiles, formCounts, itemKeys } = tally;
  const cellsPerItem = new Uint32Array(header.rows.items);
  for (const item of cells.items) cellsPerItem[item]++;
  const cellCounts = cellCountNames(header).map((name) => {
    if (cells[name]) return cells[name];
    throw new InputError({
      argument: `cells.${name}`,
      value: undefined,
      expected: "counts, since there are feedLengths",
    });
  });

  const whole = [
    cellsPerItem,
    cells.ranks,
    ...(cells.feedLengths ? [cells.feedLengths] : []),
    ...cellCounts,
    ...(profiles ? PROFILE_COLUMNS.map((name) => profiles[name]) : []),
    ...(formCounts ? FORM_COLUMNS.map((name) => formCounts[name]) : []),
    ...(viewpointCounts
      ? [viewpointCounts.viewpoints, viewpointCounts.ranks, viewpointCounts.impressions]
      : []),
    ...(propensityCells ? [propensityCells.impressions, propensityCells.clicks] : []),
  ];
  const wide = [propensityCells?.propensities, itemKeys].filter((column) => column !== undefined);
  return [...whole.map(wholeColumn), ...wide.map(wideColumn)];
}
