import type { AuditResult, LogReport, ReaderModel } from "@feedaudit/audit";
import { type ExposureWeight, exposureWeights, MAX_CURVE_RANK } from "@feedaudit/offpolicy";
import { writeOutput } from "@feedaudit/read";
import { printable } from "@feedaudit/report";
import { stringify } from "csv-stringify/sync";
import type { CommandTerminal } from "../terminal";
import { nameFlags } from "./flag-names";
import { OUTPUT_KINDS } from "./kinds";

type Weight = Omit<ExposureWeight, "source"> & { source: ExposureWeight["source"] | "reader-model" };

const SPANS_LISTED = 8;
/** Standard errors on each side of a 95% interval. */
const CRITICAL = 1.96;

/** The mean look at each rank as served, relative to the top. */
function readerWeights({ looksByRank }: ReaderModel): Weight[] {
  const [top] = looksByRank;
  const hasOffsets = looksByRank.some(({ offset }) => offset > 0);
  return looksByRank.map(({ rank, looks, logError, offset }) => {
    const exposure = looks / top.looks;
    // An error in the level of all looks cancels in the ratio.
    const margin = Math.exp(CRITICAL * Math.sqrt(Math.max(0, logError ** 2 - top.logError ** 2)));
    return {
      rank,
      exposure,
      exposureLow: exposure / margin,
      exposureHigh: exposure * margin,
      weight: 1 / exposure,
      source: "reader-model",
      ...(hasOffsets && { offset }),
    };
  });
}

/** The weights, or why there are none. */
function weightsOf({ exposure, readers }: AuditResult): Weight[] | string {
  if (exposure.status === "ok") {
    const isUnordered = exposure.rerankingRefusal?.reason === "order-not-established";
    return isUnordered ? "display falls with rank, but clicks do not." : exposureWeights({ exposure });
  }
  if (readers?.status === "ok") return readerWeights(readers);
  return `exposure was refused (${exposure.reason}).${readers ? ` ${readers.message}` : ""}`;
}

/** Rising ranks as `3, 5 to 9`. */
function listRanks(ranks: number[]): string {
  const starts = ranks.filter((rank, index) => ranks[index - 1] !== rank - 1);
  const ends = ranks.filter((rank, index) => ranks[index + 1] !== rank + 1);
  const spans = starts.map((start, index) =>
    start === ends[index] ? `${start}` : `${start} to ${ends[index]}`,
  );
  return (
    spans.slice(0, SPANS_LISTED).join(", ") +
    (spans.length > SPANS_LISTED ? ` and more, down to ${ranks.at(-1)}` : "")
  );
}

function missingRanks(weights: Weight[], { clickRates }: AuditResult): string | undefined {
  const written = new Set(weights.map(({ rank }) => rank));
  const missing = clickRates.map(({ rank }) => rank).filter((rank) => !written.has(rank));
  if (missing.length === 0) return undefined;
  const evidence = weights[0].source === "displayed" ? "a displayed row" : "a click";
  return `${missing.length} of ${clickRates.length} ranks (${listRanks(missing)}). A rank needs ${evidence}, items that link it to the top, and a place in the first ${MAX_CURVE_RANK}.`;
}

/** Writes exposure and its inverse by rank, for each group that has a curve. With no curve at all, writes nothing. */
export async function writeWeights(
  path: string,
  report: LogReport<AuditResult>,
  { stderr, flagOf }: CommandTerminal,
): Promise<void> {
  const groups: (AuditResult & { key?: string })[] = "groups" in report ? report.groups : [report];
  const rows = groups.flatMap((group) => {
    const { key, exposure } = group;
    const which = key === undefined ? "" : ` for ${key}`;
    const say = (message: string): void => void stderr.write(`${printable(message)}\n`);
    const weights = weightsOf(group);
    if (typeof weights === "string") {
      say(`No weights${which} went to ${path}: ${nameFlags(weights, flagOf)}`);
      return [];
    }
    const missing = missingRanks(weights, group);
    if (missing) say(`${path} has no weight${which} at ${missing}`);
    if (weights[0].source === "reader-model")
      say(
        `A look depends on the rows above, so ${path} has the mean${which} at each rank. A training table from judge has each row's own.`,
      );
    return weights.map((row) => ({
      ...(key !== undefined && { group: key }),
      ...row,
      source: exposure.status === "ok" && exposure.forced ? `${row.source} (forced)` : row.source,
    }));
  });
  if (rows.length === 0) return;
  const hasOffsets = rows.some(({ offset }) => offset !== undefined);
  if (hasOffsets) {
    for (const row of rows) row.offset ??= 0;
    stderr.write(
      `${printable(`Readers click on trust, so label every row (click - offset) * weight, from ${path}.`)}\n`,
    );
  }
  const contents = stringify(rows, { header: true, escape_formulas: true });
  await writeOutput({
    path,
    kind: OUTPUT_KINDS.weightsOut,
    contents,
    inputs: report.source.files.map((file) => file.path),
  });
}
