import { descendingOrder } from "../algebra/vectors";
import { fillShares, type Problem } from "../feeds/problem";
import { trackTransfers } from "../measures/transfers";

const SWEEPS = 4;

/**
 * A diverse feed, found quickly: deal the slots out, heaviest first, to the viewpoint with the least so far,
 * then move single slots while that helps.
 */
export function diverseFeed(problem: Problem): Int32Array {
  const { viewpoints, weights } = problem;
  const heaviestFirst = descendingOrder(problem.attention);
  const byRelevance = descendingOrder(problem.relevance);
  const feed = new Int32Array(problem.slots);
  const shares = new Float64Array(viewpoints);
  for (const slot of heaviestFirst) {
    feed[slot] = byRelevance.reduce((least, viewpoint) =>
      shares[viewpoint] < shares[least] ? viewpoint : least,
    );
    shares[feed[slot]] += weights[slot];
  }
  const transfers = trackTransfers(problem.measure, fillShares(shares, feed, weights));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const slot of heaviestFirst) {
      for (let to = 0; to < viewpoints; to++) {
        if (to === feed[slot] || transfers.change(feed[slot], to, weights[slot]) < 1e-12) continue;
        transfers.apply(feed[slot], to, weights[slot]);
        feed[slot] = to;
      }
    }
  }
  return feed;
}
