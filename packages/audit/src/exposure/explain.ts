import type { Assumption, Refusal } from "@feedaudit/contract";
import type { Survey } from "@feedaudit/logs";
import type { Source } from "@feedaudit/read";
import type { Correction } from "./findings";
import type { ExposureOptions } from "./options";

/** What is known of how a tally was made. */
export type Origin = Partial<Pick<Source, "dataset" | "notes">>;

/**
 * The estimator cannot know what joined the item key, which may be why no item seems to move. Taking it out again would
 * give a number, and a wrong one, since rank then follows what the key leaves out.
 */
export function explainItemKey<Answer extends { status: "ok" } | Refusal>(
  answer: Answer,
  { notes = [] }: Origin,
  { score }: ExposureOptions,
): Answer {
  if (answer.status === "ok" || answer.reason !== "no-rank-variation") return answer;
  const causes = [
    notes.some(({ code }) => code === "query-in-item") &&
      "An item counts anew under each query, since its appeal belongs to the pair. If the query column is really an id per request, pass it as `feed`.",
    score !== undefined &&
      `An item must move within one bucket of ${score}, and cannot if that score alone sets its rank.`,
  ].filter(Boolean);
  return { ...answer, message: [answer.message, ...causes].join(" ") };
}

const ASSUMED: Partial<Record<Correction, string>> = {
  crawlers: "The feeds left out as crawlers' were not those of readers.",
  score:
    "The ranker knows more than the item id, and its score holds all of it: items are compared only at like scores.",
  time: "An item's appeal changes over time, but holds steady within the short periods in which it is compared.",
  context:
    "Each recurring set of items stands for one query or segment: items are compared only within a set.",
};

const READERS_UNKNOWN: Assumption = {
  code: "readers-unknown",
  message:
    "Each feed had a different reader. If a few readers made most feeds, the interval is far too narrow. To know, make these counts again with `reader`.",
};

/** Whether counts may come from a log that names its readers: they keep no sums on its feeds, or a query missed the column. */
export function mayHideReaders(
  { sample, tally: { profiles, company } }: Survey,
  { notes = [] }: Origin,
): boolean {
  if (sample || !profiles || company?.readers) return false;
  return !company || notes.some(({ code }) => code === "no-reader");
}

/** Assumptions are what other jobs pass on, so they say what was done to the rows, and what stored counts have lost of them. */
export function explainCorrections<Answer extends { status: "ok" } | Refusal>(
  answer: Answer,
  corrections: Correction[],
  lacksReaders = false,
): Answer {
  if (!("assumptions" in answer)) return answer;
  const own = corrections.flatMap((name) =>
    ASSUMED[name] ? [{ code: `${name}-corrected`, message: ASSUMED[name] }] : [],
  );
  if (lacksReaders) own.push(READERS_UNKNOWN);
  const forClicks = "forClicks" in answer && {
    forClicks: explainCorrections(answer.forClicks as Answer, corrections, lacksReaders),
  };
  return { ...answer, ...forClicks, assumptions: [...own, ...(answer.assumptions as Assumption[])] };
}
