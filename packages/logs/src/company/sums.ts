/**
 * What a sample of feeds says of one covariate, compared only between rows of the same item, rank and feed length.
 * Under the position model `excess` has mean 0 and variance `variance`, whatever the curve.
 */
export interface CovariateSums {
  /** Σ click × (covariate − its mean in the cell). */
  excess: number;
  variance: number;
  /** Clicks in the cells where both the covariate and the outcome vary. */
  clicks: number;
  /** With e and v an item's own excess and variance: Σ e², Σ e v and Σ v². They show how far items disagree. */
  excessSquares: number;
  excessVariances: number;
  varianceSquares: number;
  /** Σ over feeds of their own excess, squared. A keen reader's rows err together. */
  feedSquares: number;
  /** Σ clicks × the covariance of the covariate with log rank, within item. */
  drift: number;
}

/** Pearson's statistic for an item's clicks across the recurring sets of items that it was served in. */
export interface ContextSums {
  statistic: number;
  /** The statistic's moments when the set does not matter. */
  mean: number;
  variance: number;
  /** What the statistic gains per unit of squared relative spread between sets. */
  sensitivity: number;
}

/**
 * An instrument's sums by rank, for each of some clusters of items: Σ click × instrument, and Σ click × instrument².
 * At the true exposure, `sums / exposure` adds up to 0. An entry per (cluster, rank), sorted so.
 */
export interface InstrumentSums {
  clusters: number[];
  ranks: number[];
  sums: number[];
  squares: number[];
}

/** The variance of severity when only readers are independent, in parts, as multiples of what independent rows would give. */
export interface ReaderSpread {
  /** From the rows of each feed together. */
  withinFeeds: number;
  /** From pairs of one reader's feeds. Where readers are alike, it is noise around 0. */
  betweenFeeds: number;
  /** Σ over returning readers of their share of the evidence, squared: 1 / 20 for 20 equally busy ones. */
  concentration: number;
}

/** For severity from clicks, and from any display column. */
export interface ReturningReaders {
  clicks: ReaderSpread;
  displayed?: ReaderSpread;
}

/** What the checks on a row's company need of a log. They name no feed or item, and add across shards. */
export interface CompanySums {
  clicks: number;
  /** Σ clicks × the variance of log rank, within item. */
  rankSpread: number;
  /** How high the rows around this one are usually served. */
  neighbours: CovariateSums;
  /** How often this row's item is served with the others of its feed, beyond chance. */
  typicality: CovariateSums;
  /** The expected clicks of the rows above. */
  appealAbove: CovariateSums;
  context: ContextSums;
  /** How high the top other rows are usually served. It moves a row's rank, and owes nothing to its appeal. */
  rivals: InstrumentSums;
  /** From `measureReaders`. Absent where the log names no readers. */
  readers?: ReturningReaders;
}

/** Sums depend on the order of rows in their last bits, which are noise. */
export function withoutNoise(sum: number): number {
  return Math.abs(sum) < 1e-9 ? 0 : Number(sum.toPrecision(7));
}

export function mapSums<Sums extends object>(
  sums: Sums,
  change: (sum: number, name: keyof Sums) => number,
): Sums {
  const entries = Object.entries(sums).map(([name, sum]) => [name, change(sum, name as keyof Sums)]);
  return Object.fromEntries(entries);
}

export function addUp<Sums extends Record<keyof Sums, number>>(parts: Sums[]): Sums {
  return mapSums(parts[0], (_, name) => withoutNoise(parts.reduce((total, part) => total + part[name], 0)));
}

/** Entries in any order, with repeats, as sorted sums. */
export class InstrumentCounter {
  private readonly entries = new Map<number, { sum: number; square: number }>();

  add(cluster: number, rank: number, sum: number, square: number): void {
    const key = cluster * 2 ** 16 + rank;
    const entry = this.entries.get(key);
    if (entry) {
      entry.sum += sum;
      entry.square += square;
    } else this.entries.set(key, { sum, square });
  }

  finish(): InstrumentSums {
    const kept = [...this.entries].filter(([, { square }]) => withoutNoise(square) > 0);
    kept.sort(([first], [second]) => first - second);
    return {
      clusters: kept.map(([key]) => key >>> 16),
      ranks: kept.map(([key]) => key & 0xffff),
      sums: kept.map(([, { sum }]) => withoutNoise(sum)),
      squares: kept.map(([, { square }]) => withoutNoise(square)),
    };
  }
}

/**
 * The same readers may be in every shard. Their error then stays while that of the rows shrinks, so `betweenFeeds` adds up.
 * Shards that name no readers are taken to be like those that do.
 */
function mergeSpreads(
  parts: readonly CompanySums[],
  outcome: keyof ReturningReaders,
): ReaderSpread | undefined {
  const known = parts.flatMap(({ readers, clicks }) =>
    readers?.[outcome] ? { ...readers[outcome], clicks } : [],
  );
  if (known.length === 0) return undefined;
  const total = (term: (part: (typeof known)[number]) => number): number =>
    known.reduce((sum, part) => sum + term(part), 0);
  const mean = (name: keyof ReaderSpread): number =>
    total((part) => part[name] * (1 + part.clicks)) / total((part) => 1 + part.clicks);
  const betweenFeeds = (total((part) => part.betweenFeeds) * parts.length) / known.length;
  return mapSums(
    { withinFeeds: mean("withinFeeds"), betweenFeeds, concentration: mean("concentration") },
    withoutNoise,
  );
}

/** The sums of several shards of one log. */
export function mergeCompanySums(parts: readonly CompanySums[]): CompanySums {
  const rivals = new InstrumentCounter();
  for (const { clusters, ranks, sums, squares } of parts.map((part) => part.rivals)) {
    for (let at = 0; at < ranks.length; at++) rivals.add(clusters[at], ranks[at], sums[at], squares[at]);
  }
  const [ofClicks, displayed] = [mergeSpreads(parts, "clicks"), mergeSpreads(parts, "displayed")];
  return {
    ...addUp(parts.map(({ clicks, rankSpread }) => ({ clicks, rankSpread }))),
    neighbours: addUp(parts.map((part) => part.neighbours)),
    typicality: addUp(parts.map((part) => part.typicality)),
    appealAbove: addUp(parts.map((part) => part.appealAbove)),
    context: addUp(parts.map((part) => part.context)),
    rivals: rivals.finish(),
    ...(ofClicks && { readers: { clicks: ofClicks, ...(displayed && { displayed }) } }),
  };
}
