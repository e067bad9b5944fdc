import { checkOptionNames, InputError } from "@feedaudit/contract";
import { checkNumber, PROBABILITY } from "../input/columns";
import { checkChoice, checkSameOptions, ROW_NAMES } from "../input/options";
import { checkOneForEach, checkTargetNames } from "../statistics/comparisons";
import { compareRerankings } from "./compare-rerankings";
import type {
  ComparedRerankings,
  ComparisonOptions,
  FeedEnds,
  RerankingEvaluation,
  RerankingOptions,
  RerankingRefusal,
} from "./evaluation";
import { RerankedLog } from "./reranked-log";
import {
  type RerankedRows,
  readServedRows,
  readTarget,
  type ServedRows,
  type TargetColumns,
} from "./target-ranks";

const FINISH_NAMES = ["exposure", "severity", "level", "cells", "force"] as const;

/** What one re-ranking and several have in common: a log that grows by batches, and merges. */
class Rerankings {
  private readonly log: RerankedLog;
  private hasFeeds: boolean | undefined;

  constructor(
    protected readonly names: readonly string[],
    private readonly length: FeedEnds["length"],
  ) {
    checkChoice("length", length, ["served", "scrolled"]);
    this.log = new RerankedLog(names.length, length === "served");
  }

  /** Adds the feeds that another with the same options has seen. It may be a `structuredClone`, as a worker sends. */
  merge(other: this): this {
    const className = this instanceof RerankingEvaluator ? "RerankingEvaluator" : "RerankingComparison";
    checkSameOptions([this.names, this.length], [other?.names, other?.length], className);
    if (other.hasFeeds !== undefined) this.agreeOnFeeds(other.hasFeeds);
    this.log.merge(other.log);
    return this;
  }

  protected addTargets(
    batch: ServedRows,
    targets: readonly TargetColumns[],
    prefixOf: (index: number) => string,
    memoryShare: number,
  ): this {
    checkNumber("memoryShare", memoryShare, PROBABILITY);
    const rows = readServedRows(batch);
    const checked = targets.map((target, index) => readTarget(rows, target, prefixOf(index)));
    this.agreeOnFeeds(rows.offsets !== undefined);
    this.log.add(rows, checked, memoryShare);
    return this;
  }

  protected compare<Reason extends string>(
    options: RerankingOptions<Reason>,
  ): ComparedRerankings | RerankingRefusal<Reason> {
    const { log, names, length, hasFeeds = false } = this;
    return compareRerankings(log, { names, length, hasFeeds }, options);
  }

  private agreeOnFeeds(hasFeeds: boolean): void {
    if (hasFeeds !== (this.hasFeeds ?? hasFeeds))
      throw new InputError({
        argument: "feeds",
        value: "in some batches only",
        expected: "feeds in all or in none",
      });
    this.hasFeeds = hasFeeds;
  }
}

/** What another order of the served feeds would have earned, from one pass in bounded memory. Exposure comes last. */
export class RerankingEvaluator extends Rerankings {
  constructor(options: FeedEnds = {}) {
    checkOptionNames(options, ["length"]);
    super(["target"], options.length);
  }

  /** Adds whole feeds. A malformed batch changes nothing. */
  add(batch: RerankedRows): this {
    checkOptionNames(batch, ROW_NAMES);
    return this.addTargets(batch, [batch], () => "", 1);
  }

  /** The value so far: `Σ reward × e(target rank) / e(served rank)` per feed. It may be asked under several exposures. */
  finish<Reason extends string = never>(
    options: RerankingOptions<Reason>,
  ): RerankingEvaluation | RerankingRefusal<Reason> {
    checkOptionNames(options, [...FINISH_NAMES, "unservedSlots"]);
    const compared = this.compare(options);
    if (compared.status === "refused") return compared;
    const { name: _name, ...result } = compared.targets[0];
    return result;
  }
}

/** Several re-rankings of one log, each against the served order and against every other, on the feeds that all cover. */
export class RerankingComparison extends Rerankings {
  constructor(options: FeedEnds & { names: readonly string[] }) {
    checkOptionNames(options, ["names", "length"]);
    super(checkTargetNames(options.names), options.length);
  }

  /**
   * Adds whole feeds, with each target's columns in the order of `names`. A malformed batch changes nothing.
   * Where many comparisons are held at once, a `memoryShare` below 1 shrinks the samples behind their intervals.
   */
  add(batch: ServedRows & { targets: readonly TargetColumns[] }, memoryShare: number = 1): this {
    checkOptionNames(batch, [...ROW_NAMES, "targets"]);
    checkOneForEach(batch.targets, this.names);
    for (const target of batch.targets)
      checkOptionNames(target, ["targetRanks", "targetScores", "targetSlots"]);
    return this.addTargets(batch, batch.targets, (index) => `targets[${index}].`, memoryShare);
  }

  /** The results so far. It is a refusal only if every target is refused. */
  finish<Reason extends string = never>(
    options: ComparisonOptions<Reason>,
  ): ComparedRerankings | RerankingRefusal<Reason> {
    checkOptionNames(options, FINISH_NAMES);
    return this.compare(options);
  }
}

/** `RerankingEvaluator` in one call. Moving the only rewarded row of each feed from rank 1 to 2 at severity 1 costs 0.5. */
export function evaluateReranking<Reason extends string = never>(
  input: RerankedRows & RerankingOptions<Reason> & FeedEnds,
): RerankingEvaluation | RerankingRefusal<Reason> {
  const { exposure, severity, unservedSlots, level, cells, force, length, ...rows } = input;
  return new RerankingEvaluator({ length })
    .add(rows)
    .finish({ exposure, severity, unservedSlots, level, cells, force });
}
