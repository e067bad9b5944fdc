import { MAX_RANK } from "../input/columns";
import { Moves } from "./moves";
import { SharedFeeds } from "./shared-feeds";
import type { CheckedRows } from "./target-ranks";

/** A log and its re-ranking, reduced to what can be valued under any exposure. */
export class RerankedLog {
  readonly moves = new Moves();
  readonly shared = new SharedFeeds();
  /** Feeds, or rows where there are no feeds. */
  units = 0;
  rewardedUnits = 0;
  gaps = 0;
  /** These two include 0, which an unseen row earns. */
  lowestReward = 0;
  highestReward = 0;
  absoluteRewards = 0;
  private readonly feedMoves = new Uint32Array(MAX_RANK);
  private readonly feedRewards = new Float64Array(MAX_RANK);

  add({ ranks, targets, rewards, offsets, rows, gaps }: CheckedRows): void {
    const { moves, feedMoves, feedRewards } = this;
    const feeds = offsets ? offsets.length - 1 : ranks.length;
    for (let feed = 0; feed < feeds; feed++) {
      const start = offsets ? offsets[feed] : feed;
      const end = offsets ? offsets[feed + 1] : feed + 1;
      let rewarded = 0;
      for (let place = start; place < end; place++) {
        const row = rows ? rows[place] : place;
        const move = moves.at(ranks[row], targets[row]);
        move.rows++;
        if (rewards[row] === 0) continue;
        feedMoves[rewarded] = move.index;
        feedRewards[rewarded++] = rewards[row];
      }
      if (end > start) this.units++;
      if (rewarded > 0) this.addRewards(rewarded);
    }
    this.gaps += gaps;
  }

  private addRewards(rewarded: number): void {
    this.rewardedUnits++;
    for (let entry = 0; entry < rewarded; entry++) {
      const move = this.moves.all[this.feedMoves[entry]];
      const reward = this.feedRewards[entry];
      move.rewards += reward;
      if (rewarded === 1) move.loneSquares += reward * reward;
      else move.sharedSquares += reward * reward;
      this.absoluteRewards += Math.abs(reward);
      this.lowestReward = Math.min(this.lowestReward, reward);
      this.highestReward = Math.max(this.highestReward, reward);
    }
    if (rewarded > 1) this.shared.offer(this.feedMoves, this.feedRewards, rewarded);
  }
}
