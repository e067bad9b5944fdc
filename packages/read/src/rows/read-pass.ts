import { BETWEEN_LABELS } from "../columns/label-lists";
import type { Chunk } from "../duckdb/chunk";
import type { Database, Query } from "../duckdb/database";
import { checkMatches, checkReuse } from "../joins/check-matches";
import { FOLLOWING_ROLES, type Joins, loadJoins, type SecondFiles } from "../joins/load-joins";
import { readRecordHash } from "../query/record-hash";
import { type Omission, type Plan, selectImpressions } from "../query/select-impressions";
import type { Selection } from "../query/selection";
import { Batcher } from "./batcher";
import { ChunkDecoder } from "./chunk-decoder";
import { explainFault } from "./explain-fault";
import { FeedAssembler } from "./feed-assembler";
import { FaultFound, StartOver, type Strategy } from "./interruptions";
import { ItemKeyer } from "./item-keyer";
import { LabelSets } from "./label-sets";
import { Numbering } from "./numbering";
import type { Batch } from "./rows";
import { expandCounts } from "./totals";

const PROGRESS_MILLISECONDS = 200;

/** What a finished pass learnt, besides its batches. */
export interface Pass {
  strategy: Strategy;
  numbering: Numbering;
  joins: Joins;
  counts: ChunkDecoder["counts"] & Record<Omission | "copies" | "sharedSlots", number>;
}

/** What a pass reads, and how its batches will be used. */
export interface PassRequest {
  plan: Plan;
  secondFiles: SecondFiles;
  strategy: Strategy;
  takesCounts?: boolean;
  borrows?: boolean;
  /** Gives a hash in place of each item's number, so that none need be remembered. */
  hashesItems?: boolean;
}

function union(selections: readonly Selection[]): Query {
  const queries = selections.map((selection) => selection.query());
  return { sql: queries.map(({ sql }) => `(${sql})`).join(" UNION ALL "), names: queries[0].names };
}

/** One of each set of rows whose output `record` is the same, with how many `copies` of it were left out. */
function withoutCopies({ sql, names }: Query): Query {
  return {
    sql: `SELECT * EXCLUDE (record), (count(*) - 1)::DOUBLE AS copies FROM (${sql}) GROUP BY ${names.map((name) => `"${name}"`).join(", ")}`,
    names: [...names.filter((name) => name !== "record"), "copies"],
  };
}

function labelSetsFor(
  { mappings, options }: Plan,
  { viewpoint }: Joins,
  { labels }: Numbering,
): LabelSets | undefined {
  const hasSets =
    viewpoint?.labels.some((text) => text.includes(BETWEEN_LABELS)) ??
    mappings.some(({ hasLabelSets }) => hasLabelSets);
  const settings = { path: options.labels ?? options.files[0], mayShare: Boolean(options.severalViewpoints) };
  return hasSets ? new LabelSets(labels, settings) : undefined;
}

