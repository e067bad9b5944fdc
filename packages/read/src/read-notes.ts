import { FileError } from "@feedaudit/contract";
import { asOption, bestNamed, quoted } from "./columns/find-column";
import { guessedRoles } from "./columns/incidental";
import type { ClickJoin } from "./joins/clicks";
import { FOLLOWING_ROLES, type FollowingRole, targetJoins } from "./joins/load-joins";
import type { Plan } from "./query/select-impressions";
import type { Pass } from "./rows/read-pass";
import type { Note } from "./source";

/** `3 rows`, `1 row`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

function rowNotes({ counts, strategy, joins }: Pass, { mappings }: Plan): Note[] {
  const [{ query, queryJoinsItem, impressionCount }] = mappings;
  const notes: Note[] = [];
  const add = (code: string, count: number, message: (rows: string) => string): void => {
    if (count > 0) notes.push({ code, message: message(counted(count, "row")), count });
  };
  if (query && queryJoinsItem) {
    const message = `${quoted(query.name)} is part of the item, since relevance belongs to the pair. \`item\` overrides this.`;
    notes.push({ code: "query-in-item", message });
  }
  add("ranks-shifted", counts.rankZero, (rows) => `Ranks start at 0 (on ${rows}), so 1 was added to each.`);
  if (strategy.targetRanksFromZero.length > 0 || targetJoins(joins).some(({ isShifted }) => isShifted)) {
    notes.push({ code: "target-ranks-shifted", message: "Target ranks start at 0, so 1 was added to each." });
  }
  add("several-clicks", counts.severalClicks, (rows) => `Several clicks count as one, on ${rows}.`);
  add("blank-clicks", counts.blankClicks, (rows) => `An empty click counts as none, on ${rows}.`);
  add(
    "blank-displays",
    counts.blankDisplays,
    (rows) => `An empty display value counts as not shown, on ${rows}.`,
  );
  add("blank-rewards", counts.blankRewards, (rows) => `An empty reward counts as 0, on ${rows}.`);
  add("blank-readers", counts.blankReaders, (rows) => `The reader is unknown on ${rows}.`);
  add("blank-times", counts.blankTimes, (rows) => `The time is unknown on ${rows}.`);
  const countName = quoted(impressionCount?.name ?? "");
  add(
    "totals",
    counts.totals,
    (rows) => `Read as totals, with ${countName} impressions behind each of ${rows}.`,
  );
  add("copies", counts.copies, (rows) => `Exact copies of other rows were left out: ${rows}.`);
  add(
    "shared-slots",
    counts.sharedSlots,
    (rows) => `An item's several viewpoints share its slot equally, on ${rows}.`,
  );
  add("where", counts.where, (rows) => `\`where\` left out ${rows}.`);
  add(
    "other-events",
    counts.event,
    (rows) => `Events other than impressions and clicks were left out: ${rows}.`,
  );
  add("empty-lists", counts.emptyList, (rows) => `Feeds with no items were left out: ${rows}.`);
  return notes;
}

function pageNotes({ readingOrder, mappings: [{ table, values }] }: Plan): Note[] {
  const [page] = values.rank?.name && !readingOrder ? bestNamed(table.columns, "page") : [];
  if (page && /page/i.test(page.name)) {
    const message = `${quoted(page.name)} is not part of the rank. If ranks start again on each page, pass ${asOption("rank", `${page.name},${values.rank?.name}`)}.`;
    return [{ code: "page-unused", message }];
  }
  const count = readingOrder?.narrowFeeds;
  if (!count) return [];
  const message = `Feeds whose pages or rows are all shorter than the longest were read with their own length: ${counted(count, "feed")}.`;
  return [{ code: "narrow-feeds", message, count }];
}

const keptBy = ({ options }: Plan): string => (options.where === undefined ? "" : " that `where` kept");

function followingNotes(
  role: FollowingRole,
  { lookup, leftOut, isSummed, topRanks }: ClickJoin,
  { strategy }: Pass,
  plan: Plan,
): Note[] {
  const notes: Note[] = [];
  const { total, unused, reused } = lookup.usage((events) => (isSummed ? 1 : events));
  const add = (
    code: string,
    count: number,
    message: (some: string) => string,
    of?: { total: number },
  ): void => {
    if (count > 0) notes.push({ code, message: message(counted(count, role)), count, ...of });
  };
  const share = `${unused.toLocaleString("en-US")} of ${counted(total, role)}`;
  add(`unmatched-${role}s`, unused, () => `${share} matched no impression${keptBy(plan)}.`, { total });
  add(
    role === "click" ? "repeated-items" : "repeated-rewards",
    reused,
    (some) =>
      `${some} went to an item that its feed served more than once; each such impression counts as ${role}ed.`,
    { total },
  );
  add(`where-${role}s`, leftOut?.where ?? 0, (some) => `\`where\` left out ${some}.`);
  add(`copied-${role}s`, leftOut?.copies ?? 0, (some) => `Exact copies were left out: ${some}.`);
  if (topRanks && strategy.clickRankShift !== 0) {
    const [own, logs] = strategy.clickRankShift > 0 ? [0, 1] : [1, 0];
    add(
      `${role}-ranks-shifted`,
      total,
      (some) =>
        `The ranks of ${some} count from ${own}, and were lined up with the impressions', from ${logs}.`,
    );
  }
  if (role === "reward") {
    const events = (plan.mappings[0].events?.reward?.events ?? [plan.options.reward ?? ""])
      .map(quoted)
      .join(" or ");
    const what = isSummed ? "its sum over the events" : "1 for an impression that was followed by an event";
    add("reward-events", total - unused, (some) => `The reward is ${what} ${events}: ${some}.`);
  }
  return notes;
}

function targetNotes({ joins }: Pass, plan: Plan): Note[] {
  const notes: Note[] = [];
  const kept = keptBy(plan);
  for (const { lookup, slots } of targetJoins(joins)) {
    const { total, unused } = lookup.usage(() => 1);
    if (unused === total) {
      throw new FileError(
        `No row of ${lookup.path} matches an impression${kept}. Check that ids are written alike in both files.`,
      );
    }
    const count = slots.usage((filled) => filled).unused;
    const message = `${count.toLocaleString("en-US")} of ${counted(total, "slot")} in ${lookup.path} were left out: their feed or query has no impression${kept}.`;
    if (count > 0) notes.push({ code: "targets-outside-log", message, count, total });
  }
  return notes;
}

function droppedNotes({ options, needs, dropped }: Plan): Note[] {
  return guessedRoles(options, needs).flatMap((role) => dropped.get(role) ?? []);
}

/** What a pass interpreted or left out. */
export function readNotes(plan: Plan, pass: Pass): Note[] {
  const following = FOLLOWING_ROLES.flatMap((role) => {
    const join = pass.joins[role];
    return join ? followingNotes(role, join, pass, plan) : [];
  });
  return [
    ...rowNotes(pass, plan),
    ...pageNotes(plan),
    ...following,
    ...targetNotes(pass, plan),
    ...droppedNotes(plan),
  ];
}
