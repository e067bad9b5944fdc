import type { KeyObject } from "node:crypto";
import { checkOptionNames, InputError } from "@feedaudit/contract";
import { type Digest, encodeDigest } from "@feedaudit/digest";
import { isDigest, requireSuppress, suppressRivals } from "@feedaudit/digest/internal";
import { suppressSmallCells } from "@feedaudit/logs";
import { type OutputKind, resolveOutput, writeOutput } from "../files/output-file";
import type { WrittenDigest } from "../log-handle";
import type { DigestTarget, ReadOptions } from "../read-options";
import type { Source } from "../source";
import { readKey } from "./item-keys";

const DIGEST: OutputKind = { noun: "a digest", recognises: ({ head }) => isDigest(head) };

/** A log or stored counts in a digest's shape, and where they came from. */
export interface Reduced {
  digest: Digest;
  source: Source;
}

/** Writes what `reduce` makes of the input that `options` name. Nothing is written on an error. */
export async function saveDigest(
  { out, keyFile, suppress, ...others }: DigestTarget,
  options: ReadOptions,
  reduce: (key: KeyObject | undefined) => Promise<Reduced>,
): Promise<WrittenDigest> {
  checkOptionNames(others, ["out", "keyFile", "suppress"]);
  if (typeof out !== "string" || out === "")
    throw new InputError({ argument: "out", value: out, expected: "a path" });
  if (suppress !== undefined) requireSuppress(suppress);
  const key = keyFile === undefined ? undefined : await readKey(keyFile);
  const inputs = [...options.files, options.clickLog, options.labels, keyFile].filter(
    (path) => path !== undefined,
  );
  await resolveOutput({ path: out, kind: DIGEST, inputs });

  const whole = await reduce(key);
  const digest =
    suppress === undefined ? whole.digest : suppressed(whole.digest, suppress, key !== undefined);
  const bytes = await encodeDigest(digest);
  options.signal?.throwIfAborted();
  await writeOutput({ path: out, kind: DIGEST, contents: bytes, inputs });
  return {
    source: whole.source,
    groups: digest.groups,
    bytes: bytes.length,
    keyed: digest.keyId !== undefined,
  };
}

/** Keys serve only to merge, so the digest that is handed on need not carry its shards' keys. */
function suppressed(digest: Digest, minImpressions: number, keepsKeys: boolean): Digest {
  const groups = digest.groups.map((group) => {
    const { itemKeys, ...tally } = suppressSmallCells({ tally: group.tally, minImpressions });
    if (tally.company) tally.company = suppressRivals(tally.company, minImpressions);
    return { ...group, tally: keepsKeys ? { ...tally, itemKeys } : tally };
  });
  return { ...digest, keyId: keepsKeys ? digest.keyId : undefined, groups };
}
