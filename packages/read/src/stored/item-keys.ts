import { createHmac, createSecretKey, type KeyObject } from "node:crypto";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { FileError } from "@feedaudit/contract";

const MIN_KEY_BYTES = 16;
const MAX_KEY_BYTES = 16_384;
const MIN_DISTINCT_BYTES = 8;
const REMEDY = "Make one with: openssl rand -hex 32";

/** The key in a file. A byte-order mark and closing line breaks come and go with editors, so they are no part of it. */
export async function readKey(path: string): Promise<KeyObject> {
  // A stream, since a secret is often handed over through a pipe.
  const bytes = await buffer(createReadStream(path, { end: MAX_KEY_BYTES })).catch(
    (cause: NodeJS.ErrnoException) => {
      throw new FileError(`The key file ${path} cannot be read (${cause.code}). Check the path.`, { cause });
    },
  );
  if (bytes.length > MAX_KEY_BYTES) throw new FileError(`${path} is too long to be a key file. ${REMEDY}`);
  const key = Buffer.from(bytes.toString("latin1").replace(/^\xef\xbb\xbf|[\r\n]+$/g, ""), "latin1");
  if (key.length < MIN_KEY_BYTES || new Set(key).size < MIN_DISTINCT_BYTES) {
    const fault = key.length === 0 ? "empty" : "too weak";
    throw new FileError(
      `The key in ${path} is ${fault}: a key needs ${MIN_KEY_BYTES} bytes, ${MIN_DISTINCT_BYTES} of them different. ${REMEDY}`,
    );
  }
  return createSecretKey(key);
}

/** Names the key. An item's text is a JSON array, so no item hashes the same message. */
export function keyIdOf(key: KeyObject): string {
  return createHmac("sha256", key).update("feedaudit key id").digest().toString("hex", 0, 16);
}
