import fc from "fast-check";
import { expect, test } from "vitest";
import { checkLog, checkSwaps, simulate, surveyLog, tallyLog } from "../src";
import { mix } from "../src/mix";
import { FeedSampler } from "../src/sample/feed-sampler";
import { selectFeeds } from "../src/sample/select-feeds";
import { anyRows, logOf, rowsOf } from "./rows";

const feedsOf = ({ feedOffsets, feedHashes, items, ranks }) =>
  Array.from(feedHashes, (hash, feed) => {
    const rows = Array.from(ranks.subarray(feedOffsets[feed], feedOffsets[feed + 1]), (rank, at) => [
      rank,
      items[feedOffsets[feed] + at],
    ]);
    return { hash, rows };
  }).sort((first, second) => first.hash - second.hash);

test("a sample is the whole feeds with the smallest hashes, however the log is ordered and cut", () => {
  fc.assert(
    fc.property(
      anyRows,
      fc.integer({ min: 6, max: 200 }),
      fc.integer({ min: 1, max: 7 }),
      (rows, limit, parts) => {
        const { itemIds, ...plain } = logOf(rows);
        const log = { ...plain, feedHashes: plain.feedOffsets.slice(1).map((_, feed) => mix(feed + 1)) };
        const [whole, cut] = [new FeedSampler(), new FeedSampler()];
        whole.add(log, limit);
        for (let part = parts - 1; part >= 0; part--)
          cut.add(
            selectFeeds(log, (feed) => feed % parts === part),
            limit + 9 * part,
          );
        const [sample, other] = [whole.finish(limit), cut.finish(limit)];
        const kept = sample ? feedsOf(sample) : [];
        expect(other ? feedsOf(other) : []).toEqual(kept);
        expect(sample?.ranks.length ?? 0).toBeLessThanOrEqual(limit);
        const all = feedsOf(log).map(({ hash, rows }) => ({ hash, rows: rows.sort((a, b) => a[0] - b[0]) }));
        expect(kept).toEqual(all.slice(0, rows.length <= limit ? all.length : kept.length));
        if (sample) expect(sample.share).toBe(kept.length / all.length);
      },
    ),
  );
});

const sound = { model: "position", feeds: 10_000, slots: 10, sortNoise: 1, base: 0.1 };
const crawlersOf = (log) => checkLog({ tally: tallyLog(log) }).flaws.crawlers;

test.each([{}, { minSlots: 4 }, { appetite: 0.8 }])(
  "crawlers are found and left out, exactly, under %j",
  (settings) => {
    const { log } = simulate({ ...sound, ...settings, crawlers: 0.02 });
    const full = selectFeeds(log, (_, start, end) => log.clicks.subarray(start, end).every(Boolean));
    const { tally, leftOut } = surveyLog(log);
    expect(leftOut.crawlers[0].feeds).toBeCloseTo(full.feedOffsets.length - 1, -1);
    expect(checkLog({ tally })).toMatchObject({
      log: { feeds: 10_000 - leftOut.crawlers[0].feeds },
      flaws: { crawlers: { verdict: "passed" } },
    });
  },
);

test.each([
  { appetite: 1.5 },
  { base: 0.4, severity: 0.3 },
  { scrolled: true, base: 0.4, slots: 200 },
  { severitySpread: 0.6, appetite: 1 },
])("keen or patient readers are not crawlers, under %j", (settings) =>
  expect(crawlersOf(simulate({ ...sound, ...settings }).log).verdict).toBe("passed"),
);

test("one feed far longer than the rest is a crawler's", () => {
  const both = new FeedSampler();
  for (const settings of [sound, { ...sound, feeds: 1, slots: 500, base: 0 }])
    both.add(simulate(settings).log);
  expect(crawlersOf(both.finish())).toMatchObject({
    verdict: "found",
    feeds: 1,
    clicks: 0,
    maxLength: 10,
  });
});

test("a few strays do not hide a filter on clicks, and a cascade is no filter", () => {
  const filterOf = (log) => checkLog({ tally: tallyLog(log) }).clickFilter;
  const { log } = simulate(sound);
  const strayed = selectFeeds(
    log,
    (feed, start, end) => feed % 500 === 0 || log.clicks.subarray(start, end).includes(1),
  );
  expect(filterOf(strayed)).toMatchObject({ verdict: "filtered-on-clicks", minClicks: 1 });
  expect(filterOf(strayed).clickFreeFeeds).toBeGreaterThan(5);
  expect(filterOf(simulate({ ...sound, base: 0.25, minClicks: 2 }).log).minClicks).toBe(2);
  expect(filterOf(simulate({ model: "cascade", continuation: 1, feeds: 5000 }).log).minClicks).toBe(0);
});

test("clicked rows that come first are told from a severe bias", () => {
  const verdictOf = (log) => checkLog({ tally: tallyLog(log) }).exchangeability.verdict;
  expect(verdictOf(simulate({ ...sound, clickedFirst: true }).log)).toBe("sorted-by-click");
  expect(verdictOf(simulate({ ...sound, severity: 3 }).log)).toBe("ordered");
  expect(verdictOf(logOf(rowsOf(...Array(20).fill("Abc"))))).toBe("ordered");
});

test("swaps pass when random, and not when a rule chose them", () => {
  const { log, scores, plannedRanks } = simulate({ ...sound, affinity: 0.5, swaps: 0.5, appetite: 0.8 });
  const sample = surveyLog({ ...log, scores, plannedRanks }).sample;
  expect(checkSwaps(sample)).toMatchObject({ verdict: "passed", swappedShare: expect.closeTo(0.5, 1) });

  /** The log without the swapped feeds that a rule would not have swapped. */
  const under = (rule) =>
    checkSwaps(
      selectFeeds(sample, (_, start, end) => {
        const risen =
          start + sample.ranks.subarray(start, end).findIndex((rank, at) => rank < plannedRanks[start + at]);
        return risen < start || rule(risen, start, end);
      }),
    );
  expect(under((row) => sample.items[row] % 2 === 0)).toMatchObject({ verdict: "found", strongest: "items" });
  expect(under((row) => scores[row + 1] - scores[row] < 0.2)).toMatchObject({
    verdict: "found",
    strongest: "scores",
  });
  expect(
    under((row, start, end) => row % 2 === 0 || sample.clicks.subarray(start, end).includes(1)),
  ).toMatchObject({ verdict: "found", strongest: "feeds" });
});
