import type { Cells, FeedProfiles, Tally } from "@feedaudit/logs";
import { CELL_COUNTS } from "./layout";

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

/**
 * The same tally in the one order that a digest stores. Items go by their keys or, without keys, by a hash of their
 * own counts, so that nothing is left of the log's ids or row order. Items without a cell lose their number and key.
 */
export function inStoredOrder(tally: Tally): Tally {
  const { cells, profiles, itemKeys } = tally;
  const itemCount = cells.items.reduce((count, item) => Math.max(count, item + 1), 0);
  const hasCell = new Uint8Array(itemCount);
  for (const item of cells.items) hasCell[item] = 1;
  const sortKeys = itemKeys ? halves(itemKeys.subarray(0, itemCount)) : hashCounts(cells, itemCount);
  const itemOrder = sortedRows(sortKeys).filter((item) => hasCell[item] === 1);
  const numbers = new Uint32Array(itemCount);
  itemOrder.forEach((item, number) => {
    numbers[item] = number;
  });

  const { ranks, feedLengths } = cells;
  const items = pick(numbers, cells.items);
  const cellOrder = sortedRows(feedLengths ? [items, ranks, feedLengths] : [items, ranks]);
  return {
    ...tally,
    cells: pickRows({ ...cells, items }, cellOrder),
    ...(profiles && { profiles: pickRows(profiles, profileOrder(profiles)) }),
    ...(itemKeys && {
      itemKeys: new BigUint64Array(itemOrder.length).map((_, number) => itemKeys[itemOrder[number]]),
    }),
  };
}

/** The high 32 bits of each key, then the low. Reading them in place is many times faster than BigInt arithmetic. */
function halves(keys: BigUint64Array): Uint32Array[] {
  const words = new Uint32Array(keys.buffer, keys.byteOffset, 2 * keys.length);
  return [1, 0].map((half) => new Uint32Array(keys.length).map((_, item) => words[2 * item + half]));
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
  let order = new Uint32Array(length);
  let next = new Uint32Array(length);
  for (let row = 0; row < length; row++) order[row] = row;
  for (const column of columns.toReversed()) {
    for (let shift = 0; shift < column.BYTES_PER_ELEMENT * 8; shift += DIGIT_BITS) {
      const starts = new Uint32Array(DIGIT_MASK + 2);
      for (let row = 0; row < length; row++) starts[((column[row] >>> shift) & DIGIT_MASK) + 1]++;
      const isOneDigit = starts.includes(length);
      if (isOneDigit) continue;
      for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
      for (let place = 0; place < length; place++) {
        const row = order[place];
        next[starts[(column[row] >>> shift) & DIGIT_MASK]++] = row;
      }
      [order, next] = [next, order];
    }
  }
  return order;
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

function pickRows<Table extends Cells | FeedProfiles>(table: Table, rows: Uint32Array): Table {
  const columns = Object.entries(table).filter(([, column]) => column !== undefined);
  return Object.fromEntries(columns.map(([name, column]) => [name, pick(column, rows)])) as Table;
}

function pick<Column extends Uint16Array | Uint32Array | Float64Array>(
  column: Column,
  rows: Uint32Array,
): Column {
  const picked = new (column.constructor as new (length: number) => Column)(rows.length);
  for (let place = 0; place < rows.length; place++) picked[place] = column[rows[place]];
  return picked;
}
