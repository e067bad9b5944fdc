import { missingColumn, recognise, requireColumn } from "../columns/find-column";
import { asLabelSets, BETWEEN_LABELS } from "../columns/label-lists";
import type { Mapping } from "../columns/mapping";
import type { Database } from "../duckdb/database";
import type { Column, Table } from "../files/table";
import { combinedKey, isMissing, textRule } from "../query/id-rules";
import { Selection } from "../query/selection";
import type { ReadOptions } from "../read-options";
import { cannotJoin, type Join, joinKeys, scanKeyed, sharedItemParts } from "./join";
import { Lookup } from "./lookup";

function labelColumn(table: Table, item: readonly Column[], name: string | undefined): Column {
  const columns = table.columns.filter((column) => !item.includes(column) && column.name !== "");
  const column =
    name === undefined
      ? (recognise(table, "viewpoint", { columns }) ?? (columns.length === 1 ? columns[0] : undefined))
      : requireColumn(table, name, "viewpoint");
  if (column) return column;
  throw missingColumn(table, "column with each item's viewpoint", "Name it with `viewpoint`");
}

/** Each item's viewpoint, as a number into `labels`. An item with a list of them, or with several rows, has a set. */
export async function joinLabels(
  database: Database,
  tables: readonly Table[],
  log: Mapping,
  { viewpoint: name, viewpoints: listed, listSeparator }: ReadOptions,
): Promise<Join & { labels: string[] }> {
  const lookup = new Lookup(tables[0].files[0].path);
  const numbers = new Map<string, number>();
  const labels: string[] = [];
  const numberOf = (text: string): number => {
    if (!numbers.has(text)) numbers.set(text, labels.push(text) - 1);
    return numbers.get(text) as number;
  };
  const union = (...texts: string[]): string =>
    [...new Set(texts.flatMap((text) => text.split(BETWEEN_LABELS)))].sort().join(BETWEEN_LABELS);
  // A separator that parts a feed's items, such as a space, may stand inside a label.
  const separator = log.list ? undefined : listSeparator;
  const { own, ofLog } = sharedItemParts(tables[0], log);
  for (const table of tables) {
    const item = sharedItemParts(table, log).own;
    if (item.length === 0 || item.length !== own.length) throw cannotJoin(table, "item", log.item);
    const column = labelColumn(table, item, name);
    const label = (await asLabelSets(database, table, column, separator)) ?? column;
    const selection = new Selection(table);
    // An item without a label is an error only if the log served it.
    selection.skip(isMissing(label, { listed }));
    selection.output("label", selection.read(label, textRule(label, { listed })));
    await scanKeyed(database, selection, joinKeys(selection, item), (chunk, words) => {
      const labelAt = chunk.texts("label");
      for (let row = 0; row < chunk.size; row++) {
        const text = labelAt(row);
        lookup.update(words[2 * row], words[2 * row + 1], (held) =>
          numberOf(held === undefined ? text : union(labels[held], text)),
        );
      }
    });
  }
  return {
    lookup,
    keyOf: (selection, mapping) => combinedKey(joinKeys(selection, ofLog(mapping))),
    columns: [labelColumn(tables[0], own, name).name],
    labels,
  };
}
