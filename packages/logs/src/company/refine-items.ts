import { checkOptionNames, type Refusal, refuse } from "@feedaudit/contract";
import { checkLevels } from "../arguments";
import {
  changesClicks,
  checkContext,
  checkCovariate,
  criticalZ,
  type FlawCheck,
  type Untested,
} from "../checks/flaws";
import type { FeedSample } from "../sample/feed-sampler";
import { sum } from "../tally/totals";
import { type ComparedRows, compareRows } from "./compared-rows";
import { recurringSets, sumContext } from "./context";
import { sumCovariate } from "./covariate-sums";
import { type Groups, groupBy, replaceWithMeans, spreadOverRows, totalDistances, totals } from "./groups";
import { type CompanyOptions, sumCompany, sumComparedRows } from "./sum-company";
import type { CompanySums } from "./sums";
import { typicalityOf } from "./typicality";

/** What an item id can leave out, and a log still show. */
export type Refinement = "score" | "time" | "context";

export interface RefinedItems {
  /** With each item split by whatever was found to bear on its clicks. */
  sample: FeedSample;
  refinedBy: Refinement[];
  /** `score` and `time` are present where the sample has them, and `context` where it was found. */
  checks: {
    score?: FlawCheck | Untested | Refusal<"not-the-order">;
    time?: FlawCheck | Untested;
    context?: FlawCheck;
  };
  /** Of the items as they now are. */
  company: CompanySums;
}

/** At least this many bands fit in the mean distance of an item's values from their mean. Under 1% of their variance then stays within bands. */
const MIN_BANDS = 3;

/** Cuts each item's values into bands of equal width, finer where it has more rows. Unknown values form one band. */
function bandsWithinItem({ items }: ComparedRows, values: Float64Array): Groups {
  const known = areFinite(values)
    ? items
    : groupBy(items.ofRow, (row) => Number(Number.isFinite(values[row])));
  const { ofRow } = known;
  const served = totals(known);
  const means = totals(known, values).map((total, item) => total / served[item]);
  const widths = totalDistances(known, values, means).map(
    (distance, item) => distance / served[item] / Math.max(MIN_BANDS, Math.sqrt(served[item]) / 4),
  );
  // An odd offset keeps round values off the edges, where rounding error would decide their band.
  return groupBy(ofRow, (row) =>
    Math.floor((values[row] - means[ofRow[row]]) / widths[ofRow[row]] + Math.SQRT1_2),
  );
}

function areFinite(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (!Number.isFinite(values[row])) return false;
  return true;
}

/** Each value less the first, which spares sums of large ones their rounding error. */
function fromFirst(values: Float64Array, into: Float64Array): Float64Array {
  for (let row = 0; row < values.length; row++) into[row] = values[row] - values[0];
  return into;
}

/** For each row, the mean log rank of its group, times `sign`. It fills `scratch`. */
function meanLogRanks({ ranks, logRanks, scratch }: ComparedRows, groups: Groups, sign = 1): Float64Array {
  for (let row = 0; row < ranks.length; row++) scratch[row] = sign * logRanks[ranks[row]];
  return replaceWithMeans(groups, scratch);
}

/** A column may be called a score and hold a rating or a dwell time, which clicks decide. The ranker's falls down the feed. */
function setsTheOrder(feedOffsets: Uint32Array, scores: Float64Array): boolean {
  let [falls, rises] = [0, 0];
  for (let feed = 0; feed + 1 < feedOffsets.length; feed++) {
    for (let row = feedOffsets[feed] + 1; row < feedOffsets[feed + 1]; row++) {
      if (scores[row] < scores[row - 1]) falls++;
      else if (scores[row] > scores[row - 1]) rises++;
    }
  }
  const pairs = scores.length - feedOffsets.length + 1;
  return areFinite(scores) && falls >= pairs / 2 && falls >= 4 * rises;
}

/** A clicked row may carry the time of its click, so a feed's time is its earliest. */
function feedTimes(feedOffsets: Uint32Array, times: Float64Array): Float64Array {
  return spreadOverRows(feedOffsets, new Float64Array(times.length), (start, end) => {
    let earliest = Infinity;
    for (let row = start; row < end; row++) if (times[row] < earliest) earliest = times[row];
    return earliest;
  });
}

/**
 * Asks in turn whether the ranker's score, the time and the set of items served bear on an item's clicks. Where one
 * does, the item is split by it, so that it is compared with itself only in like circumstances. A planned rank
 * says all that the ranker knew, so where there is one, items are split by that alone.
 */
export function refineItems(options: CompanyOptions & { alpha?: number }): RefinedItems {
  checkOptionNames(options, ["sample", "feedWeights", "chances", "alpha"]);
  const critical = criticalZ(checkLevels(options).alpha);
  let { sample } = options;
  const { feedOffsets, scores, times, plannedRanks } = sample;
  if (plannedRanks) {
    const company = sumCompany({ sample, feedWeights: options.feedWeights, chances: options.chances });
    sample = { ...sample, items: groupBy(sample.items, (row) => plannedRanks[row]).ofRow };
    return { sample, refinedBy: [], checks: {}, company };
  }
  let rows = compareRows(sample, options);
  const sets = recurringSets(rows);
  const refinedBy: Refinement[] = [];
  const checks: RefinedItems["checks"] = {};
  const test = (values: Float64Array): FlawCheck | Untested =>
    checkCovariate(sumCovariate(rows, values), { rankSpread: rows.rankSpread, critical });
  const splitIfFound = (name: Refinement, check: FlawCheck | Refusal, split: () => Groups): void => {
    if (check.status === "refused" || check.verdict === "passed") return;
    refinedBy.push(name);
    sample = { ...sample, items: split().ofRow };
    rows = compareRows(sample, options);
  };

  if (scores) {
    checks.score = setsTheOrder(feedOffsets, scores)
      ? test(fromFirst(scores, rows.scratch))
      : refuse(
          "not-the-order",
          "The score column does not follow the served order, so it is not the ranker's.",
        );
    splitIfFound("score", checks.score, () => bandsWithinItem(rows, scores));
  }
  if (times) {
    const periods = bandsWithinItem(rows, feedTimes(feedOffsets, times));
    checks.time = test(meanLogRanks(rows, periods));
    splitIfFound("time", checks.time, () => periods);
  }
  if (sets) {
    const inSets = groupBy(rows.items.ofRow, (row) => sets[row]);
    const { rankSpread } = rows;
    // Do an item's clicks follow its mean rank in each set? That is the stronger test, but needs it to move within a set.
    // Failing that, do they differ between sets at all?
    const found = [
      checkCovariate(sumCovariate(rows, meanLogRanks(rows, inSets, -1)), { rankSpread, critical, side: 1 }),
      checkContext({ context: sumContext(rows, sets), clicks: sum(rows.cells.clicks), rankSpread }, critical),
    ].find((check): check is FlawCheck => check.status === "ok" && check.verdict === "found");
    if (found) checks.context = found;
    // If typical company predicts clicks too, each set still mixes several tastes, and splitting by it would not be enough.
    if (found && !changesClicks(sumCovariate(rows, typicalityOf(rows)), critical))
      splitIfFound("context", found, () => inSets);
  }
  return { sample, refinedBy, checks, company: sumComparedRows(rows, sets) };
}
