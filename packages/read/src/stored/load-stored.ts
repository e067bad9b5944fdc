import { readFile } from "node:fs/promises";
import { DigestError, FileError, InputError, LimitError } from "@feedaudit/contract";
import { type Digest, decodeDigest, decodeNpz, mergeDigests } from "@feedaudit/digest";
import { digestFromTable } from "@feedaudit/digest/internal";
import { checkOptions } from "../check-options";
import { listFiles, type Skipped } from "../files/list-files";
import { pause } from "../files/raw-bytes";
import type { SourceFile } from "../files/table";
import type { CountOptions, ReadOptions } from "../read-options";
import { type FileKind, fileKind } from "./file-kind";
import { readExport } from "./read-export";
import { checkStoredOptions, chooseSplit } from "./stored-options";

/** Stored counts of any kind, in a digest's shape. Only a digest proper lists its sources. */
export interface Stored {
  digest: Digest;
  files: SourceFile[];
  /** What the files are, as the start of a sentence. */
  subject: string;
  skipped?: Skipped[];
}

type Decoded = Omit<Stored, "subject">;

const KIND_NAMES = {
  log: "a log",
  digest: "a digest",
  npz: "a published digest",
  export: "a warehouse's tally table",
};

/** The stored counts in these files, or nothing if they are raw logs. */
export async function loadStored({ split, ...options }: CountOptions): Promise<Stored | undefined> {
  checkOptions(options);
  const skipped: Skipped[] = [];
  const paths = await listFiles(options.files, skipped);
  const kind = await commonKind(paths);
  if (kind === "log") {
    if (split === undefined) return undefined;
    throw new InputError({
      argument: "split",
      value: split,
      expected: "none for a log, which `where` or `by` divides",
    });
  }
  // Spark leaves empty parts in an export, whose checksum tells if it is whole. An empty digest is a lost shard.
  const lost = kind === "export" ? undefined : skipped.find(({ reason }) => reason === "empty");
  if (lost) throw new FileError(`${lost.path} is empty. Write or copy it again, or remove it.`);
  const subject = `${options.files[0]} is ${KIND_NAMES[kind]}`;
  if (kind === "npz") {
    const stored = await loadNpz(paths, split);
    checkStoredOptions(options, stored.digest.recipe, subject);
    return { ...stored, subject };
  }
  const { encoding, ...others } = options;
  const { digest, files } = kind === "digest" ? await loadDigests(paths) : await loadExport(options);
  checkStoredOptions(kind === "export" ? others : options, digest.recipe, subject);
  return { digest: split === undefined ? digest : chooseSplit(digest, split), files, subject, skipped };
}

async function commonKind(paths: string[]): Promise<FileKind> {
  const examples = new Map<FileKind, string>();
  for (const path of paths) {
    await pause();
    examples.set(fileKind(path), path);
  }
  // A part file without a header or a total row looks like any table. Reading it with the others tells.
  if (examples.has("export")) examples.delete("log");
  if (examples.size === 1) return [...examples.keys()][0];
  const found = [...examples].map(([kind, path]) => `${path} is ${KIND_NAMES[kind]}`).join(", and ");
  throw new FileError(
    `${found}, so they cannot be read together. To combine logs, digest each with the same \`keyFile\`.`,
  );
}

async function loadDigests(paths: string[]): Promise<Decoded> {
  const files: SourceFile[] = [];
  const digests: Digest[] = [];
  for (const path of paths) {
    const bytes = await readBytes(path);
    digests.push(await naming(path, () => decodeDigest(bytes)));
    files.push({ path, format: "digest", bytes: bytes.length });
  }
  return { digest: mergeDigests({ digests, names: paths }), files };
}

async function loadNpz([path, other]: string[], split: string | undefined): Promise<Decoded> {
  if (other !== undefined) {
    throw new DigestError(
      `Cannot merge ${path} and ${other}: published digests are unkeyed. Read one at a time.`,
    );
  }
  const bytes = await readBytes(path);
  const group = await naming(path, () => decodeNpz({ bytes, split }));
  return {
    digest: { sources: [], recipe: { columns: {}, ranksShifted: false }, notes: [], groups: [group] },
    files: [{ path, format: "npz", bytes: bytes.length }],
  };
}

async function loadExport(options: ReadOptions): Promise<Decoded> {
  return naming(options.files.join(", "), async () => {
    const { files, parts } = await readExport(options);
    return { digest: digestFromTable(parts), files };
  });
}

function readBytes(path: string): Promise<Buffer> {
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new FileError(`${path} cannot be read (${cause.code}).`, { cause });
  });
}

/** The decoders see only bytes, so the file's name is added to their errors here. */
function naming<Value>(path: string, decode: () => Promise<Value>): Promise<Value> {
  return decode().catch((cause) => {
    if (cause instanceof DigestError) throw new DigestError(`${path}: ${cause.message}`, { cause });
    throw cause instanceof LimitError ? new LimitError(`${path}: ${cause.message}`, { cause }) : cause;
  });
}
