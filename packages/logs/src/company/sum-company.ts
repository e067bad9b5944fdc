import { checkOptionNames } from "@feedaudit/contract";
import { requireLength } from "../arguments";
import type { FeedSample } from "../sample/feed-sampler";
import { sum } from "../tally/totals";
import { sumAppealAbove } from "./appeal-above";
import { sumOverClickPairs } from "./click-pairs";
import { type ComparedRows, compareRows } from "./compared-rows";
import { recurringSets, sumContext } from "./context";
import { sumCovariate } from "./covariate-sums";
import { removeFeedTotal } from "./feed-total";
import { neighbourStanding, standingOf, sumRivals } from "./standing";
import { addUp, type CompanySums, type CovariateSums } from "./sums";
import { typicalityOf } from "./typicality";

export interface CompanyOptions {
  sample: FeedSample;
  /** Where click-free feeds are missing, how many feeds each stands for, up to a common factor. */
  feedWeights?: ArrayLike<number>;
  /** Where a look depends on the rows above: each row's chance of a click given those, from a model of the readers. */
  chances?: ArrayLike<number>;
}

/** Without click-free feeds, where clicks fell tests how company varies within a feed, and further clicks test the rest. */
function sumNeighbours(rows: ComparedRows, standing: Float64Array): CovariateSums {
  const neighbours = neighbourStanding(rows, standing);
  if (!rows.lacksClickFreeFeeds) return sumCovariate(rows, neighbours);
  const ofFeed = removeFeedTotal(rows, rows.cells, neighbours, standing);
  const withinFeeds = sumCovariate(rows, neighbours);
  if (rows.followsClicks) return withinFeeds;
  return { ...addUp([withinFeeds, sumOverClickPairs(rows, ofFeed)]), clicks: withinFeeds.clicks };
}

export function sumComparedRows(rows: ComparedRows, sets: Uint32Array | undefined): CompanySums {
  const standing = standingOf(rows);
  return {
    clicks: sum(rows.cells.clicks),
    rankSpread: rows.rankSpread,
    neighbours: sumNeighbours(rows, standing),
    typicality: sumCovariate(rows, typicalityOf(rows)),
    appealAbove: sumAppealAbove(rows),
    context: sumContext(rows, sets),
    rivals: sumRivals(rows, standing),
  };
}

/**
 * Under the position model, once a row's item and rank are known, nothing else about its feed predicts its click.
 * These sums test that. Put them in a tally as `company`, and `checkLog` gives the verdicts.
 */
export function sumCompany(options: CompanyOptions): CompanySums {
  checkOptionNames(options, ["sample", "feedWeights", "chances"]);
  const { sample, feedWeights, chances } = options;
  requireLength(sample.feedOffsets.length - 1, { feedWeights });
  requireLength(sample.ranks.length, { chances });
  const rows = compareRows(sample, options);
  return sumComparedRows(rows, recurringSets(rows));
}
