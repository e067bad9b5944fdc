import type { ScoredSample } from "./placements";

/** The highest scores are tried in these shares of the rows. */
const SHARES = [0.1, 0.03, 0.01, 0.003, 0.001];
/** Rows that nearly every reader sees could all be clicked honestly. */
const MOST_LOOKS = 0.5;
const STANDARD_ERRORS = 4;

/** So many scores place the cuts well enough. */
const SORTED = 8000;

/**
 * However well a score knows a reader, it cannot know whether they will look at a row. Returns the click rate of its
 * highest rows far down the feed, if that is above any rate of looking. An exposure that was not measured may fall
 * too fast, so the limit is then its square root.
 */
export function rateBeyondLooks(
  { scores, looks, clicks }: ScoredSample,
  isMeasured: boolean,
): number | undefined {
  const isDeep = (row: number): boolean => looks[row] > 0 && looks[row] <= MOST_LOOKS;
  const picked: number[] = [];
  // The step is not whole, so that it does not keep landing on one rank.
  for (let at = 0; at < scores.length; at += Math.max(1, (scores.length / SORTED) * Math.SQRT1_2))
    if (isDeep(Math.floor(at))) picked.push(scores[Math.floor(at)]);
  const sorted = new Float64Array(picked).sort();
  const cuts = [-Infinity, ...SHARES.map((share) => sorted[Math.floor((1 - share) * sorted.length)])];
  const [rows, clicked, limits] = [0, 1, 2].map(() => new Float64Array(cuts.length));
  for (let row = 0; row < scores.length; row++) {
    for (let cut = 0; cut < cuts.length && scores[row] >= cuts[cut] && isDeep(row); cut++) {
      rows[cut]++;
      clicked[cut] += clicks[row];
      limits[cut] += isMeasured ? 1.25 * looks[row] : Math.sqrt(looks[row]);
    }
  }
  // Where all rows are clicked that often, the exposure is wrong and not the score.
  const cut = limits.findLastIndex(
    (limit, at) =>
      clicked[at] > limit + STANDARD_ERRORS * Math.sqrt(limit) &&
      clicked[at] / limit > (3 * clicked[0]) / limits[0],
  );
  return cut < 0 ? undefined : clicked[cut] / rows[cut];
}
