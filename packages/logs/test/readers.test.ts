import { expect, test } from "vitest";
import { FeedSampler, measureReaders, mergeCompanySums, simulate, sumCompany } from "../src";

function sampleOf(options, maxRows?: number) {
  const { log, readers } = simulate({
    model: "position",
    seed: 1,
    base: 0.3,
    feeds: 8000,
    slots: 10,
    catalogue: 50,
    readers: 40,
    ...options,
  });
  const sampler = new FeedSampler();
  sampler.add({ ...log, readers }, maxRows);
  return sampler.finish(maxRows);
}

test.each([0, 1, 2.5])(
  "readers who look equally far add next to nothing, at a severity of %d",
  (severity) => {
    const { withinFeeds, betweenFeeds, concentration } = measureReaders(sampleOf({ severity })).clicks;
    expect(withinFeeds).toBeCloseTo(1, 0.7);
    expect(Math.abs(betweenFeeds)).toBeLessThan(0.6);
    expect(concentration).toBeCloseTo(1 / 40, 2);
  },
);

test("a sample of the feeds, and shards of them, show the spread of the whole log", () => {
  const differing = { severitySpread: 0.4 };
  const whole = measureReaders(sampleOf(differing)).clicks.betweenFeeds;
  expect(whole).toBeGreaterThan(10);
  expect(measureReaders(sampleOf(differing, 30_000)).clicks.betweenFeeds / whole).toBeCloseTo(1, 0.3);

  const sample = sampleOf({ ...differing, feeds: 4000 });
  const anonymous = sumCompany({ sample });
  const half = { ...anonymous, readers: measureReaders(sample) };
  for (const other of [half, anonymous])
    expect(mergeCompanySums([half, other]).readers.clicks.betweenFeeds / whole).toBeCloseTo(1, 0.3);
});

test("a log that names no reader is not measured", () => {
  const sample = sampleOf({ feeds: 10 });
  expect(measureReaders({ ...sample, readers: undefined })).toBeUndefined();
  expect(measureReaders({ ...sample, readers: sample.readers.map(() => 0) })).toBeUndefined();
});
