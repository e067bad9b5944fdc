import type { Source } from "@feedaudit/digest/node";
import { type Document, facts, type Part, type Section } from "./document";
import { count, counted } from "./format";

/** A command's result on a log: the result itself, or with `--by`, one for each group. */
export type LogReport<Result> = { source: Source } & (Result | { groups: (Result & { key: string })[] });

const FILES_NAMED = 3;

export function logDocument<Result extends object>(
  title: string,
  report: LogReport<Result>,
  describe: (result: Result) => Part,
): Document {
  const input = [describeSource(report.source)];
  if (!("groups" in report)) return { title, input, parts: [describe(report)] };
  const column = report.source.columns.by?.join(", ") ?? "group";
  const groups = report.groups as (Result & { key: string })[];
  return {
    title,
    input,
    parts: groups.map((group) => ({ ...describe(group), name: `${column} = ${group.key}` })),
  };
}

export function describeSource({ files, dataset, columns, rows, notes }: Source): Section {
  const named = files.slice(0, FILES_NAMED).map(({ path }) => path);
  const others = files.length > FILES_NAMED ? ` and ${count(files.length - FILES_NAMED)} more` : "";
  const mapping = Object.entries(columns)
    .filter(([, names]) => names.length > 0)
    .map(
      ([role, names]) =>
        `${role.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)} = ${names.join(" + ")}`,
    );
  const read = `${named.join(", ")}${others} (${dataset ? `${dataset}, ` : ""}${counted(rows, "impression")})`;
  return {
    heading: "Read",
    blocks: [
      facts(
        [files.length === 1 ? "File" : "Files", read],
        mapping.length > 0 && ["Columns", mapping.join(", ")],
        ...notes.map(({ message }) => ["Note", message] as const),
      ),
    ],
  };
}
