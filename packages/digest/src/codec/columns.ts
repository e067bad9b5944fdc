import { damaged } from "./container";

/** No value takes more: a whole number below 2^53 needs 8 groups of 7 bits. */
export const MAX_VALUE_BYTES = 8;

/** Whole numbers as unsigned LEB128: 7 bits a byte, lowest first, the high bit set on all but the last. */
export function wholeColumn(values: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(values.length * MAX_VALUE_BYTES);
  let end = 0;
  for (let index = 0; index < values.length; index++) {
    let rest = values[index];
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[end++] = 128 + (rest % 128);
    bytes[end++] = rest;
  }
  return bytes.slice(0, end);
}

/** Keys or doubles, 8 bytes each, little-endian. */
export function wideColumn(values: BigUint64Array | Float64Array): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(values.length * 8));
  values.forEach((value: bigint | number, index: number) => {
    if (typeof value === "bigint") view.setBigUint64(index * 8, value, true);
    else view.setFloat64(index * 8, value, true);
  });
  return new Uint8Array(view.buffer);
}

/** Reads columns in turn. It allocates nothing for values that the bytes cannot hold. */
export class ColumnReader {
  readonly #bytes: Uint8Array;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  whole(length: number): Float64Array {
    this.#expect(length);
    const bytes = this.#bytes;
    const values = new Float64Array(length);
    let offset = this.#offset;
    for (let index = 0; index < length; index++) {
      let value = 0;
      let scale = 1;
      for (; bytes[offset] >= 128; scale *= 128) value += (bytes[offset++] - 128) * scale;
      value += bytes[offset++] * scale;
      // Reading past the end gives NaN, which fails this test too.
      if (!(value <= Number.MAX_SAFE_INTEGER)) damaged("a count is cut short or too large");
      values[index] = value;
    }
    this.#offset = offset;
    return values;
  }

  keys(length: number): BigUint64Array {
    const view = this.#take(length * 8);
    return new BigUint64Array(length).map((_, index) => view.getBigUint64(index * 8, true));
  }

  doubles(length: number): Float64Array {
    const view = this.#take(length * 8);
    return new Float64Array(length).map((_, index) => view.getFloat64(index * 8, true));
  }

  finish(): void {
    if (this.#offset !== this.#bytes.length) damaged("it holds more counts than its header lists");
  }

  #take(size: number): DataView {
    this.#expect(size);
    this.#offset += size;
    return new DataView(this.#bytes.buffer, this.#bytes.byteOffset + this.#offset - size, size);
  }

  #expect(size: number): void {
    if (this.#offset + size > this.#bytes.length) damaged("it holds fewer counts than its header lists");
  }
}
