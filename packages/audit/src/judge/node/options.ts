import { BASIS_RULES, type BasisOptions, basisConflicts } from "../../exposure/node/given-basis";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { type Conflict, listOf, numberThat, type Rules, text } from "../../option-rules";

/** The files to write. With none, the result is only a summary. */
export interface JudgeOutputs {
  /** Every judgment, as `.csv`, `.csv.gz` or `.parquet`. */
  out?: string;
  /** The grades as TREC qrels. */
  qrelsOut?: string;
  /** The grades as the body of OpenSearch's request to import judgments. */
  opensearchOut?: string;
  /** The grades as the CSV file that Quepid imports. */
  quepidOut?: string;
  /** The log's impressions with all their columns, and labels and weights that are corrected for position. */
  trainingOut?: string;
}

/** A log, how to judge it, and where the judgments go. */
export interface JudgeOptions extends FileOptions, BasisOptions, JudgeOutputs {
  /** The rising relevances at which grades 1, 2 and so on begin. By default, the 40th, 70th and 90th percentiles. */
  gradeEdges?: number[];
  /** The largest weight in the training table. 100 by default. */
  maxWeight?: number;
}

const PATH = text("a path");

export const JUDGE_RULES: Rules<JudgeOptions> = {
  ...FILE_RULES,
  ...BASIS_RULES,
  gradeEdges: listOf(
    "up to 100 rising numbers between 0 and 1",
    (edges) =>
      edges.length > 0 &&
      edges.length <= 100 &&
      edges.every((edge, at) => typeof edge === "number" && edge > Number(edges[at - 1] ?? 0) && edge < 1),
  ),
  maxWeight: numberThat("a number of at least 1", (value) => value >= 1),
  out: PATH,
  qrelsOut: PATH,
  opensearchOut: PATH,
  quepidOut: {
    accepts: (path) => /\.csv$/i.test(String(path)) && PATH.accepts(path),
    expected: "a path that ends in .csv",
  },
  trainingOut: PATH,
};

export const JUDGMENT_LISTS = ["qrelsOut", "opensearchOut", "quepidOut"] as const;

export const JUDGE_CONFLICTS: Conflict<JudgeOptions>[] = [
  {
    these: JUDGMENT_LISTS,
    those: ["by", "every"],
    why: "that format has no place for a group. Choose one with `where`",
  },
  { these: ["maxWeight"], needs: "trainingOut", why: "only a training table has weights" },
  ...basisConflicts(),
];
