import fc from "fast-check";
import { createLog, tallyLog } from "../src";

/** Small logs as plain rows, with mixed lengths, skipped ranks and repeated items. */
export const anyRows = fc
  .array(
    fc.uniqueArray(
      fc.record({
        item: fc.integer({ min: 0, max: 4 }),
        rank: fc.integer({ min: 1, max: 6 }),
        click: fc.boolean(),
        shown: fc.boolean(),
      }),
      { selector: (row) => row.rank, minLength: 1, maxLength: 6 },
    ),
    { minLength: 1, maxLength: 40, size: "max" },
  )
  .map((feeds) => feeds.flatMap((rows, feed) => rows.map((row) => ({ ...row, feed }))));

export function logOf(rows) {
  return createLog({
    feeds: rows.map((row) => row.feed),
    items: rows.map((row) => row.item),
    ranks: rows.map((row) => row.rank),
    clicks: rows.map((row) => row.click),
    displayed: rows.map((row) => row.shown ?? true),
  });
}

/** A tally that keys each item by its numeric id. */
export function tallyOf(rows) {
  const log = logOf(rows);
  return { ...tallyLog(log), itemKeys: BigUint64Array.from(log.itemIds, BigInt) };
}

/** Feeds written as strings such as "aBc": a letter an item, a capital for a click. */
export function rowsOf(...feeds) {
  return feeds.flatMap((text, feed) =>
    [...text].map((letter, slot) => ({
      feed,
      item: letter.toLowerCase().charCodeAt(0),
      rank: slot + 1,
      click: letter !== letter.toLowerCase(),
    })),
  );
}

/** A tally in a form that does not depend on the order of its cells. */
export function comparable({ cells, itemKeys, profiles, totals }) {
  const { items, ranks, feedLengths, ...counts } = cells;
  const entries = Array.from(items, (item, cell) => [
    `${itemKeys?.[item] ?? item} ${ranks[cell]} ${feedLengths?.[cell]}`,
    Object.fromEntries(Object.entries(counts).map(([name, column]) => [name, column[cell]])),
  ]);
  return { totals, profiles, cells: Object.fromEntries(entries) };
}

export const isPreceded = (row, rows) =>
  rows.some((other) => other.feed === row.feed && other.click && other.rank < row.rank);
