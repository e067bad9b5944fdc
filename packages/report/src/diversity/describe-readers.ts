import type { FeedDiversity } from "@feedaudit/audit";
import { detail, paragraph, type Section, table, turned } from "../document";
import { counted, fixed, percent } from "../format";

/** Diversity over all that each reader was served. */
export function describeReaders({ byReader, floor }: FeedDiversity): Section[] {
  if (!byReader) return [];
  const { readers, sampled, displayed, exposed } = byReader;
  const rows = Object.entries({ Displayed: displayed, ...(exposed && { Exposed: exposed }) }).map(
    ([name, { mean, p10, median, p90, belowFloor }]) => [
      name,
      ...[mean, p10, median, p90].map((value) => fixed(value, 3)),
      ...(belowFloor === undefined ? [] : [percent(belowFloor)]),
    ],
  );
  const columns = [
    "",
    "Mean",
    "10th percentile",
    "Median",
    "90th percentile",
    ...(floor === undefined ? [] : [`Readers under ${floor}`]),
  ];
  const meaning =
    "All of a reader's feeds are taken together here. Narrow feeds can add up to a varied diet; a low figure means that they did not, or that the reader had few. The figures describe these readers, and have no interval.";
  return [
    {
      heading: `Diversity for ${sampled < 1 ? "a random " : ""}${counted(readers, "reader")}`,
      blocks: [detail(paragraph(meaning)), turned(table(columns, rows))],
    },
  ];
}
