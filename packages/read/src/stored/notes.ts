import type { Digest, DigestNote } from "@feedaudit/digest";
import { sum } from "@feedaudit/digest/internal";
import type { Note } from "../source";

/** The reader's notes, worded from their counts alone. */
const WORDING = new Map([
  ["query-in-item", "The query is part of the item, since relevance belongs to the pair"],
  ["ranks-shifted", "Ranks start at 0, so 1 was added to each"],
  ["several-clicks", "Several clicks on a row count as one"],
  ["blank-clicks", "An empty click counts as none"],
  ["blank-displays", "An empty display value counts as not shown"],
  ["where", "A `where` condition left out part of the log"],
  ["other-events", "Events other than impressions and clicks were left out"],
  ["empty-lists", "Feeds with no items were left out"],
  ["unmatched-clicks", "Some clicks matched no impression"],
  ["repeated-items", "Some clicks went to an item that its feed served more than once"],
  ["where-clicks", "A `where` condition left out some clicks"],
  ["click-ranks-shifted", "The ranks of clicks were lined up with those of impressions"],
  ["copies", "Exact copies of other rows were left out"],
  ["totals", "The log was a table of totals"],
  ["page-unused", "The log had a column of pages, which is not part of the rank"],
  [
    "narrow-feeds",
    "Feeds whose pages or rows are all shorter than the longest were read with their own length",
  ],
  ["other-records", "Records that are neither a request nor an event were left out"],
  ["withheld-clicks", "Requests whose clicks were withheld were left out"],
  ["unplaced-events", "Events that name no request, or no item, were left out"],
  ["empty-requests", "Requests with no results were left out"],
  ["listed-impressions", "Requests with no ranked impression event count their list of results as shown"],
  ["ordinals-shifted", "Impressions whose positions count from 0 had 1 added to each"],
  ["labels-merged", "Labels that differ only in case, spacing or Unicode form count as one"],
  ["float-ids", "Ids written as decimals count as whole numbers"],
  ["skipped-files", "Some files were left out as empty, hidden or never committed"],
  ["feed-limits", "Feeds past the query's `maxClicks` or `maxLength` were left out"],
  ["crawlers", "Feeds far longer, or with far more clicks, than readers explain were left out as crawlers'"],
  ["plain-quotes", "Quotes were read as ordinary characters"],
]);

/** What a note counts, if not rows. */
const UNITS: Record<string, string> = {
  crawlers: "feed",
  "narrow-feeds": "feed",
  "feed-limits": "feed",
  "float-ids": "id",
  "skipped-files": "file",
  "plain-quotes": "file",
};

const figure = (count: number): string => count.toLocaleString("en-US");

function worded(note: DigestNote): Note {
  const { code, count, total } = note;
  const text = WORDING.get(code) ?? `The log was read with the note ${JSON.stringify(code)}`;
  if (count === undefined) return { ...note, message: `${text}.` };
  const size =
    total === undefined
      ? `${figure(count)} ${UNITS[code] ?? "row"}${count === 1 ? "" : "s"}`
      : `${figure(count)} of ${figure(total)}`;
  return { ...note, message: `${text} (${size}).` };
}

/** What a user of stored counts should know: how the log was read, and what was left out since. */
export function storedNotes({ notes, recipe, groups }: Digest): Note[] {
  const all = notes.map(worded);
  if (recipe.minDisplayed !== undefined) {
    all.push({
      code: "min-displayed",
      message: `A row counts as shown from a display value of ${recipe.minDisplayed}.`,
    });
  }
  const threshold = groups.reduce((most, { tally }) => Math.max(most, tally.minImpressions), 1);
  if (threshold > 1) {
    const total = sum(groups.map(({ tally }) => tally.totals.impressions));
    const count = total - sum(groups.map(({ tally }) => sum(tally.cells.impressions)));
    const message = `Cells with fewer than ${threshold} impressions were suppressed (${figure(count)} of ${figure(total)} impressions).`;
    all.push({ code: "suppressed", message, count, total });
  }
  return all;
}
