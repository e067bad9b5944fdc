import { FileError } from "@feedaudit/contract";
import { asOption, quoted } from "./columns/find-column";
import type { Role } from "./columns/roles";
import { mayBeGrade } from "./columns/usual-names";
import { counted } from "./files/note";
import { sourceFiles } from "./files/table";
import { type SecondFiles, secondTables } from "./joins/load-joins";
import type { Plan } from "./query/select-impressions";
import { readNotes } from "./read-notes";
import type { Pass } from "./rows/read-pass";
import type { Source } from "./source";

/** The columns behind each role. Those of a joined role are known only once its file is read. */
export function mappedColumns(plan: Plan): Source["columns"] {
  const [{ feed, item, query, queryJoinsItem, rowIsFeed, values, joined, by, also = [] }] = plan.mappings;
  const columns: Source["columns"] = {};
  if (plan.needs.feed && (rowIsFeed || feed.length > 0))
    columns.feed = rowIsFeed ? [] : feed.map(({ name }) => name);
  if (item.length > 0)
    columns.item = [...(query && queryJoinsItem ? [query] : []), ...item].map(({ name }) => name);
  for (const [role, { name }] of Object.entries(values))
    Object.assign(columns, { [role]: name ? [name] : [] });
  if (plan.readingOrder) columns.rank = plan.readingOrder.names;
  for (const role of joined) columns[role] = [];
  for (const { option, found } of also)
    Object.assign(columns, { [option]: [...(columns[option as Role] ?? []), found.name] });
  if (by) columns.by = [by.name];
  return columns;
}

function refuseGrades({ mappings, options }: Plan, { counts }: Pass): void {
  if (options.click !== undefined || counts.severalClicks === 0) return;
  for (const { table, values } of mappings) {
    if (!values.click || !mayBeGrade(values.click.name)) continue;
    const name = quoted(values.click.name);
    throw new FileError(
      `${table.files[0].path}: ${name} is above 1 on ${counted(counts.severalClicks, "row")}, so it may grade relevance and not record clicks. ` +
        `Name the column of clicks with \`click\`; if ${quoted(name)} does count clicks, pass ${asOption("click", name)}.`,
    );
  }
}

/** What a finished read says about its input. A read that gave nothing usable is an error. */
export function describeSource(plan: Plan, secondFiles: SecondFiles, pass: Pass): Source {
  const [mapping] = plan.mappings;
  const files = sourceFiles(plan.mappings.map(({ table }) => table));
  const { rows, where, event } = pass.counts;
  if (rows === 0) {
    const paths =
      files.length === 1 ? files[0].path : `${files[0].path} and ${counted(files.length - 1, "other file")}`;
    if (where > 0)
      throw new FileError(
        `\`where\` keeps none of the ${counted(where, "row")} of ${paths}. Check the condition.`,
      );
    if (event > 0)
      throw new FileError(
        `No row of ${paths} has "impression" as its ${quoted(mapping.events?.column.name ?? "")}. Name the column of clicks with \`click\`.`,
      );
    throw new FileError(`There are no impressions in ${paths}, only column names. Check the export.`);
  }
  if (pass.counts.blankClicks === rows) {
    throw new FileError(
      `${files[0].path}: ${quoted(mapping.values.click?.name ?? "")} is empty on every row. Name the column of clicks with \`click\`.`,
    );
  }
  refuseGrades(plan, pass);
  const columns: Record<string, string[]> = mappedColumns(plan);
  for (const [name, join] of Object.entries(pass.joins)) {
    const role = join.role ?? name;
    columns[role] = [...(join.role ? (columns[role] ?? []) : []), ...join.columns];
  }
  return {
    files: [...files, ...secondTables(secondFiles).flatMap(sourceFiles)],
    ...(mapping.dataset && { dataset: mapping.dataset.name }),
    columns,
    rows,
    notes: readNotes(plan, pass),
  };
}
