export type Column = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float64Array;

function createLike<Values extends Column>(values: Values, length: number): Values {
  return new (values.constructor as new (length: number) => Values)(length);
}

/** `values`, or a longer copy if it has no room for `length` entries. */
export function withRoom<Values extends Column>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const longer = createLike(values, Math.max(length, 2 * values.length));
  longer.set(values);
  return longer;
}

const CACHE_LINE_WORDS = 16;
const BYTES_WORTH_A_USE = 256;
/** Keeps the reads from being optimised away. */
const lastRead = new Int32Array(1);

/**
 * Reads a table from end to end, if it is about to have many `uses` at random. Memory comes into the processor's cache
 * several times faster in order.
 */
export function warm(table: Column, uses: number): void {
  if (table.byteLength > BYTES_WORTH_A_USE * uses) return;
  const words = new Int32Array(table.buffer, table.byteOffset, table.byteLength >> 2);
  let bits = 0;
  for (let at = 0; at < words.length; at += CACHE_LINE_WORDS) bits ^= words[at];
  lastRead[0] = bits;
}

/** Engines slow down on a loop that meets many kinds of array, so entries are moved as unsigned words. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: Column): Column {
  const Words = [Uint8Array, Uint16Array][BYTES_PER_ELEMENT - 1] ?? Uint32Array;
  return new Words(buffer as ArrayBuffer, byteOffset, byteLength / Words.BYTES_PER_ELEMENT);
}

/** The entries at these indexes, in that order. */
export function gatherColumn<Values extends Column>(values: Values, indexes: Uint32Array): Values {
  const gathered = createLike(values, indexes.length);
  const [from, to] = [wordsOf(values), wordsOf(gathered)];
  if (to.length === indexes.length) for (let at = 0; at < indexes.length; at++) to[at] = from[indexes[at]];
  else
    for (let at = 0; at < indexes.length; at++) {
      const low = 2 * indexes[at];
      to[2 * at] = from[low];
      to[2 * at + 1] = from[low + 1];
    }
  return gathered;
}
