import type { Log } from "../log";
import { selectFeeds } from "../sample/select-feeds";
import type { FeedProfiles } from "../tally/tally";
import { sum } from "../tally/totals";

/** Feeds that no reader would produce: far longer than the rest, or with far more clicks than keen readers make. */
export interface Crawlers {
  status: "ok";
  verdict: "passed" | "found";
  /** How many feeds are past the limits below, and their clicks. */
  feeds: number;
  clicks: number;
  /** Readers' feeds have at most this many rows. Absent where none is too long. */
  maxLength?: number;
  /** The most clicks that readers make, for each length at which some feeds have more. */
  maxClicks: { length: number; clicks: number }[];
}

/** Feeds are too long when they are this rare, this long, and this many times as long as any other. */
const LONG = { share: 0.005, rows: 50, ratio: 4 };
/** A feed is suspect only with more clicks than this, and than this share of the feeds of its length have. */
const USUAL = { clicks: 3, share: 0.75 };
/** A long feed leaves room for many clicks by a reader, so a crawler must have clicked more than this share of it. */
const LEAST_CLICKED = 0.25;
/** Feeds with one more click are rarer by some ratio. In public search and news logs, each is up to this times the last. */
const FALL_SLOWS = 1.25;
const SLOWEST_FALL = 0.85;
/** Leaving out a reader's feed is as bad as keeping this many of crawlers'. */
const READER_COST = 2;
/** Crawlers are found when suspect feeds are this many times too common, by this log likelihood ratio. */
const EXCESS = { ratio: 3, evidence: 9 };
/** They move severity by about their share of the clicks. */
const MATERIAL_SHARE = 0.005;

/** How many feeds of one length have each number of clicks. The array is sparse. */
interface ClickCounts {
  length: number;
  feeds: number[];
  allFeeds: number;
}

/** A limit on clicks for one length, with the feeds past it and the most that readers could explain. */
interface Cut {
  length: number;
  clicks: number;
  observed: number;
  expected: number;
}

function countClicks({ lengths, clickCounts, feeds }: FeedProfiles): ClickCounts[] {
  const byLength = new Map<number, ClickCounts>();
  lengths.forEach((length, profile) => {
    const counts = byLength.get(length) ?? { length, feeds: [], allFeeds: 0 };
    counts.feeds[clickCounts[profile]] = (counts.feeds[clickCounts[profile]] ?? 0) + feeds[profile];
    counts.allFeeds += feeds[profile];
    byLength.set(length, counts);
  });
  return [...byLength.values()].sort((first, second) => first.length - second.length);
}

function findMaxLength(counts: ClickCounts[]): number | undefined {
  const allFeeds = sum(counts.map((each) => each.allFeeds));
  let longer = allFeeds;
  return counts.find(({ length }, at) => {
    longer -= counts[at].allFeeds;
    const next = counts[at + 1]?.length ?? 0;
    return longer <= LONG.share * allFeeds && next >= LONG.rows && next > LONG.ratio * length;
  })?.length;
}

/** The most that the feeds with four clicks can be of those with three, judging by the counts before. */
function slowestFall(counts: ClickCounts[]): number {
  const [two, three] = [2, 3].map((clicks) => 1 + sum(counts.map(({ feeds }) => feeds[clicks] ?? 0)));
  return Math.min(SLOWEST_FALL, FALL_SLOWS * (three / two));
}

/**
 * However keen some readers are, their feeds get rarer with each further click, if ever more slowly. So
 * each count limits those after it. Returns the cut that best parts the feeds beyond those limits from the rest.
 */
function findCut({ length, feeds, allFeeds }: ClickCounts, fall: number): Cut {
  const allowed: number[] = [];
  let [limit, below] = [Infinity, 0];
  for (let clicks = 0; clicks < feeds.length; clicks++) {
    const observed = feeds[clicks] ?? 0;
    allowed[clicks] = limit;
    below += observed;
    if (clicks < USUAL.clicks || below < USUAL.share * allFeeds) continue;
    limit =
      Math.min(limit, observed + 2 * Math.sqrt(observed) + 2) *
      fall ** Math.sqrt((USUAL.clicks + 1) / (clicks + 1));
  }
  let best = { length, clicks: length, observed: 0, expected: 0 };
  let [observed, expected] = [0, 0];
  for (let clicks = feeds.length - 1; clicks > LEAST_CLICKED * length; clicks--) {
    observed += feeds[clicks] ?? 0;
    expected += allowed[clicks];
    if (observed - READER_COST * expected > best.observed - READER_COST * best.expected)
      best = { length, clicks: clicks - 1, observed, expected };
  }
  return best;
}

function findMaxClicks(counts: ClickCounts[]): Crawlers["maxClicks"] {
  const fall = slowestFall(counts);
  const cuts = counts.map((each) => findCut(each, fall)).filter(({ observed }) => observed > 0);
  const [observed, expected] = [sum(cuts.map((cut) => cut.observed)), sum(cuts.map((cut) => cut.expected))];
  const evidence = observed * (Math.log(observed / expected) - 1) + expected;
  const isFound = observed >= EXCESS.ratio * expected && evidence >= EXCESS.evidence;
  return isFound ? cuts.map(({ length, clicks }) => ({ length, clicks })) : [];
}

type Limits = Pick<Crawlers, "maxLength" | "maxClicks">;

function pastLimits({
  maxLength = Infinity,
  maxClicks,
}: Limits): (length: number, clicks: number) => boolean {
  const limits = new Map(maxClicks.map(({ length, clicks }) => [length, clicks]));
  return (length, clicks) => length > maxLength || clicks > (limits.get(length) ?? Infinity);
}

function countPast(
  { lengths, clickCounts, feeds }: FeedProfiles,
  limits: Limits,
): { feeds: number; clicks: number } {
  const isPast = pastLimits(limits);
  const past = feeds.map((count, profile) => (isPast(lengths[profile], clickCounts[profile]) ? count : 0));
  return { feeds: sum(past), clicks: sum(past.map((count, profile) => count * clickCounts[profile])) };
}

/** Crawlers click with no regard to rank, so a few of them flatten the whole curve. */
export function checkCrawlers(profiles: FeedProfiles, allClicks: number): Crawlers {
  const counts = countClicks(profiles);
  const maxLength = findMaxLength(counts);
  const suspected = findMaxClicks(counts.filter(({ length }) => length <= (maxLength ?? Infinity)));
  const matters = countPast(profiles, { maxClicks: suspected }).clicks >= MATERIAL_SHARE * allClicks;
  const limits = { ...(maxLength && { maxLength }), maxClicks: matters ? suspected : [] };
  const past = countPast(profiles, limits);
  return { status: "ok", verdict: past.feeds > 0 ? "found" : "passed", ...past, ...limits };
}

/** A batch of the log that the check was run on, less the feeds that it found, with all its columns. */
export function withoutCrawlers<Batch extends Log>(log: Batch, crawlers: Limits): Batch {
  const isPast = pastLimits(crawlers);
  return selectFeeds(log, (_, start, end) => {
    let clicks = 0;
    for (let row = start; row < end; row++) clicks += log.clicks[row];
    return !isPast(end - start, clicks);
  });
}
