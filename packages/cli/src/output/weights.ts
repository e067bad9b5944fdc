import { writeOutput } from "@feedaudit/digest/node";
import { exposureWeights } from "@feedaudit/offpolicy";
import { type AuditResult, type LogReport, printable } from "@feedaudit/report";
import { stringify } from "csv-stringify/sync";
import type { Terminal } from "../terminal";

/** Writes exposure and its inverse by rank, for each group that has a curve. With no curve at all, writes nothing. */
export async function writeWeights(
  path: string,
  report: LogReport<AuditResult>,
  { stderr }: Terminal,
): Promise<void> {
  const groups: (AuditResult & { key?: string })[] = "groups" in report ? report.groups : [report];
  const rows = groups.flatMap(({ key, exposure }) => {
    if (exposure.status === "refused") {
      const which = key === undefined ? "" : ` for ${key}`;
      stderr.write(
        `${printable(`No weights${which} went to ${path}: exposure was refused (${exposure.reason}).`)}\n`,
      );
      return [];
    }
    return exposureWeights({ exposure }).map((row) => ({
      ...(key !== undefined && { group: key }),
      ...row,
      source: exposure.forced ? `${row.source} (forced)` : row.source,
    }));
  });
  if (rows.length === 0) return;
  const contents = stringify(rows, { header: true, escape_formulas: true });
  await writeOutput({ path, contents, inputs: report.source.files.map((file) => file.path) });
}
