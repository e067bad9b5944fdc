import { FileError } from "@feedaudit/contract";
import { missingColumn, quoted, recognise, requireColumn } from "../columns/find-column";
import { idPart, type Mapping } from "../columns/mapping";
import { asList, holdsPrintedLists, placesIn } from "../columns/text-lists";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { combinedKey, textRule } from "../query/id-rules";
import { Selection } from "../query/selection";
import { targetRankRule } from "../query/value-rules";
import type { ReadOptions } from "../read-options";
import { cannotJoin, counterparts, type Join, joinKeys, scanKeyed, sharedItemParts } from "./join";
import { Lookup } from "./lookup";

function rankColumn(table: Table, name: string | undefined): Column | undefined {
  if (name !== undefined) return requireColumn(table, name, "targetRank");
  return recognise(table, "targetRank") ?? recognise(table, "rank", { fix: "Choose one with `targetRank`" });
}

/** A target log's ranks by feed (or query) and item. */
export interface TargetJoin extends Join {
  /** How many slots it fills in each feed or query that it mentions, by the output `targetScopeKey`. */
  slots: Lookup;
  isShifted: boolean;
}

/** Ranks from another ranker's output, which has a row for each item or a list for each feed or query. */
export async function joinTargets(
  database: Database,
  tables: readonly Table[],
  log: Mapping,
  { targetRank, listSeparator }: ReadOptions,
): Promise<TargetJoin> {
  const lookup = new Lookup(tables[0].files[0].path);
  const slots = new Lookup(lookup.path);
  const byFeed = log.feed.length > 0 && counterparts(tables[0], log.feed, "feed").every(Boolean);
  const scopeOf = ({ feed, query }: Mapping): Column[] => (byFeed ? feed : query ? [query] : []);
  const { own, ofLog } = sharedItemParts(tables[0], log);
  for (const table of tables) {
    const scope = counterparts(table, scopeOf(log), byFeed ? "feed" : "query").filter(
      (part) => part !== undefined,
    );
    if (scope.length === 0 || scope.length < scopeOf(log).length)
      throw cannotJoin(table, "feed id or query", log.feed);
    let item = sharedItemParts(table, log).own;
    const id = idPart(item);
    if (!id || item.length !== own.length) throw cannotJoin(table, "item", log.item);
    const named = rankColumn(table, targetRank);
    const isListed =
      id.isList ||
      (!named && (listSeparator !== undefined || (await holdsPrintedLists(database, table, id))));
    const list = isListed ? asList(id, listSeparator) : undefined;
    item = item.map((part) => (part === id ? (list ?? id) : part));
    const rank = named ?? (list && placesIn(list));
    if (!rank) {
      const fix =
        "Name it with `targetRank`. If the file holds scores, rank them within each feed first, " +
        "or add them to the log and use `targetScore`";
      throw missingColumn(table, "column with a usual name for the rank", fix);
    }

    const selection = new Selection(table, list);
    selection.skipEmptyRows();
    selection.output("rank", selection.read(rank, targetRankRule(table, rank)));
    selection.output("item", selection.read(list ?? id, textRule(id)));
    selection.output("scope", selection.read(scope[0], textRule(scope[0])));
    selection.output("scopeKey", combinedKey(joinKeys(selection, scope)));
    await scanKeyed(database, selection, joinKeys(selection, [...scope, ...item]), (chunk, words) => {
      const ranks = chunk.numbers("rank", Float64Array);
      const scopes = chunk.words("scopeKey");
      for (let row = 0; row < chunk.size; row++) {
        const isShown = !Number.isNaN(ranks[row]);
        // A row that is written twice fills one slot.
        const fills = isShown && !lookup.has(words[2 * row], words[2 * row + 1]);
        slots.update(scopes[2 * row], scopes[2 * row + 1], (held = 0) => held + Number(fills));
        if (!isShown) continue;
        lookup.update(words[2 * row], words[2 * row + 1], (held = ranks[row]) => {
          if (held === ranks[row]) return held;
          throw new FileError(
            `${lookup.path} puts item ${quoted(chunk.texts("item")(row))} at ranks ${held} and ${ranks[row]} for ` +
              `${quoted(scope[0].name)} ${quoted(chunk.texts("scope")(row))}. Keep one.`,
          );
        });
      }
    });
  }
  const ranks = lookup.held();
  const isShifted = ranks.includes(0);
  if (isShifted) for (let at = 0; at < ranks.length; at++) ranks[at]++;
  const named = rankColumn(tables[0], targetRank);
  return {
    lookup,
    slots,
    keyOf: (selection, mapping) => {
      const scope = joinKeys(selection, scopeOf(mapping));
      selection.output("targetScopeKey", combinedKey(scope));
      return combinedKey([...scope, ...joinKeys(selection, ofLog(mapping))]);
    },
    columns: named ? [named.name] : [],
    isShifted,
  };
}
