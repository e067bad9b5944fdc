import { dot, sumOf } from "../algebra";
import type { Evidence } from "../appeal/evidence";
import { Posterior } from "./posterior";

/** Items with much the same prior and evidence, so that a million items cost no more than a few thousand. */
interface Group {
  items: number;
  mean: number;
  clicks: number;
  looks: number;
  piece: number;
}

const CLASSES = 5;
/** The variances tried, each about 1.5 times the last. */
const VARIANCES = Float64Array.from({ length: 12 }, (_, step) => 2 / 1.5 ** step);
/** Where the log is silent, the variance is near this. */
const USUAL_VARIANCE = 0.6;

/** Up to 3 impressions, up to 15, up to 63, and so on. */
export const classOf = (impressions: number): number =>
  impressions > 255 ? CLASSES - 1 : (31 - Math.clz32(impressions)) >> 1;

/** The log-likelihood of each of `VARIANCES`. */
function scoresOf(groups: Group[]): Float64Array {
  const posterior = new Posterior();
  return VARIANCES.map((variance) =>
    groups.reduce((score, { items, mean, clicks, looks, piece }) => {
      posterior.solve(mean / items, variance, clicks / items, looks / items, piece / items);
      return score + items * posterior.logEvidence();
    }, 0),
  );
}

/** The mean over `VARIANCES`, each weighted by its likelihood, so that a small log cannot declare all items alike. */
function likelyVariance(likelihoods: Float64Array): number {
  const scores = likelihoods.map((score, at) => score - Math.log(VARIANCES[at] / USUAL_VARIANCE) ** 2);
  const best = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - best));
  return dot(weights, VARIANCES) / sumOf(weights);
}

/** Each class's variance. One that comes out above that of the less served class before it is pooled with that. */
function fallingVariances(byClass: Float64Array[]): number[] {
  const variances = byClass.map(likelyVariance);
  const rise = variances.findIndex((variance, at) => variance > variances[at - 1]);
  if (rise < 0) return variances;
  const pooled = byClass[rise - 1].map((score, at) => score + byClass[rise][at]);
  const fewer = fallingVariances(byClass.toSpliced(rise - 1, 2, pooled));
  return fewer.toSpliced(rise, 0, fewer[rise - 1]);
}

/**
 * How far log odds of relevance stray from the prior, for each class of impressions.
 * They differ because an item's standing says less of it the less often it was served.
 */
export function fitVariances(impressions: Float64Array, means: Float64Array, evidence: Evidence): number[] {
  const classes = Array.from({ length: CLASSES }, () => new Map<number, Group>());
  const band = (value: number): number => Math.round(6 * Math.log(value)) & 127;
  for (let item = 0; item < means.length; item++) {
    const looks = evidence.looks[item];
    if (!(looks > 1e-4)) continue;
    const clicks = Math.max(0, evidence.clicks[item]);
    const key = (band(means[item]) << 14) | (band(looks) << 7) | band(1 + 4 * clicks);
    const groups = classes[classOf(impressions[item])];
    let group = groups.get(key);
    if (!group) {
      group = { items: 0, mean: 0, clicks: 0, looks: 0, piece: 0 };
      groups.set(key, group);
    }
    group.items++;
    group.mean += means[item];
    group.clicks += clicks;
    group.looks += looks;
    group.piece += evidence.squaredLooks[item] / looks;
  }
  return fallingVariances(classes.map((groups) => scoresOf([...groups.values()])));
}
