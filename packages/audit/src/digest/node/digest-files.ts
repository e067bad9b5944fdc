import type { DigestOptions as WriteOptions } from "@feedaudit/read";
import { scoreBuckets } from "../../exposure/node/score-buckets";
import { EXPOSURE_RULES, type ExposureOptions } from "../../exposure/options";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { withJobLog } from "../../node/job-log";
import { checkOptions, HANDED_ON, type Rules, text } from "../../option-rules";
import type { DigestReport } from "../result";

/** Logs or stored counts, and the digest to make of them. */
export interface DigestOptions
  extends Omit<FileOptions, "plannedRank">,
    Pick<ExposureOptions, "score">,
    Pick<WriteOptions, "out" | "keyFile" | "suppress"> {}

// A digest holds nothing of swaps.
const { plannedRank: _plannedRank, ...COUNTED_RULES } = FILE_RULES;

const RULES: Rules<DigestOptions> = {
  ...COUNTED_RULES,
  score: EXPOSURE_RULES.score,
  out: { ...text("a path"), required: true },
  keyFile: HANDED_ON,
  suppress: HANDED_ON,
};

export async function digest(options: DigestOptions): Promise<DigestReport> {
  checkOptions(options, RULES);
  const { out, keyFile, suppress, score } = options;
  const { source, groups, bytes, keyed } = await withJobLog(options, async (log) =>
    log.writeDigest({ out, keyFile, suppress }, await scoreBuckets(log, score)),
  );
  return {
    out,
    bytes,
    keyed,
    cells: groups.reduce((cells, { tally }) => cells + tally.cells.items.length, 0),
    minImpressions: groups[0].tally.minImpressions,
    groupKeys: groups.flatMap(({ key }) => key ?? []),
    viewpointLabels: [...new Set(groups.flatMap(({ viewpointCounts }) => viewpointCounts?.labels ?? []))],
    source,
  };
}
