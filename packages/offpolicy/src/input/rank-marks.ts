import { MAX_RANK } from "@feedaudit/contract";

/** A set of ranks that costs nothing to empty: each rank is stamped with the last round that marked it. */
class RankMarks {
  private readonly rounds = new Float64Array(MAX_RANK + 1);
  private round = 0;

  clear(): void {
    this.round++;
  }

  has(rank: number): boolean {
    return this.rounds[rank] === this.round;
  }

  add(rank: number): void {
    this.rounds[rank] = this.round;
  }
}

let shared: RankMarks | undefined;

/** An empty set, valid until the next call. One serves all, since a log in many groups comes in many tiny batches. */
export function emptyMarks(): RankMarks {
  shared ??= new RankMarks();
  shared.clear();
  return shared;
}
