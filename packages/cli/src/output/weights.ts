import { type AuditResult, type LogReport, type RankWeight, rankWeights } from "@feedaudit/audit";
import { MAX_CURVE_RANK } from "@feedaudit/offpolicy";
import { writeOutput } from "@feedaudit/read";
import { printable } from "@feedaudit/report";
import { stringify } from "csv-stringify/sync";
import type { CommandTerminal } from "../terminal";
import { nameFlags } from "./flag-names";
import { OUTPUT_KINDS } from "./kinds";

const SPANS_LISTED = 8;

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

function missingRanks(weights: RankWeight[], { clickRates }: AuditResult): string | undefined {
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
    const found = rankWeights(group);
    if (found.status === "refused") {
      say(`No weights${which} went to ${path}. ${nameFlags(found.message, flagOf)}`);
      return [];
    }
    const { weights } = found;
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
