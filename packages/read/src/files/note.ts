/** Something the reader did, or left out, that the user should know. */
export interface Note {
  code: string;
  message: string;
  count?: number;
  /** What `count` is a part of. */
  total?: number;
}

/** What each note says, and what it counts if not rows. Stored counts keep only the code and the count. */
const WORDING = {
  "query-in-item": ["The query is part of the item, since relevance belongs to the pair"],
  "ranks-shifted": ["Ranks start at 0, so 1 was added to each", "top row"],
  "target-ranks-shifted": ["Target ranks start at 0, so 1 was added to each"],
  "several-clicks": ["Several clicks on a row count as one"],
  "blank-clicks": ["An empty click counts as none"],
  "blank-displays": ["An empty display value counts as not shown"],
  "blank-rewards": ["An empty reward counts as 0"],
  "blank-readers": ["Some readers are unknown"],
  "blank-times": ["Some times are unknown"],
  "shared-slots": ["An item's several viewpoints share its slot equally"],
  where: ["A `where` condition left out part of the log"],
  "other-events": ["Events other than impressions and clicks were left out"],
  "empty-lists": ["Feeds with no items were left out"],
  "unmatched-clicks": ["Some clicks matched no impression"],
  "repeated-items": ["Some clicks went to an item that its feed served more than once"],
  "where-clicks": ["A `where` condition left out some clicks", "click"],
  "click-ranks-shifted": ["The ranks of clicks were lined up with those of impressions", "click"],
  copies: ["Exact copies of other rows were left out"],
  totals: ["The log was a table of totals"],
  "page-unused": ["The log had a column of pages, which is not part of the rank"],
  "narrow-feeds": [
    "Feeds whose pages or rows are all shorter than the longest were read with their own length",
    "feed",
  ],
  "other-records": ["Records that are neither a request nor an event were left out", "record"],
  "withheld-clicks": ["Requests whose clicks were withheld were left out", "request"],
  "unplaced-events": ["Events that name no request, or no item, were left out", "event"],
  "empty-requests": ["Requests with no results were left out", "request"],
  "listed-impressions": [
    "Requests with no ranked impression event count their list of results as shown",
    "request",
  ],
  "ordinals-shifted": ["Impressions whose positions count from 0 had 1 added to each"],
  "labels-merged": ["Labels that differ only in case, spacing or Unicode form count as one"],
  "float-ids": ["Ids written as decimals count as whole numbers", "id"],
  "skipped-files": ["Some files were left out as empty, hidden or never committed", "file"],
  "no-reader": ["The query found no readers under a usual name"],
  "feed-limits": ["Feeds past the query's `maxClicks` or `maxLength` were left out", "feed"],
  crawlers: [
    "Feeds far longer, or with far more clicks, than readers explain were left out as crawlers'",
    "feed",
  ],
  "plain-quotes": ["Quotes were read as ordinary characters", "file"],
};

export type NoteCode = keyof typeof WORDING;

/** `12,345`. */
export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** `3 rows`, `1 row`. */
export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A note with its message. A later release's digest may hold a code that is not known here. */
export function worded(note: Omit<Note, "message">): Note {
  const { code, count, total } = note;
  const [text, noun = "row"] = Object.hasOwn(WORDING, code)
    ? WORDING[code as NoteCode]
    : [`The log was read with the note ${JSON.stringify(code)}`];
  if (count === undefined) return { ...note, message: `${text}.` };
  const size = total === undefined ? counted(count, noun) : `${figure(count)} of ${figure(total)}`;
  return { ...note, message: `${text} (${size}).` };
}

/** A note for each count that is above 0. */
export function notesFor(counts: Partial<Record<NoteCode, number>>): Note[] {
  return Object.entries(counts).flatMap(([code, count]) => (count > 0 ? worded({ code, count }) : []));
}
