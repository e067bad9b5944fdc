import type { Alerts, LogReport, Source } from "@feedaudit/audit";
import { type Document, detail, type Fact, facts, type Part, type Section } from "./document";
import { count, counted } from "./format";
import { describeGroups, type Grouped } from "./groups/describe-groups";

const FILES_NAMED = 3;
const PERIOD_NAMES = { day: "Days", week: "Weeks from Monday", month: "Months" };

export function logDocument<Result extends object>(
  title: string,
  report: LogReport<Result>,
  describe: (result: Result) => Part,
): Document {
  const input = [describeSource(report.source)];
  const subject = nameFiles(report.source, fileName);
  const part = "groups" in report ? describeGroups(report as Grouped<Result>, describe) : describe(report);
  return {
    title,
    subject,
    input,
    parts: [{ ...part, sections: [...describeAlerts(report), ...part.sections] }],
  };
}

/** A terminal has these on standard error. */
function describeAlerts({ alerts }: { alerts?: Alerts }): Section[] {
  if (!alerts?.failures.length) return [];
  const rows = alerts.failures.map(
    ({ condition, key, message }): Fact => [condition, key === undefined ? message : `${key}: ${message}`],
  );
  return [{ heading: "What the job was set to fail on", blocks: [detail(facts(...rows))] }];
}

export function fileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

function nameFiles({ files }: Source, name: (path: string) => string = String): string {
  const named = files.slice(0, FILES_NAMED).map(({ path }) => name(path));
  return (
    named.join(", ") + (files.length > FILES_NAMED ? ` and ${count(files.length - FILES_NAMED)} more` : "")
  );
}

export function describeSource(source: Source): Section {
  const { files, dataset, columns, rows, notes, periods } = source;
  const mapping = Object.entries(columns)
    .filter(([, names]) => names.length > 0)
    .map(
      ([role, names]) =>
        `${role.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)} = ${names.join(" + ")}`,
    );
  const read = `${nameFiles(source)} (${dataset ? `${dataset}, ` : ""}${counted(rows, "impression")})`;
  return {
    heading: "Read",
    blocks: [
      facts(
        [files.length === 1 ? "File" : "Files", read],
        mapping.length > 0 && ["Columns", mapping.join(", ")],
        periods && ["Periods", `${PERIOD_NAMES[periods.every]} in ${periods.timeZone}`],
        ...notes.map(({ message }) => ["Note", message] as const),
      ),
    ],
  };
}
