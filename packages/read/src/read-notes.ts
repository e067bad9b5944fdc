import { FileError } from "@feedaudit/contract";
import { asOption, bestNamed, quoted } from "./columns/find-column";
import { guessedRoles } from "./columns/incidental";
import type { Database } from "./duckdb/database";
import { MOST_COUNTED } from "./duckdb/float-ids";
import { counted, figure, type Note, notesFor, worded } from "./files/note";
import type { Table } from "./files/table";
import type { ClickJoin } from "./joins/clicks";
import { FOLLOWING_ROLES, type FollowingRole, targetJoins } from "./joins/load-joins";
import type { Plan } from "./query/select-impressions";
import type { Pass } from "./rows/read-pass";

function rowNotes({ counts, strategy, joins }: Pass, { mappings }: Plan): Note[] {
  const [{ query, queryJoinsItem, impressionCount }] = mappings;
  const notes: Note[] = [];
  if (query && queryJoinsItem) {
    const message = `${quoted(query.name)} is part of the item, since relevance belongs to the pair. \`item\` overrides this.`;
    notes.push({ code: "query-in-item", message });
  }
  notes.push(...notesFor({ "ranks-shifted": counts.rankZero }));
  if (strategy.targetRanksFromZero.length > 0 || targetJoins(joins).some(({ isShifted }) => isShifted))
    notes.push(worded({ code: "target-ranks-shifted" }));
  if (impressionCount) {
    const message = `Read as totals, with ${quoted(impressionCount.name)} impressions behind each of ${counted(counts.totals, "row")}.`;
    notes.push({ code: "totals", message, count: counts.totals });
  }
  return notes.concat(
    notesFor({
      "several-clicks": counts.severalClicks,
      "blank-clicks": counts.blankClicks,
      "blank-displays": counts.blankDisplays,
      "blank-rewards": counts.blankRewards,
      "blank-readers": counts.blankReaders,
      "blank-times": counts.blankTimes,
      copies: counts.copies,
      "shared-slots": counts.sharedSlots,
      where: counts.where,
      "other-events": counts.event,
      "empty-lists": counts.emptyList,
    }),
  );
}

function pageNotes({ readingOrder, mappings: [{ table, values }] }: Plan): Note[] {
  const [page] = values.rank?.name && !readingOrder ? bestNamed(table.columns, "page") : [];
  if (page && /page/i.test(page.name)) {
    const message = `${quoted(page.name)} is not part of the rank. If ranks start again on each page, pass ${asOption("rank", `${page.name},${values.rank?.name}`)}.`;
    return [{ code: "page-unused", message }];
  }
  return notesFor({ "narrow-feeds": readingOrder?.narrowFeeds ?? 0 });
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
  const share = `${figure(unused)} of ${counted(total, role)}`;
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
    const message = `${figure(count)} of ${counted(total, "slot")} in ${lookup.path} were left out: their feed or query has no impression${kept}.`;
    if (count > 0) notes.push({ code: "targets-outside-log", message, count, total });
  }
  return notes;
}

function droppedNotes({ options, needs, dropped }: Plan): Note[] {
  return guessedRoles(options, needs).flatMap((role) => dropped.get(role) ?? []);
}

/** What was interpreted on the way from bytes to ids and labels. */
export function fileNotes({ floatIds }: Database, tables: readonly Table[], { numbering }: Pass): Note[] {
  return [
    ...tables.flatMap(({ notes = [] }) => notes),
    ...(floatIds.count > 0 ? [floatIdNote(floatIds.count)] : []),
    ...numbering.labels.notes(),
  ];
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

function floatIdNote(count: number): Note {
  const distinct = `${figure(count)}${count === MOST_COUNTED ? " or more" : ""}`;
  const message = `Ids written as decimals count as whole numbers, so that 7.0 is 7 (${distinct} distinct).`;
  return { code: "float-ids", message, count };
}
