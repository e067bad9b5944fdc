import type { Cells } from "@feedaudit/logs";
import { sum } from "@feedaudit/logs";
import { checkCounts } from "../counts/consistency";
import type { CountGroup } from "../counts/group";
import { checkWhole, inconsistent, toRanks } from "../counts/laws";
import { ColumnReader, MAX_VALUE_BYTES } from "./columns";
import { inflate } from "./compression";
import { damaged, unseal } from "./container";
import type { Digest } from "./digest";
import { type GroupHeader, parseHeader } from "./header";
import { cellCountNames, FORM_COLUMNS, PROFILE_COLUMNS } from "./layout";

/** The cells, with rank, feed length and six counts, are the widest table. */
const MAX_COLUMNS = 8;

/** What a digest file holds. Any other bytes give a `DigestError`, or a `LimitError` past the limit of cells. */
export async function decodeDigest(bytes: Uint8Array): Promise<Digest> {
  const parts = unseal(bytes);
  const { company, ...header } = parseHeader(parseJson(parts.header), (path) =>
    damaged(`its header has no valid ${path}`),
  );
  const rows = sum(header.groups.flatMap((group) => Object.values(group.rows)));
  const reader = new ColumnReader(await inflate(parts.body, rows * MAX_COLUMNS * MAX_VALUE_BYTES));
  const groups = header.groups.map((group) => readGroup(reader, group, header.keyId !== undefined));
  reader.finish();
  if (company && company.length !== groups.length) damaged("its header has no valid company");
  company?.forEach((sums, index) => {
    if (sums) groups[index].tally.company = sums;
  });
  groups.forEach(checkCounts);
  return { ...header, groups };
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return damaged("its header is not JSON");
  }
}

function readGroup(reader: ColumnReader, header: GroupHeader, keyed: boolean): CountGroup {
  const { key, totals, minImpressions, rows } = header;
  const group: CountGroup = { key, tally: { totals, minImpressions, cells: readCells(reader, header) } };
  if (rows.profiles !== undefined) group.tally.profiles = readTable(reader, PROFILE_COLUMNS, rows.profiles);
  if (rows.formCounts !== undefined)
    group.tally.formCounts = readTable(reader, FORM_COLUMNS, rows.formCounts);
  if (rows.viewpointCounts !== undefined) {
    const labels = header.viewpoints ?? [];
    group.viewpointCounts = {
      labels,
      viewpoints: new Uint32Array(
        checkWhole("viewpoints", reader.whole(rows.viewpointCounts), 0, labels.length - 1),
      ),
      ranks: toRanks("ranks", reader.whole(rows.viewpointCounts)),
      impressions: reader.whole(rows.viewpointCounts),
    };
  }
  if (rows.propensityCells !== undefined) {
    const counts = readTable(reader, ["impressions", "clicks"], rows.propensityCells);
    group.propensityCells = { ...counts, propensities: reader.doubles(rows.propensityCells) };
  }
  if (keyed) group.tally.itemKeys = reader.keys(rows.items);
  return group;
}

function readCells(reader: ColumnReader, header: GroupHeader): Cells {
  const { rows } = header;
  const cellsPerItem = checkWhole("cells per item", reader.whole(rows.items), 1);
  if (sum(cellsPerItem) !== rows.cells) inconsistent("the items' cells do not add up to the number of cells");
  const ranks = toRanks("ranks", reader.whole(rows.cells));
  const items = new Uint32Array(rows.cells);
  for (let item = 0, start = 0; item < rows.items; start += cellsPerItem[item++]) {
    items.fill(item, start, start + cellsPerItem[item]);
  }
  return {
    items,
    ranks,
    ...(header.hasFeedLengths && { feedLengths: toRanks("feed lengths", reader.whole(rows.cells)) }),
    ...readTable(reader, cellCountNames(header), rows.cells),
  };
}

function readTable<Name extends string>(
  reader: ColumnReader,
  names: readonly Name[],
  rows: number,
): Record<Name, Float64Array> {
  return Object.fromEntries(names.map((name) => [name, reader.whole(rows)])) as Record<Name, Float64Array>;
}
