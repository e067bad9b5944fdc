import { createWriteStream } from "node:fs";
import { parse } from "node:path";
import { pipeline } from "node:stream/promises";
import { FileError } from "@feedaudit/contract";
import {
  type Destination,
  type OutputKind,
  resolveOutput,
  type TableFile,
  type TableKind,
  tableDestination,
  writeOutput,
  writeTable,
} from "@feedaudit/read";
import { inputsOf } from "../../node/outputs";
import { OPENSEARCH_DESCRIPTION, openSearchOf, qrelsOf, quepidOf, tableOf } from "../formats";
import type { JudgedList } from "../judged-list";
import type { WrittenJudgments } from "../result";
import type { JudgeOptions, JudgeOutputs } from "./options";

type Kinds = Record<"out" | "quepidOut" | "trainingOut", TableKind> &
  Record<"qrelsOut" | "opensearchOut", OutputKind>;

// People judge by hand in these same formats, so a text file is replaced only if it is unchanged since it was written.
const KINDS: Kinds = {
  out: {
    noun: "a table of judgments",
    mark: "feedaudit_judgments",
    header: /^query,item,relevance,low,high,/,
  },
  quepidOut: { noun: "a list for Quepid", mark: "feedaudit_quepid", header: /^query,docid,rating\n/ },
  trainingOut: {
    noun: "a training table",
    mark: "feedaudit_training",
    header: /,corrected_click,click_weight,/,
  },
  qrelsOut: {
    noun: "a file of qrels",
    recognises: ({ text }) => /^\S+ 0 \S+ \d+\n/.test(text),
    isStamped: true,
  },
  opensearchOut: {
    noun: "a list for OpenSearch",
    recognises: ({ text }) => text.includes(OPENSEARCH_DESCRIPTION),
    isStamped: true,
  },
};

/** The file behind each output that was asked for. */
export type Outputs = {
  [Name in keyof JudgeOutputs]?: Omit<Destination, "kind"> & { kind: Kinds[Name] };
};

/** Refuses, before the log is read, an output that could not be written or would replace a file that it must not. */
export async function planOutputs(options: JudgeOptions): Promise<Outputs> {
  const inputs = inputsOf(options);
  const outputs: Record<string, TableFile | Destination> = {};
  const targets = new Set<string>();
  for (const [name, kind] of Object.entries(KINDS)) {
    const path = options[name as keyof JudgeOutputs];
    if (path === undefined) continue;
    const target = await resolveOutput(
      "mark" in kind ? tableDestination({ path, kind, inputs }) : { path, kind, inputs },
    );
    if (targets.has(target)) throw new FileError(`${path} is named for two outputs. Give each its own path.`);
    targets.add(target);
    outputs[name] = { path, kind, inputs } as TableFile | Destination;
  }
  return outputs;
}

const PIECE_LENGTH = 2 ** 16;

function* inPieces(texts: Iterable<string>): Generator<string> {
  let piece = "";
  for (const text of texts) {
    piece += text;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

function writeText(destination: Destination, texts: Iterable<string>, signal?: AbortSignal): Promise<void> {
  const contents = (draft: string): Promise<void> =>
    pipeline(inPieces(texts), createWriteStream(draft), { signal });
  return writeOutput({ ...destination, contents });
}

/** Writes the judgments of one or more groups. Only `out` takes several. */
export async function writeJudgments(
  groups: { key: string | null; list: JudgedList }[],
  { out, qrelsOut, opensearchOut, quepidOut }: Outputs,
  signal?: AbortSignal,
): Promise<WrittenJudgments[]> {
  const written: WrittenJudgments[] = [];
  const [{ list }] = groups;
  const rows = list.order.length;
  if (out) {
    const parts = groups.map((group) => tableOf(group.list, group.key));
    written.push({ format: "judgments", path: out.path, ...(await writeTable({ ...out, parts, signal })) });
  }
  if (qrelsOut) {
    const { text, ...changes } = qrelsOf(list);
    await writeText(qrelsOut, text, signal);
    written.push({ format: "qrels", path: qrelsOut.path, rows, ...changes });
  }
  if (opensearchOut) {
    await writeText(opensearchOut, openSearchOf(list, parse(opensearchOut.path).name), signal);
    written.push({ format: "opensearch", path: opensearchOut.path, rows });
  }
  if (quepidOut) {
    const table = await writeTable({ ...quepidOut, parts: [quepidOf(list)], signal });
    written.push({ format: "quepid", path: quepidOut.path, ...table });
  }
  return written;
}
