import type { Database } from "../duckdb/database";
import type { Table } from "../files/table";
import { EVENT_WORDS, eventWords } from "../query/events";
import type { Plan } from "../query/select-impressions";
import { type ClickJoin, joinClickLists, type RankMatch } from "./clicks";
import { joinEventRows, type Wanted } from "./event-rows";
import type { Join } from "./join";
import { joinLabels } from "./labels";
import { inTargetsTerms, targetFiles } from "./target-files";
import { joinTargets, type TargetJoin } from "./targets";

/** The tables behind the options that name a second file. */
export interface SecondFiles {
  clickLog?: Table[];
  labels?: Table[];
  /** For each target. */
  targetLog?: Table[][];
}

/** The tables of each second file. */
export function secondTables({ clickLog, labels, targetLog }: SecondFiles): Table[][] {
  return [clickLog, labels, ...new Set(targetLog)].filter((tables) => tables !== undefined);
}

/** The roles whose values are not on the impression's own row. */
export interface Joins {
  click?: ClickJoin;
  reward?: ClickJoin;
  viewpoint?: Join & { labels: string[] };
  [target: `target${number}`]: TargetJoin;
}

export function targetJoins(joins: Joins): TargetJoin[] {
  return Object.values(joins).filter((join) => "slots" in join);
}

/** What may follow an impression as an event of its own. */
export const FOLLOWING_ROLES = ["click", "reward"] as const;
export type FollowingRole = (typeof FOLLOWING_ROLES)[number];

function wantedFor(
  role: FollowingRole,
  { mappings: [{ events }], options: { clickEvent, reward = "" } }: Plan,
): Wanted {
  if (role === "reward")
    return { role, isNamed: true, ...(events?.reward ?? { events: eventWords(reward) }) };
  return {
    role,
    isNamed: clickEvent !== undefined,
    events: clickEvent ? eventWords(clickEvent) : EVENT_WORDS.click,
  };
}

/** The clicks or rewards that are not on their impression's own row. */
export function joinFollowing(
  database: Database,
  plan: Plan,
  { clickLog }: SecondFiles,
  role: FollowingRole,
  match: RankMatch,
): Promise<ClickJoin> {
  const tables = plan.mappings[0].events ? plan.mappings.map(({ table }) => table) : clickLog;
  if (!tables) return joinClickLists(database, plan, match);
  return joinEventRows(database, plan, { tables, wanted: wantedFor(role, plan), match });
}

/** Reads everything that a log's rows are to be joined with. */
export async function loadJoins(
  database: Database,
  plan: Plan,
  files: SecondFiles,
  match: RankMatch,
): Promise<Joins> {
  const [log] = plan.mappings;
  const { labels, targetLog } = files;
  const joins: Joins = {};
  for (const role of FOLLOWING_ROLES)
    if (log.joined.includes(role)) joins[role] = await joinFollowing(database, plan, files, role, match);
  if (labels) joins.viewpoint = await joinLabels(database, labels, log, plan.options);
  const role = log.joined.includes("targetScore") ? "targetScore" : "targetRank";
  for (const [index, tables] of (targetLog ?? []).entries()) {
    const { column } = targetFiles(plan.options)[index];
    const settings = { role, column, index, listSeparator: plan.options.targetListSeparator } as const;
    joins[`target${index}`] = await joinTargets(database, tables, log, settings).catch(inTargetsTerms);
  }
  return joins;
}
