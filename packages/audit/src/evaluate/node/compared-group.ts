import { FileError, InputError } from "@feedaudit/contract";
import { type FeedEnds, RerankingComparison } from "@feedaudit/offpolicy";
import type { Batch, Source } from "@feedaudit/read";
import type { EvaluateOptions } from "./options";
import { type Rankers, targetFiles } from "./rankers";

/** All the groups of a log together get this many times the memory of one. */
const ALL_GROUPS = 4;

export function memoryShare(groups: number): number {
  return Math.min(1, ALL_GROUPS / groups);
}

/** One group's re-rankings, as a pass goes over its feeds. */
export class ComparedGroup {
  readonly comparison: RerankingComparison;
  /** Rows in the feeds that a file of scores covers, which it does not score, for each target. */
  readonly unscored: number[];
  /** A target rank met twice in a feed. How it was written is known only once the read ends. */
  private repeated?: { target: number; rank: number };

  constructor(
    private readonly rankers: Rankers,
    length: FeedEnds["length"],
  ) {
    this.comparison = new RerankingComparison({ names: rankers.names, length });
    this.unscored = rankers.names.map(() => 0);
  }

  add(batch: Batch, groups: number): void {
    if (this.repeated) return;
    const { feedOffsets, feedHashes, ranks, items, clicks, rewards, queries, readers } = batch;
    const targets = this.rankers.of(batch);
    const earned = rewards ? { rewards, clicks } : { rewards: clicks };
    try {
      this.comparison.add(
        { feedOffsets, feedHashes, ranks, items, queries, readers, ...earned, targets },
        memoryShare(groups),
      );
    } catch (error) {
      const target = error instanceof InputError && /^targets\[(\d+)\]\.targetRanks$/.exec(error.argument);
      if (!target) throw error;
      this.repeated = { target: Number(target[1]), rank: error.value as number };
    }
    for (const [index, { targetScores: scores, targetSlots: slots }] of targets.entries()) {
      for (let row = 0; scores && slots && row < scores.length; row++)
        if (scores[row] === -Number.MAX_VALUE && slots[row] === 0) this.unscored[index]++;
    }
  }

  /** Throws if a target gave one rank to two rows. */
  checkRanks(options: EvaluateOptions, { notes }: Source): void {
    if (!this.repeated) return;
    const { target, rank } = this.repeated;
    const written = notes.some(({ code }) => code === "target-ranks-shifted") ? rank - 1 : rank;
    const file = targetFiles(options)?.[target];
    const column = file ? file.column : this.rankers.names[target];
    const tied = file ? "check that no feed served an item twice" : "pass scores that tie as `targetScore`";
    const fix =
      written === 0
        ? 'If 0 means "not shown", leave it empty instead'
        : `Give each row its own rank, leave it empty for "not shown", or ${tied}`;
    throw new FileError(
      `${file?.path ?? options.files.join(", ")}: ${column ? JSON.stringify(column) : "the target rank"} is ${written} on two rows of one feed. ${fix}.`,
    );
  }
}
