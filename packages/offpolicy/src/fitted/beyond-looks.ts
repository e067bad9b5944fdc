import type { ScoredSample } from "./placements";

/** The highest scores are tried in these shares of the rows. */
const SHARES = [0.1, 0.03, 0.01, 0.003, 0.001];
/** So many scores place those cuts well enough. */
const SORTED = 8000;
/** Rows that nearly every reader sees could all be clicked honestly. */
const MOST_LOOKS = 0.5;
const STANDARD_ERRORS = 4;

/** Some rows, their clicks, and the most clicks that their looks allow. */
class Clicked {
  rows = 0;
  clicks = 0;
  limit = 0;

  add(click: number, limit: number): void {
    this.rows++;
    this.clicks += click;
    this.limit += limit;
  }

  /** Where `all` rows are clicked nearly as often, the exposure is wrong and not the score. */
  exceeds(all: Clicked): boolean {
    const { clicks, limit } = this;
    return (
      clicks > limit + STANDARD_ERRORS * Math.sqrt(limit) && clicks / limit > (3 * all.clicks) / all.limit
    );
  }
}

const isDeep = (looks: number): boolean => looks > 0 && looks <= MOST_LOOKS;

/** An exposure that was not measured may fall too fast, so the limit is then its square root. */
const limitOf = (looks: number, isMeasured: boolean): number =>
  isMeasured ? 1.25 * looks : Math.sqrt(looks);

function amongHighest({ scores, looks, clicks }: ScoredSample, isMeasured: boolean): Clicked | undefined {
  const picked: number[] = [];
  // The step is not whole, so that it does not keep landing on one rank.
  for (let at = 0; at < scores.length; at += Math.max(1, (scores.length / SORTED) * Math.SQRT1_2))
    if (isDeep(looks[Math.floor(at)])) picked.push(scores[Math.floor(at)]);
  const sorted = new Float64Array(picked).sort();
  const cuts = [-Infinity, ...SHARES.map((share) => sorted[Math.floor((1 - share) * sorted.length)])];
  const above = cuts.map(() => new Clicked());
  for (let row = 0; row < scores.length; row++) {
    for (let cut = 0; cut < cuts.length && scores[row] >= cuts[cut] && isDeep(looks[row]); cut++)
      above[cut].add(clicks[row], limitOf(looks[row], isMeasured));
  }
  return above.findLast((some) => some.exceeds(above[0]));
}

/**
 * Ranks have no highest few, since every feed has a top. But where the clicks gave the order, a row that is lifted over
 * a clicked one was clicked too. Its looks allow for a reader who is known to have got as far as that click.
 */
function liftedOverClick(
  { offsets, ranks, scores, clicks }: ScoredSample,
  byRank: Float64Array,
  isMeasured: boolean,
): Clicked | undefined {
  const [all, lifted] = [new Clicked(), new Clicked()];
  for (let feed = 1; feed < offsets.length; feed++) {
    let first = -1;
    for (let row = offsets[feed - 1]; row < offsets[feed]; row++)
      if (clicks[row] > 0 && (first < 0 || ranks[row] < ranks[first])) first = row;
    for (let row = offsets[feed - 1]; first >= 0 && row < offsets[feed]; row++) {
      if (ranks[row] <= ranks[first]) continue;
      const looks = Math.max(byRank[ranks[row]] / byRank[ranks[first]], byRank[ranks[row] - ranks[first]]);
      if (!isDeep(looks)) continue;
      all.add(clicks[row], limitOf(looks, isMeasured));
      if (scores[row] > scores[first]) lifted.add(clicks[row], limitOf(looks, isMeasured));
    }
  }
  return lifted.exceeds(all) ? lifted : undefined;
}

/**
 * However well a score knows a reader, it cannot know whether they will look at a row. Returns the click rate of its
 * favourite rows far down the feed, if that is above any rate of looking.
 */
export function rateBeyondLooks(
  sample: ScoredSample,
  byRank: Float64Array,
  isMeasured: boolean,
): number | undefined {
  const found = amongHighest(sample, isMeasured) ?? liftedOverClick(sample, byRank, isMeasured);
  return found && found.clicks / found.rows;
}
