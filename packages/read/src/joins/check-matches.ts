import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import { counted, figure } from "../files/note";
import { type Plan, selectImpressions } from "../query/select-impressions";
import { StartOver, type Strategy } from "../rows/interruptions";
import type { ClickJoin } from "./clicks";
import { type FollowingRole, joinFollowing, type SecondFiles } from "./load-joins";

/** With this many clicks at the second rank and none at the first, chance is no explanation. */
const TELLING_CLICKS = 10;

interface Read {
  plan: Plan;
  secondFiles: SecondFiles;
  strategy: Strategy;
}

/** How many keys match no impression of the whole log, which `where` does not cut, when `shift` is added to their ranks. */
async function countStrays(
  database: Database,
  { plan, secondFiles, strategy }: Read,
  role: FollowingRole,
  shift: number,
): Promise<number> {
  const match = { onRank: strategy.clicksOnRank, shift };
  const { lookup, keyOf } = (await joinFollowing(database, plan, secondFiles, role, match)) as ClickJoin;
  for (const [index, mapping] of plan.mappings.entries()) {
    const selection = selectImpressions({ ...plan, conditions: [] }, index, {
      skipEmptyRows: true,
      counter: () => "false",
    });
    selection.output("key", keyOf(selection, mapping));
    const sql = `SELECT "key" FROM (${selection.query().sql}) WHERE "key" IS NOT NULL`;
    await database.scan({ sql, names: ["key"] }, (chunk) => void lookup.find(chunk.words("key")));
  }
  return lookup.usage(() => 1).unused;
}

/** What would line clicks' ranks up with the log's, if they seem to count from another number. */
function suspectedShift({ topRanks }: ClickJoin, { plan, strategy }: Read): number {
  if (!topRanks || strategy.clickRankShift !== 0) return 0;
  const [zero, one] = topRanks;
  // `where` may hide the log's rank 0.
  if (zero === 0) return strategy.ranksFromZero || plan.options.where !== undefined ? -1 : 0;
  return !strategy.ranksFromZero && 2 * zero >= one ? 1 : 0;
}

/**
 * Starts over as soon as an item that is twice in its feed shows that ranks must be matched too. The second row may yet
 * prove a copy, so ranks that would be refused wait for the end of the pass.
 */
export function checkReuse(join: ClickJoin | undefined): void {
  if (join?.couldUseRank && !join.hasOddRanks && join.lookup.isReused)
    throw new StartOver({ clicksOnRank: true });
}

/** After a pass, starts over if clicks or rewards match better another way, and refuses those that match badly. */
export async function checkMatches(
  database: Database,
  read: Read,
  role: FollowingRole,
  join: ClickJoin,
): Promise<void> {
  const { plan, strategy } = read;
  const { path } = join.lookup;
  const { total, unused, reused } = join.lookup.usage(() => 1);
  if (join.couldUseRank && reused > 0) throw new StartOver({ clicksOnRank: true });
  const shift = suspectedShift(join, read);
  if (shift === 0 && 2 * unused <= total) return;
  const strays =
    plan.options.where === undefined
      ? unused
      : await countStrays(database, read, role, strategy.clickRankShift);
  if (shift !== 0 && (await countStrays(database, read, role, shift)) < strays)
    throw new StartOver({ clickRankShift: shift });
  if (shift < 0 && strategy.ranksFromZero && (join.topRanks?.[1] ?? 0) >= TELLING_CLICKS) {
    throw new FileError(
      `The ranks of impressions count from 0, and no ${role} in ${path} has rank 0, so those may count from 1. ` +
        "Count both from the same number. If the first slot cannot be clicked, leave it out with `where`.",
    );
  }
  if (2 * strays <= total) return;
  const share = strays === total ? "None" : `Only ${figure(total - strays)}`;
  throw new FileError(
    `${share} of the ${counted(total, role)} in ${path} ${total - strays > 1 ? "match" : "matches"} an impression. ` +
      `Check that feed and item ids are written alike for both. If the impressions are a sample, keep only the ${role}s of its feeds.`,
  );
}
