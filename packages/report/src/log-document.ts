import type { LogReport, Source } from "@feedaudit/audit";
import { type Document, detail, type Fact, facts, type Part, type Section, section } from "./document";
import { counted, listed, sentences, those } from "./format";
import { describeGroups, type Grouped } from "./groups/describe-groups";

const FILES_NAMED = 3;
const PERIOD_NAMES = { day: "Days", week: "Weeks from Monday", month: "Months" };

export function logDocument<Result extends object>(
  title: string,
  report: LogReport<Result>,
  describe: (result: Result) => Part,
  written: Fact[] = [],
): Document {
  const part = "groups" in report ? describeGroups(report as Grouped<Result>, describe) : describe(report);
  // A terminal has these on standard error.
  const failures = (report.alerts?.failures ?? []).map(
    ({ condition, key, message }): Fact => [condition, key === undefined ? message : `${key}: ${message}`],
  );
  const alerts =
    failures.length > 0 && section("What the job was set to fail on", detail(facts(...failures)));
  return {
    title,
    subject: nameFiles(report.source, fileName),
    input: those([
      describeSource(report.source),
      written.length > 0 && section("Written", facts(...written)),
    ]),
    parts: [{ ...part, sections: those([alerts, part.sections]) }],
  };
}

/** A file that a job wrote, with why some of its cells differ from the log's. */
export function describeFile({
  path,
  rows,
  guardedCells,
}: {
  path: string;
  rows: number;
  guardedCells?: number;
}): string {
  return sentences(
    `${path} (${counted(rows, "row")}).`,
    guardedCells &&
      `An apostrophe keeps a spreadsheet from running ${counted(guardedCells, "cell")} as a formula.`,
  );
}

export function fileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

function nameFiles({ files }: Source, name: (path: string) => string = String): string {
  return listed(
    files.map(({ path }) => name(path)),
    FILES_NAMED,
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
  return section(
    "Read",
    facts(
      [files.length === 1 ? "File" : "Files", read],
      mapping.length > 0 && ["Columns", mapping.join(", ")],
      periods && ["Periods", `${PERIOD_NAMES[periods.every]} in ${periods.timeZone}`],
      ...notes.map(({ message }) => ["Note", message] as const),
    ),
  );
}
