import { createHash, hash, type KeyObject } from "node:crypto";
import { withRoom } from "@feedaudit/logs";

const BLOCK_BYTES = 64;
const HASH_BYTES = 32;
const [OPEN, CLOSE, COMMA, QUOTE, BACKSLASH, SPACE] = Buffer.from('[],"\\ ');
/** How JSON writes each ASCII character. It leaves the bytes of all others as they are. */
const ESCAPES = Array.from({ length: 128 }, (_, code) =>
  Buffer.from(JSON.stringify(String.fromCharCode(code)).slice(1, -1)),
);

/** The secret as the first block of a message, with room for `bytes` more. */
function padded(secret: Uint8Array, pad: number, bytes: number): Uint8Array {
  const message = new Uint8Array(BLOCK_BYTES + bytes);
  for (let at = 0; at < BLOCK_BYTES; at++) message[at] = (secret[at] ?? 0) ^ pad;
  return message;
}

/**
 * Gives items the keys that a digest stores: the first 64 bits of the HMAC-SHA-256 of their parts as JSON. It makes the
 * two hashes of RFC 2104 by two calls, because an `Hmac` object for each item takes three times as long.
 */
export class ItemKeyer {
  private inner: Uint8Array;
  private readonly outer: Uint8Array;
  /** The starts of `inner`, by length. */
  private starts: Uint8Array[] = [];
  /** The 8 bytes of each item's key, and how many items have one. */
  private bytes: Uint8Array = new Uint8Array(0);
  private count = 0;

  constructor(key: KeyObject) {
    const given = key.export();
    const secret = given.length > BLOCK_BYTES ? createHash("sha256").update(given).digest() : given;
    this.inner = padded(secret, 0x36, BLOCK_BYTES);
    this.outer = padded(secret, 0x5c, HASH_BYTES);
  }

  /** Keys the items that are new among a chunk's rows. Each of `parts` gives a row's text in UTF-8. */
  addAll(items: Uint32Array, parts: ((row: number) => Uint8Array)[]): void {
    for (let row = 0; row < items.length; row++) {
      if (items[row] !== this.count) continue;
      let end = BLOCK_BYTES;
      for (const bytesAt of parts) end = this.write(bytesAt(row), end);
      this.inner[end++] = CLOSE;
      const mac = this.sign(end);
      const start = 8 * this.count++;
      this.bytes = withRoom(this.bytes, start + 8);
      for (let at = 0; at < 8; at++) this.bytes[start + at] = mac.charCodeAt(at);
    }
  }

  /** By item number. */
  keys(): BigUint64Array {
    return new BigUint64Array(this.bytes.buffer, 0, this.count);
  }

  /** Writes the next entry of a JSON array from `start` on, and returns its end. */
  private write(text: Uint8Array, start: number): number {
    // An escape takes up to six bytes.
    const needed = start + 6 * text.length + 4;
    if (needed > this.inner.length) [this.inner, this.starts] = [withRoom(this.inner, needed), []];
    const { inner } = this;
    let end = start;
    inner[end++] = start === BLOCK_BYTES ? OPEN : COMMA;
    inner[end++] = QUOTE;
    for (let at = 0; at < text.length; at++) {
      const byte = text[at];
      if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) inner[end++] = byte;
      else for (const escaped of ESCAPES[byte]) inner[end++] = escaped;
    }
    inner[end++] = QUOTE;
    return end;
  }

  /** The HMAC of `inner` up to `end`, a character for each byte. Text comes back much faster than a buffer. */
  private sign(end: number): string {
    const { outer } = this;
    this.starts[end] ??= this.inner.subarray(0, end);
    const first = hash("sha256", this.starts[end], "binary");
    for (let at = 0; at < HASH_BYTES; at++) outer[BLOCK_BYTES + at] = first.charCodeAt(at);
    return hash("sha256", outer, "binary");
  }
}
