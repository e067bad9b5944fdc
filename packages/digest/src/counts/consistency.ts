import { MAX_RANK } from "@feedaudit/contract";
import type { Cells, FeedProfiles, Tally } from "@feedaudit/logs";
import { sum } from "@feedaudit/logs";
import { dot } from "./collections";
import { checkCompany } from "./company";
import type { CountGroup, PropensityCells } from "./group";
import { checkWhole, inconsistent, type Numbers } from "./laws";
import type { ViewpointCounts } from "./viewpoints";

/** Checks the laws that the counts of any log obey. */
export function checkCounts({ tally, propensityCells, viewpointCounts }: CountGroup): void {
  const { totals, cells, profiles, formCounts } = tally;
  checkWhole("the total of impressions", [totals.impressions], 1);
  checkWhole("the totals of clicks and items", [totals.clicks, totals.items], 0, totals.impressions);
  checkCells(tally);
  if (cells.feedLengths && !profiles) inconsistent("the cells have feed lengths, and no feed is counted");
  if (profiles) checkProfiles(profiles, totals);
  if (profiles && tally.minImpressions === 1) checkCellsAgainstProfiles(cells, profiles);
  if (formCounts) {
    const { impressions, preceded, clicks, clicksPreceded } = formCounts;
    checkTwoByTwo("clicks", checkWhole("impressions", impressions), preceded, clicks, clicksPreceded);
  }
  if (tally.company) checkCompany(tally.company, tally);
  if (propensityCells) checkPropensities(propensityCells, totals);
  if (viewpointCounts) checkViewpoints(viewpointCounts, totals);
}

function checkCells({ cells, totals, minImpressions }: Tally): void {
  const { impressions, clicks, preceded, clicksPreceded, displayed, displayedPreceded } = cells;
  checkWhole("impressions", impressions, 1);
  checkPart("clicks", clicks, impressions);
  if (displayed) checkPart("displayed rows", displayed, impressions);
  if (preceded && clicksPreceded) checkTwoByTwo("clicks", impressions, preceded, clicks, clicksPreceded);
  if (preceded && displayed && displayedPreceded) {
    checkTwoByTwo("displayed rows", impressions, preceded, displayed, displayedPreceded);
  }
  const found = {
    impressions: sum(impressions),
    clicks: sum(clicks),
    items: countItems(cells, totals.items),
  };
  for (const name of ["impressions", "clicks", "items"] as const) {
    // Suppression leaves cells out, so they may then fall short of the totals.
    if (minImpressions === 1 || found[name] > totals[name]) {
      checkEqual(name, ["the cells", found[name]], ["the totals", totals[name]]);
    }
  }
}

/** Stored items are numbered from 0 without gaps. */
function countItems({ items }: Cells, total: number): number {
  const seen = new Uint8Array(items.length);
  for (const item of checkWhole("the item numbers", items, 0, Math.min(total, items.length) - 1))
    seen[item] = 1;
  return sum(seen);
}

function checkProfiles(profiles: FeedProfiles, totals: Tally["totals"]): void {
  const { lengths, clickCounts, rankSums, rankSquareSums, feeds, clickedRankSums } = profiles;
  for (const [name, values] of Object.entries(profiles)) checkWhole(name, values);
  checkWhole("feeds", feeds, 1);
  checkPart("clicks", clickCounts, checkWhole("feed lengths", lengths, 1, MAX_RANK));
  for (let profile = 0; profile < lengths.length; profile++) {
    const possible =
      rankSums[profile] >= lengths[profile] &&
      lengths[profile] * rankSquareSums[profile] >= rankSums[profile] ** 2 &&
      clickedRankSums[profile] >= feeds[profile] * clickCounts[profile] &&
      clickedRankSums[profile] <= feeds[profile] * rankSums[profile];
    if (!possible) inconsistent(`no feed of ${lengths[profile]} rows has the rank sums given for it`);
  }
  checkEqual("impressions", ["the feeds", dot(lengths, feeds)], ["the totals", totals.impressions]);
  checkEqual("clicks", ["the feeds", dot(clickCounts, feeds)], ["the totals", totals.clicks]);
}

function checkCellsAgainstProfiles(cells: Cells, profiles: FeedProfiles): void {
  const agree = (name: string, inCells: number, inFeeds: number): void =>
    checkEqual(name, ["the cells", inCells], ["the feeds", inFeeds]);
  agree("the sum of ranks", dot(cells.ranks, cells.impressions), dot(profiles.rankSums, profiles.feeds));
  agree("the sum of clicked ranks", dot(cells.ranks, cells.clicks), sum(profiles.clickedRankSums));
  if (cells.clicksPreceded) {
    // Each feed with a click has exactly one click that no other precedes.
    const clickedFeeds = dot(profiles.clickCounts.map(Math.sign), profiles.feeds);
    agree("first clicks", sum(cells.clicks) - sum(cells.clicksPreceded), clickedFeeds);
  }
}

function checkPropensities(
  { propensities, impressions, clicks }: PropensityCells,
  totals: Tally["totals"],
): void {
  const outside = propensities.find((propensity) => !(propensity >= 0 && propensity <= 1));
  if (outside !== undefined) inconsistent(`a propensity is ${outside}`);
  checkPart("clicks", clicks, checkWhole("impressions", impressions, 1));
  checkEqual("impressions", ["the propensity cells", sum(impressions)], ["the totals", totals.impressions]);
  checkEqual("clicks", ["the propensity cells", sum(clicks)], ["the totals", totals.clicks]);
}

function checkViewpoints(
  { labels, viewpoints, impressions }: ViewpointCounts,
  totals: Tally["totals"],
): void {
  checkWhole("viewpoints", viewpoints, 0, labels.length - 1);
  const found = sum(checkWhole("impressions", impressions, 1));
  checkEqual("impressions", ["the viewpoints", found], ["the totals", totals.impressions]);
}

/** Checks that each count fits within the impressions of its cell. */
export function checkPart(name: string, part: Numbers, impressions: Numbers): void {
  checkWhole(name, part);
  for (let cell = 0; cell < impressions.length; cell++) {
    if (part[cell] > impressions[cell])
      inconsistent(`${part[cell]} ${name} among ${impressions[cell]} impressions`);
  }
}

/** No corner of a cell's table, preceded or not by outcome or not, may be negative. */
function checkTwoByTwo(
  name: string,
  impressions: Numbers,
  preceded: Numbers,
  outcomes: Numbers,
  both: Numbers,
): void {
  checkPart("preceded rows", preceded, impressions);
  checkWhole(name, outcomes);
  checkWhole(`preceded ${name}`, both);
  for (let cell = 0; cell < impressions.length; cell++) {
    const neither = impressions[cell] - preceded[cell] - outcomes[cell] + both[cell];
    if (neither < 0 || both[cell] > Math.min(preceded[cell], outcomes[cell])) {
      inconsistent(
        `${impressions[cell]} impressions, ${preceded[cell]} preceded, cannot hold ${outcomes[cell]} ${name}, ${both[cell]} preceded`,
      );
    }
  }
}

function checkEqual(
  name: string,
  [here, found]: [string, number],
  [there, expected]: [string, number],
): void {
  if (found !== expected) inconsistent(`for ${name}, ${here} give ${found} and ${there} give ${expected}`);
}
