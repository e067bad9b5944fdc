import { FileError } from "@feedaudit/contract";
import { idPart, type Mapping } from "../columns/mapping";
import type { Database } from "../duckdb/database";
import type { Column } from "../files/table";
import { combinedKey, isMissing } from "../query/id-rules";
import { feedColumns, type Plan } from "../query/select-impressions";
import { Selection } from "../query/selection";
import { isBlank, rankRule } from "../query/value-rules";
import { type Join, joinKeys, scanKeyed } from "./join";
import { Lookup } from "./lookup";

/** Clicks, or other events, by the impression that they followed. */
export interface ClickJoin extends Join {
  /** Where they are matched on rank: how many of them give it as 0, and as 1. */
  topRanks?: [zero: number, one: number];
  /** Whether they all have a rank, which they were not matched on. */
  couldUseRank?: boolean;
  /** Whether some of those are no rank that an impression could have. */
  hasOddRanks?: boolean;
  /** Whether the lookup has sums of an amount, and not counts of events. */
  isSummed?: boolean;
  /** The rows that `where` left out, and those that were exact copies. */
  leftOut?: { where: number; copies: number };
}

/** How clicks are matched on rank. `shift` is added to a click's. */
export interface RankMatch {
  onRank: boolean;
  shift: number;
}

export function requireFeed(mapping: Mapping): void {
  if (feedColumns(mapping).length > 0) return;
  throw new FileError(
    `${mapping.table.files[0].path} has no feed id to match clicks on. Name it with \`feed\`.`,
  );
}

/** The key of an impression's rank, if it is matched on. */
export function rankKeys(selection: Selection, rank: Column | undefined): string[] {
  return rank ? [`${selection.read(rank, rankRule(selection.table, rank))}::INTEGER`] : [];
}

/** The same for a click, which also gives its rank as it was logged. */
export function clickRankKeys(selection: Selection, rank: Column | undefined, shift: number): string[] {
  return rankKeys(selection, rank).map((logged) => {
    selection.output("rank", logged);
    return `(${logged} + ${shift})::INTEGER`;
  });
}

/** Clicks given on the log's own rows, as the ids or the ranks of what was clicked. */
export async function joinClickLists(
  database: Database,
  { mappings, conditions }: Plan,
  { shift }: RankMatch,
): Promise<ClickJoin> {
  const lookup = new Lookup(mappings[0].table.files[0].path);
  const topRanks: ClickJoin["topRanks"] = mappings[0].clickedRank && [0, 0];
  const clickedIn = ({ clickedItem, clickedRank }: Mapping): Column => (clickedItem ?? clickedRank) as Column;
  for (const [index, mapping] of mappings.entries()) {
    requireFeed(mapping);
    const clicked = clickedIn(mapping);
    const selection = new Selection(mapping.table);
    if (!clicked.isList) selection.skip(topRanks ? isBlank(clicked, clicked.sql) : isMissing(clicked));
    if (conditions[index]) selection.keep(conditions[index]);
    const keys = [
      ...joinKeys(selection, feedColumns(mapping)),
      ...(topRanks ? clickRankKeys(selection, clicked, shift) : joinKeys(selection, [clicked])),
    ];
    await scanKeyed(database, selection, keys, (chunk, words) => {
      const ranks = topRanks && chunk.numbers("rank", Int32Array);
      for (let row = 0; row < chunk.size; row++) {
        lookup.update(words[2 * row], words[2 * row + 1], (held = 0) => {
          if (ranks && held === 0 && ranks[row] < 2) topRanks[ranks[row]]++;
          // Where a row is one impression, its feed's clicks are written again on every row.
          return mapping.list ? held + 1 : 1;
        });
      }
    });
  }
  return {
    lookup,
    keyOf: (selection, mapping) =>
      combinedKey([
        ...joinKeys(selection, feedColumns(mapping)),
        ...(topRanks
          ? rankKeys(selection, mapping.values.rank)
          : joinKeys(selection, [idPart(mapping.item) as Column])),
      ]),
    columns: [clickedIn(mappings[0]).name],
    topRanks,
  };
}
