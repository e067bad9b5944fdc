import { FileError } from "@feedaudit/contract";
import { columnNamed, missingColumn, quoted, recognise, requireColumn } from "../columns/find-column";
import { idPart, type Mapping } from "../columns/mapping";
import { asList, holdsPrintedLists, placesIn } from "../columns/text-lists";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { combinedKey, textRule } from "../query/id-rules";
import { Selection } from "../query/selection";
import { rewardRule, targetRankRule } from "../query/value-rules";
import { cannotJoin, counterparts, type Join, joinKeys, scanKeyed, sharedItemParts } from "./join";
import { Lookup } from "./lookup";
import { TOPIC } from "./trec-run";

/** What is read from one target's file. */
export interface TargetSettings {
  role: "targetRank" | "targetScore";
  column?: string;
  listSeparator?: string;
  /** Its place among the targets. */
  index: number;
}

/** A target's ranks or scores by feed (or query) and item. Scores may also go by item alone. */
export interface TargetJoin extends Join, Pick<TargetSettings, "role" | "index"> {
  /** How many slots it fills in each feed or query that it mentions, by the output `targetScope` and its index. */
  slots: Lookup;
  isShifted: boolean;
}

/** The fields of a batch that hold the values of the target with this index, and its slots. */
export function targetFields(
  role: TargetSettings["role"],
  index: number,
): { values: "targetRanks"; slots: "targetSlots" } {
  // The first has the fields of a target in the log itself, and the others are typed like it.
  return {
    values: `${role}s${index || ""}` as "targetRanks",
    slots: `targetSlots${index || ""}` as "targetSlots",
  };
}

function valueColumn(table: Table, { role, column }: TargetSettings): Column | undefined {
  if (column !== undefined) return requireColumn(table, column, role);
  const fallback = role === "targetRank" ? "rank" : "score";
  return recognise(table, role) ?? recognise(table, fallback, { fix: `Choose one with \`${role}\`` });
}

/** What a target's rows belong to: the log's feeds, its queries, or for scores alone, the whole log. */
function scopeKind(table: Table, log: Mapping, { role }: TargetSettings): "feed" | "query" | "log" {
  if (columnNamed(table, TOPIC)) return log.query ? "query" : "feed";
  if (log.feed.length > 0 && counterparts(table, log.feed, "feed").every(Boolean)) return "feed";
  const hasScope =
    (log.query && columnNamed(table, log.query.name)) ??
    recognise(table, "query") ??
    recognise(table, "feed");
  return role === "targetScore" && !hasScope ? "log" : "query";
}

/** Another ranker's output, which has a row for each item or a list for each feed or query. */
export async function joinTargets(
  database: Database,
  tables: readonly Table[],
  log: Mapping,
  settings: TargetSettings,
): Promise<TargetJoin> {
  const { role, listSeparator, index } = settings;
  const isRank = role === "targetRank";
  const lookup = new Lookup(tables[0].files[0].path);
  const slots = new Lookup(lookup.path);
  const kind = scopeKind(tables[0], log, settings);
  const scopeOf = ({ feed, query }: Mapping): Column[] =>
    kind === "feed" ? feed : kind === "query" && query ? [query] : [];
  const scopeKey = (keys: string[]): string => (kind === "log" ? "0::UBIGINT" : combinedKey(keys));
  const { own, ofLog } = sharedItemParts(tables[0], log);
  for (const table of tables) {
    const topic = columnNamed(table, TOPIC);
    const found = topic ? [topic] : kind === "log" ? [] : counterparts(table, scopeOf(log), kind);
    const scope = found.filter((part) => part !== undefined);
    if (kind !== "log" && (scope.length === 0 || scope.length !== scopeOf(log).length))
      throw cannotJoin(table, "feed id or query", log.feed);
    let item = sharedItemParts(table, log).own;
    const id = idPart(item);
    if (!id || item.length !== own.length) throw cannotJoin(table, "item", log.item);
    const named = valueColumn(table, settings);
    const isListed =
      id.isList ||
      listSeparator !== undefined ||
      ((!named || !isRank) && (await holdsPrintedLists(database, table, id)));
    const list = isListed ? asList(id, listSeparator) : undefined;
    item = item.map((part) => (part === id ? (list ?? id) : part));
    const value = list && (named || isRank) ? (named ? asList(named, listSeparator) : placesIn(list)) : named;
    if (!value) {
      const fix = "Name its ranks with `targetRank`, or its scores with `targetScore`";
      throw missingColumn(table, `column with a usual name for the ${isRank ? "rank" : "score"}`, fix);
    }

    const selection = new Selection(table, list);
    selection.skipEmptyRows();
    selection.output("value", selection.read(value, (isRank ? targetRankRule : rewardRule)(table, value)));
    selection.output("item", selection.read(list ?? id, textRule(id)));
    if (scope[0]) selection.output("scope", selection.read(scope[0], textRule(scope[0])));
    selection.output("scopeKey", scopeKey(joinKeys(selection, scope)));
    await scanKeyed(database, selection, joinKeys(selection, [...scope, ...item]), (chunk, words) => {
      const values = chunk.numbers("value", Float64Array);
      const scopes = chunk.words("scopeKey");
      for (let row = 0; row < chunk.size; row++) {
        const isGiven = !Number.isNaN(values[row]);
        // A row that is written twice fills one slot. A score fills none, since it only orders what was served.
        const fills = isRank && isGiven && !lookup.has(words[2 * row], words[2 * row + 1]);
        if (isRank || isGiven)
          slots.update(scopes[2 * row], scopes[2 * row + 1], (held = 0) => held + Number(fills));
        if (!isGiven) continue;
        lookup.update(words[2 * row], words[2 * row + 1], (held = values[row]) => {
          if (held === values[row]) return held;
          const within = scope[0] ? ` for ${quoted(scope[0].name)} ${quoted(chunk.texts("scope")(row))}` : "";
          throw new FileError(
            `${lookup.path} puts item ${quoted(chunk.texts("item")(row))} at ${isRank ? "ranks" : "scores"} ${held} and ${values[row]}${within}. ` +
              `Keep one${scope[0] ? "" : ", or give the file the log's column of feeds or queries"}.`,
          );
        });
      }
    });
  }
  const held = lookup.held();
  const isShifted = isRank && held.includes(0);
  if (isShifted) for (let at = 0; at < held.length; at++) held[at]++;
  const named = valueColumn(tables[0], settings);
  return {
    role,
    index,
    lookup,
    slots,
    keyOf: (selection, mapping) => {
      const scope = joinKeys(selection, scopeOf(mapping));
      selection.output(`targetScope${index}`, scopeKey(scope));
      return combinedKey([...scope, ...joinKeys(selection, ofLog(mapping))]);
    },
    columns: named ? [named.name] : [],
    isShifted,
  };
}
