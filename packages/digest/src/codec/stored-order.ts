import { type Cells, type Column, type FeedProfiles, gatherColumn, span, type Tally } from "@feedaudit/logs";
import { CELL_COUNTS } from "./layout";

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

/**
 * The same tally in the one order that a digest stores. Items go by their keys or, without keys, by a hash of their
 * own counts, so that nothing is left of the log's ids or row order. Items without a cell lose their number and key.
 */
export function inStoredOrder(tally: Tally): Tally {
  const { cells, profiles, itemKeys } = tally;
  const itemCount = span(cells.items);
  const sortKeys = itemKeys ? halves(itemKeys.subarray(0, itemCount)) : hashCounts(cells, itemCount);
  const itemOrder = withCells(sortedRows(sortKeys), cells.items);

  const { ranks, feedLengths } = cells;
  const items = gatherColumn(inverse(itemOrder, itemCount), cells.items);
  const cellOrder = sortedRows(feedLengths ? [items, ranks, feedLengths] : [items, ranks]);
  return {
    ...tally,
    cells: reordered({ ...cells, items }, cellOrder),
    ...(profiles && { profiles: reordered(profiles, profileOrder(profiles)) }),
    ...(itemKeys && { itemKeys: pickKeys(itemKeys, itemOrder) }),
  };
}

/** Those of all the items, in some `order`, that have a cell. */
function withCells(order: Uint32Array, items: Uint32Array): Uint32Array {
  const hasCell = new Uint8Array(order.length);
  for (let cell = 0; cell < items.length; cell++) hasCell[items[cell]] = 1;
  return hasCell.includes(0) ? order.filter((item) => hasCell[item] === 1) : order;
}

function inverse(order: Uint32Array, length: number): Uint32Array {
  const places = new Uint32Array(length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** The high 32 bits of each key, then the low. Reading them in place is many times faster than BigInt arithmetic. */
function halves(keys: BigUint64Array): Uint32Array[] {
  const words = new Uint32Array(keys.buffer, keys.byteOffset, 2 * keys.length);
  const [high, low] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  for (let item = 0; item < keys.length; item++) {
    low[item] = words[2 * item];
    high[item] = words[2 * item + 1];
  }
  return [high, low];
}

/** 64 bits per item, as two halves. Each is a sum over the item's cells, so their order does not matter. */
function hashCounts(cells: Cells, itemCount: number): Uint32Array[] {
  const { items, ranks, feedLengths } = cells;
  const counts = CELL_COUNTS.map((name) => cells[name]).filter((column) => column !== undefined);
  return [0x9e3779b1, 0x85ebca6b].map((multiplier) => {
    const sums = new Uint32Array(itemCount);
    for (let cell = 0; cell < items.length; cell++) {
      let hash = Math.imul((ranks[cell] << 16) | (feedLengths?.[cell] ?? 0), multiplier);
      for (const column of counts) hash = Math.imul(hash ^ (hash >>> 15) ^ column[cell], multiplier);
      hash = Math.imul(hash ^ (hash >>> 15), multiplier);
      sums[items[cell]] += hash ^ (hash >>> 15);
    }
    return sums;
  });
}

/** Row numbers sorted by the first column, then the second, and so on: a radix sort. */
function sortedRows(columns: (Uint16Array | Uint32Array)[]): Uint32Array {
  const { length } = columns[0];
  // Each value and its row in turn. Values move with their rows, so that each is fetched from afar only once.
  let [pairs, spare] = [new Int32Array(2 * length), new Int32Array(2 * length)];
  const rows = new Uint32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  for (const column of columns.toReversed()) {
    pairUp(gatherColumn(column, rows), rows, pairs);
    for (let shift = 0; shift < column.BYTES_PER_ELEMENT * 8; shift += DIGIT_BITS)
      if (sortByDigit(pairs, spare, shift)) [pairs, spare] = [spare, pairs];
    for (let at = 0; at < length; at++) rows[at] = pairs[2 * at + 1];
  }
  return rows;
}

function pairUp(values: Uint16Array | Uint32Array, rows: Uint32Array, pairs: Int32Array): void {
  for (let at = 0; at < rows.length; at++) {
    pairs[2 * at] = values[at];
    pairs[2 * at + 1] = rows[at];
  }
}

/** Fills `sorted`, unless all values have the same digit here. */
function sortByDigit(pairs: Int32Array, sorted: Int32Array, shift: number): boolean {
  const starts = new Int32Array(DIGIT_MASK + 2);
  for (let at = 0; at < pairs.length; at += 2) starts[((pairs[at] >>> shift) & DIGIT_MASK) + 1] += 2;
  if (starts.includes(pairs.length)) return false;
  for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
  for (let at = 0; at < pairs.length; at += 2) {
    const digit = (pairs[at] >>> shift) & DIGIT_MASK;
    const place = starts[digit];
    starts[digit] = place + 2;
    sorted[place] = pairs[at];
    sorted[place + 1] = pairs[at + 1];
  }
  return true;
}

function profileOrder({ lengths, clickCounts, rankSums, rankSquareSums }: FeedProfiles): Uint32Array {
  return Uint32Array.from(lengths.keys()).sort(
    (left, right) =>
      lengths[left] - lengths[right] ||
      clickCounts[left] - clickCounts[right] ||
      rankSums[left] - rankSums[right] ||
      rankSquareSums[left] - rankSquareSums[right],
  );
}

/** All the rows of a table, in this order. */
function reordered<Table extends Cells | FeedProfiles>(table: Table, order: Uint32Array): Table {
  const places = inverse(order, order.length);
  const columns = Object.entries(table).filter(([, column]) => column !== undefined);
  return {
    ...table,
    ...Object.fromEntries(columns.map(([name, column]) => [name, scattered(column, places)])),
  };
}

/** Writing to far places takes half as long as reading from them. */
function scattered(column: Column, places: Uint32Array): Column {
  const moved = new (column.constructor as new (length: number) => Column)(places.length);
  for (let row = 0; row < places.length; row++) moved[places[row]] = column[row];
  return moved;
}

/** Keys are moved as plain words, under the name of another type of their width. */
function pickKeys(keys: BigUint64Array, rows: Uint32Array): BigUint64Array {
  return new BigUint64Array(
    gatherColumn(new Float64Array(keys.buffer, keys.byteOffset, keys.length), rows).buffer,
  );
}
