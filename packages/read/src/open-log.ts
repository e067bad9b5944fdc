import { TallyBuilder } from "@feedaudit/logs";
import { splitOptions } from "./check-options";
import { AUDIT_NEEDS, type Counts, type Fold, type Folded, type Tallied } from "./fold";
import type { LogHandle, WrittenDigest } from "./log-handle";
import { openRows } from "./open-rows";
import type { CountOptions, DigestOptions, PassOptions, ReadOptions } from "./read-options";
import { loadStored } from "./stored/load-stored";
import { storedCounts, storedHandle } from "./stored/stored-counts";

/**
 * Opens raw logs or stored counts, to be read as often as needed. Pipes and compressed files are copied once, to a
 * temporary folder that `close` removes.
 */
export async function openLog(options: CountOptions): Promise<LogHandle> {
  const stored = await loadStored(options);
  return stored ? storedHandle(stored, options) : openRows(options);
}

/** Runs `job` on an open log, and closes it whatever happens. */
export async function withLog<Value>(
  options: CountOptions,
  job: (log: LogHandle) => Promise<Value>,
): Promise<Value> {
  const log = await openLog(options);
  try {
    return await job(log);
  } finally {
    await log.close();
  }
}

/** Reads raw logs of any size once, in batches of whole feeds. */
export function foldFiles<State>(
  options: ReadOptions & PassOptions,
  fold: Fold<State>,
): Promise<Folded<State>> {
  const [opening, pass] = splitOptions(options);
  return withLog(opening, (log) => log.fold(fold, pass));
}

/** Reduces raw logs to counts, in memory that grows with cells and not with rows. */
export async function tallyFiles(options: ReadOptions & PassOptions): Promise<Tallied> {
  const { source, groups } = await foldFiles<TallyBuilder>(options, {
    columns: AUDIT_NEEDS,
    takesCounts: true,
    borrows: true,
    cellsIn: (builder) => builder.knownCells,
    start: () => new TallyBuilder(),
    add: (builder, batch) => builder.add(batch),
  });
  return { source, groups: groups.map(({ state, ...group }) => ({ ...group, tally: state.finish() })) };
}

/** Counts from raw logs, digests (merged, if several), a published `.npz` digest or a warehouse's export alike. */
export function readCounts(options: CountOptions): Promise<Counts> {
  return withLog(options, (log) => log.counts());
}

/** As `readCounts`, but gives nothing for raw logs, and leaves them unread. */
export async function readStoredCounts(options: CountOptions): Promise<Counts | undefined> {
  const stored = await loadStored(options);
  return stored && storedCounts(stored);
}

/** Reduces logs, merges digests, or converts other stored counts, to one digest. Nothing is written on an error. */
export function writeDigest({ out, keyFile, suppress, ...options }: DigestOptions): Promise<WrittenDigest> {
  return withLog(options, (log) => log.writeDigest({ out, keyFile, suppress }));
}