/** Reads a log once, or throws `StartOver` with the strategy that it needs. */
export async function readPass(
  database: Database,
  read: PassRequest,
  take: (group: number, key: string | null, batch: Batch) => void,
): Promise<Pass> {
  const { plan, secondFiles, strategy } = read;
  const match = { onRank: strategy.clicksOnRank, shift: strategy.clickRankShift };
  const joins = await loadJoins(database, plan, secondFiles, match);
  const { latest = {} } = plan;
  const numbering =
    (plan.options.sameItems && latest.numbering) ||
    new Numbering(
      { ...plan.options, hashesItems: read.hashesItems },
      plan.secret && new ItemKeyer(plan.secret),
    );
  latest.numbering = numbering;
  const labelSets = labelSetsFor(plan, joins, numbering);
  const decoder = new ChunkDecoder(strategy, numbering, joins, labelSets, plan.options.alsoRead);
  const omitted = { where: 0, event: 0, emptyList: 0, copies: 0 };
  const counter = (omission: Omission): string => {
    database.define(`count_${omission}`, (chunk) => {
      omitted[omission] += database.engine.data_chunk_get_size(chunk);
    });
    return `count_${omission}(file_index)`;
  };
  const select = (skipEmptyRows: boolean): Selection[] =>
    plan.mappings.map((mapping, index) => {
      const selection = selectImpressions(plan, index, { skipEmptyRows, counter });
      for (const [role, join] of Object.entries(joins))
        selection.output(`${role}Key`, join.keyOf(selection, mapping));
      return selection;
    });
  const selections = select(strategy.skipEmptyRows);
  const dropsCopies = strategy.dropCopies && selections[0].query().names.includes("feed");
  for (const selection of dropsCopies ? selections : [])
    selection.output("record", readRecordHash(selection));
  for (const [index, selection] of selections.entries()) plan.copy?.select(selection, index);
  for (const { table, fields } of selections) await table.load?.(fields);
  const query = dropsCopies ? withoutCopies(union(selections)) : union(selections);
  const { sql, names } = plan.copy ? await plan.copy.store(query) : query;

  const batcher = new Batcher(
    (group, batch) =>
      take(
        group,
        numbering.groupKeys[group] ?? null,
        numbering.inGroup(group, labelSets?.spellOut(batch) ?? batch),
      ),
    read.borrows,
  );
  const isSorted = (strategy.sortByFeed || dropsCopies) && names.includes("feed");
  const hasRanks = names.includes("rank");
  const feeds = new FeedAssembler(
    { isSorted, hasRanks },
    (rows, offsets) => batcher.addFeeds(rows, offsets),
    plan.feedLimits,
  );
  const receive = (chunk: Chunk): void => {
    const rows = decoder.decode(chunk);
    if (dropsCopies) for (const copies of chunk.numbers("copies", Float64Array)) omitted.copies += copies;
    if (rows.feedKeys) feeds.add(rows, chunk.ends);
    else if (rows.counts && !read.takesCounts)
      for (const part of expandCounts(rows, decoder.counts.rows)) batcher.addRows(part);
    else batcher.addRows(rows);
    for (const role of FOLLOWING_ROLES) checkReuse(joins[role]);
  };
  const report = (): void =>
    plan.options.onProgress?.({
      stage: isSorted ? "sorting" : "reading",
      rows: decoder.counts.rows,
      fraction: database.fractionDone(),
    });
  const timer = setInterval(report, PROGRESS_MILLISECONDS);
  try {
    if (isSorted) await database.stream({ sql: `SELECT * FROM (${sql}) ORDER BY feed`, names }, receive);
    else await database.scan({ sql, names }, receive, plan.copy !== undefined);
    feeds.finish();
    batcher.flush();
    const counts = { ...decoder.counts, ...omitted, sharedSlots: labelSets?.sharedRows ?? 0 };
    // An earlier pass, which read other rows, may have met the only rank 0.
    if (hasRanks && strategy.ranksFromZero && counts.rankZero === 0)
      throw new StartOver({ ranksFromZero: false });
    // Only now is it known that no served rank is 0.
    if (decoder.hasPlannedZero) throw new FaultFound({ kind: "planned-rank-zero" });
    if (!feeds.isProven) {
      const [{ count }] = await database.rows<{ count: number }>(
        `SELECT count(DISTINCT feed) AS count FROM (${sql})`,
      );
      if (count !== feeds.feeds) throw new StartOver({ sortByFeed: true });
    }
    for (const role of FOLLOWING_ROLES) {
      const join = joins[role];
      if (join && counts.rows > 0) await checkMatches(database, read, role, join);
    }
    return { strategy, numbering, joins, counts };
  } catch (error) {
    if (!(error instanceof FaultFound)) throw error;
    throw await explainFault(database, error.fault, { plan, selections: select(true), strategy });
  } finally {
    clearInterval(timer);
    database.releaseCallbacks();
  }
}
