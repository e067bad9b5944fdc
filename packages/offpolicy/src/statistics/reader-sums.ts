import { normalCritical, studentCritical } from "./distributions";
import { scramble } from "./hashes";

/** Readers are hashed into clusters, which are as independent as they are. This many fix a standard error within 5%. */
const CLUSTERS = 256;
/** The last cluster has the units that name no reader. */
const ANONYMOUS = CLUSTERS;
/** An id behind more of the units than this stands for everyone who was not signed in. */
const PLACEHOLDER_SHARE = 0.5;

/**
 * How alike one reader's feeds are, in bounded memory. For each cluster of readers it has the number of units, the
 * sums of their `width` totals, and those of each product of two totals. Two of the same width merge by adding.
 */
export type ReaderSums = Float64Array;

const strideOf = (width: number): number => 1 + width + width * width;

export function emptyReaderSums(width: number): ReaderSums {
  return new Float64Array((CLUSTERS + 1) * strideOf(width));
}

/** Adds the totals of one feed, or of several identical `units`. A reader of 0 is unknown. */
export function addToReader(sums: ReaderSums, reader: number, totals: ArrayLike<number>, units = 1): void {
  const width = totals.length;
  const share = units > 1 ? 1 / units : 1;
  const start = (reader === 0 ? ANONYMOUS : scramble(reader) % CLUSTERS) * strideOf(width);
  sums[start] += units;
  for (let one = 0, at = start + 1 + width; one < width; one++) {
    sums[start + 1 + one] += totals[one];
    for (let other = 0; other < width; other++) sums[at++] += share * totals[one] * totals[other];
  }
}

export function mergeReaderSums(first?: ReaderSums, second?: ReaderSums): ReaderSums | undefined {
  return first && second ? first.map((sum, at) => sum + second[at]) : (first ?? second?.slice());
}

/** The sums that each total would give when multiplied by its factor. */
export function scaleReaderSums(sums: ReaderSums, factors: readonly number[]): ReaderSums {
  const scales = [1, ...factors, ...factors.flatMap((one) => factors.map((other) => one * other))];
  return sums.map((sum, at) => sum * scales[at % scales.length]);
}

/**
 * The factor on a standard error when only readers are independent, for a weighted sum of the totals. Ten readers whose
 * hundred feeds each are all alike give at least 10. Where the sums come from a weighted sample of the feeds, give the
 * `variance` of the sum over independent ones.
 */
export function readerWidening(
  sums: ReaderSums | undefined,
  weights: readonly number[],
  level: number,
  variance?: number,
): number {
  if (!sums) return 1;
  const width = weights.length;
  const clusters = Array.from({ length: CLUSTERS + 1 }, (_, cluster) => {
    const start = cluster * strideOf(width);
    let [total, squares] = [0, 0];
    for (let one = 0, at = start + 1 + width; one < width; one++) {
      total += weights[one] * sums[start + 1 + one];
      for (let other = 0; other < width; other++) squares += weights[one] * weights[other] * sums[at++];
    }
    return { units: sums[start], total, squares };
  });
  const allUnits = clusters.reduce((sum, { units }) => sum + units, 0);
  const mean = clusters.reduce((sum, { total }) => sum + total, 0) / allUnits;
  let [independent, shared, concentration] = [0, 0, 0];
  for (const [cluster, { units, total, squares }] of clusters.entries()) {
    const own = squares - 2 * mean * total + units * mean ** 2;
    independent += own;
    if (cluster === ANONYMOUS || units < 2 || units > PLACEHOLDER_SHARE * allUnits) continue;
    shared += (total - units * mean) ** 2 - own;
    concentration += (units / allUnits) ** 2;
  }
  const base = variance ?? independent;
  if (!(concentration > 0 && base > 0)) return 1;
  // A few readers pull the mean toward themselves.
  return wideningFrom((1 + shared / base) / (1 - concentration), concentration, level);
}

/** The factor for a variance this many times as large, among so few readers that their squared shares sum to `concentration`. */
export function wideningFrom(designEffect: number, concentration: number, level: number): number {
  const fewReaders = studentCritical(Math.max(1, 1 / concentration - 1), level) / normalCritical(level);
  return Math.max(1, fewReaders * Math.sqrt(Math.max(0, designEffect)));
}
