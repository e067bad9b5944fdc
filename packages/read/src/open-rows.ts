import type { KeyObject } from "node:crypto";
import { FileError } from "@feedaudit/contract";
import { checkPassOptions } from "./check-options";
import { mappedColumns } from "./describe-source";
import { openDatabase } from "./duckdb/database";
import type { Fold, Folded } from "./fold";
import { foldPlan } from "./fold-plan";
import { openLogFiles } from "./log-files";
import type { LogHandle } from "./log-handle";
import { foldPeriods, type PeriodItems } from "./periods/fold-periods";
import { planRead } from "./plan-read";
import type { Plan } from "./query/select-impressions";
import type { PassOptions, ReadOptions } from "./read-options";
import type { FeedLimits } from "./rows/feed-assembler";
import type { Strategy } from "./rows/interruptions";
import type { Needs } from "./source";
import { countRows } from "./stored/count-rows";
import { digestLogs } from "./stored/digest-logs";
import { type Reduced, saveDigest } from "./stored/write-digest";

/** A handle on raw logs. */
export async function openRows(options: ReadOptions, feedLimits?: FeedLimits): Promise<LogHandle> {
  const { database, close } = await openDatabase(options);
  const files = await openLogFiles(database, options).catch(async (error) => {
    await close();
    throw error;
  });
  // What one pass learnt about the log spares the next from starting over.
  const learnt: Partial<Strategy> = {};
  const dropped: Plan["dropped"] = new Map();
  const latest: Plan["latest"] = {};
  const periodItems: PeriodItems = new Map();
  let last: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  /** The database runs one query at a time. */
  function inTurn<Value>(job: () => Promise<Value>): Promise<Value> {
    if (closing) return Promise.reject(new FileError(`${options.files[0]} was closed. Open it again.`));
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  }

  function optionsOf(pass: PassOptions = {}): Plan["options"] {
    checkPassOptions(pass);
    return {
      ...options,
      ...Object.fromEntries(Object.entries(pass).filter(([, value]) => value !== undefined)),
    };
  }

  function planFor(needs: Needs, pass?: PassOptions): Promise<Plan> {
    return planRead(database, files.tables, { options: optionsOf(pass), needs, dropped: new Map(dropped) });
  }

  function foldNow<State>(
    fold: Fold<State>,
    pass?: PassOptions,
    own?: Pick<Plan, "copy" | "secret">,
  ): Promise<Folded<State>> {
    const { every, timeZone = "UTC" } = options;
    if (every === undefined) return foldGroups(fold, pass, own);
    if (pass?.ungrouped) return foldGroups(fold, { ...pass, ungrouped: false }, own);
    const known = { items: periodItems, areKept: Boolean(pass?.sameItems) };
    return foldPeriods(fold, { every, timeZone }, known, (inner) => foldGroups(inner, pass, own));
  }

  async function foldGroups<State>(
    fold: Fold<State>,
    pass?: PassOptions,
    own?: Pick<Plan, "copy" | "secret">,
  ): Promise<Folded<State>> {
    const plan = await planFor(fold.columns, pass);
    const secondFiles = await files.secondFiles({
      ...plan.needs,
      // A reward that is an event is in the file of clicks.
      ...(plan.mappings[0].joined.includes("reward") && { click: "required" }),
    });
    const known = new Set(plan.dropped.keys());
    const folded = await foldPlan(
      database,
      { plan: { ...plan, feedLimits, latest, ...own }, secondFiles, learnt },
      fold,
    );
    // A drop for a column's shape depends on the pass, and costs nothing to find again.
    for (const [role, note] of plan.dropped) if (!known.has(role)) dropped.set(role, note);
    return folded;
  }

  function reduce(key: KeyObject | undefined, pass?: PassOptions): Promise<Reduced> {
    return digestLogs(
      {
        options: optionsOf(pass),
        files,
        fold: (fold, own) => foldNow(fold, { ...pass, ...own }, { secret: key }),
      },
      key,
    );
  }

  return {
    kind: "rows",
    columnNames: [...new Set(files.tables.flatMap(({ columns }) => columns.map(({ name }) => name)))],
    findColumns: (needs, pass) => inTurn(async () => mappedColumns(await planFor(needs, pass))),
    fold: (fold, pass) => inTurn(() => foldNow(fold, pass)),
    counts: (pass) => inTurn(() => countRows({ fold: foldNow }, pass)),
    writeDigest: (target, pass) => inTurn(() => saveDigest(target, options, (key) => reduce(key, pass))),
    writeRows: (target, pass) =>
      inTurn(async () => {
        const { writeRows } = await import("./tables/write-rows");
        return writeRows(database, await planFor(target.columns, pass), target, (fold, copy) =>
          foldNow(fold, pass, { copy }),
        );
      }),
    close: () => (closing ??= last.then(close)),
  };
}
