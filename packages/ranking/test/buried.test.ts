import fc from "fast-check";
import { expect, test } from "vitest";
import { MEASURES, ServedDiversity } from "../src";
import { answered } from "./problems";

/** Feeds of viewpoints from the top down. `readerOf` and `idOf` take a feed's index. */
function serve(feeds, options, { readerOf, idOf = (feed) => feed } = {}) {
  const served = new ServedDiversity({ detailed: true, ...options });
  let rows = 0;
  served.add({
    feedOffsets: Uint32Array.from([[], ...feeds], (feed) => (rows += feed.length)),
    ranks: Uint16Array.from(feeds.flatMap((feed) => feed.map((_, slot) => slot + 1))),
    viewpoints: Uint32Array.from(feeds.flat()),
    feedHashes: Uint32Array.from(feeds, (_, feed) => idOf(feed)),
    readers: readerOf && Uint32Array.from(feeds.flatMap((feed, at) => feed.map(() => readerOf(at)))),
  });
  return served;
}

const measure = (...given) => answered(serve(...given).finish());
const repeat = (times, feedOf) => Array.from({ length: times }, (_, feed) => feedOf(feed));
const halfWidth = ({ low, high }) => (high - low) / 2;
const logs = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 20 });

test("a viewpoint that is always last is buried, and none is when they rotate", () => {
  const last = measure(
    repeat(300, () => [0, 1, 2]),
    { severity: 1 },
  ).byViewpoint;
  expect(last.map(({ verdict }) => verdict)).toEqual(["favoured", "buried", "buried"]);
  expect(last[2]).toMatchObject({
    slotShare: expect.closeTo(1 / 3, 12),
    attentionShare: expect.closeTo(2 / 11, 12),
    ratio: expect.closeTo(6 / 11, 12),
    ranksLower: 1,
    ratioBounds: { low: 0, high: 1 },
  });
  const rotated = measure(
    repeat(300, (feed) => [0, 1, 2].map((slot) => (slot + feed) % 3)),
    { severity: 1 },
  );
  for (const share of rotated.byViewpoint)
    expect(share).toMatchObject({ ratio: expect.closeTo(1, 12), verdict: "unclear" });
});

test("without a curve, place decides; and a few sightings decide nothing", () => {
  const feeds = repeat(300, (feed) => [0, 1, feed < 3 ? 3 : 2]);
  expect(measure(feeds, {}).byViewpoint.map(({ verdict, ratio }) => [verdict, ratio])).toEqual(
    ["favoured", "unclear", "buried", "unclear"].map((verdict) => [verdict, null]),
  );
  expect(measure(feeds, { severity: 1 }).byViewpoint[3].verdict).toBe("unclear");
});

test("any falling attention gives a ratio within the bounds", () => {
  fc.assert(
    fc.property(logs, fc.constantFrom(0, 0.5, 3), (feeds, severity) => {
      for (const { ratio, ratioBounds } of measure(feeds, { severity, viewpoints: 3 }).byViewpoint)
        if (ratio !== null)
          expect(ratio > ratioBounds.low - 1e-9 && ratio < ratioBounds.high + 1e-9).toBe(true);
    }),
  );
});

test("a random order buries the mean over all orders", () => {
  const { burial } = measure(
    [
      [0, 0, 1],
      [0, 1, 0],
      [1, 0, 0],
    ],
    { severity: 1 },
  );
  const result = measure(
    repeat(20_000, () => [0, 0, 1]),
    { severity: 1 },
  );
  expect(result.randomOrder.burial).toBeCloseTo(burial, 2);
  expect(result.randomOrder.burial + result.randomOrder.excess).toBeCloseTo(result.burial, 12);
});

test.each(MEASURES)("the curve's error is the change that it makes to %s and to a ratio", (name) => {
  const feeds = repeat(20_000, () => [0, 0, 1, 2]);
  const options = { measure: name, viewpoints: 3 };
  const [lower, higher] = [0.999, 1.001].map((severity) =>
    measure(feeds.slice(0, 1), { ...options, severity }),
  );
  const margin = (figure) => (1.959964 * 0.05 * Math.abs(figure(higher) - figure(lower))) / 0.002;
  const ranks = [3, 1, 4, 2];
  const logCovariance = ranks.map((a) => ranks.map((b) => 0.05 ** 2 * Math.log(a) * Math.log(b)));
  for (const curve of [
    { severity: 1, uncertainty: { severityError: 0.05 } },
    { exposure: ranks.map((rank) => ({ rank, exposure: 1 / rank })), uncertainty: { logCovariance } },
  ]) {
    const { exposed, burialInterval, byViewpoint } = measure(feeds, { ...options, ...curve });
    for (const interval of [exposed.interval, burialInterval])
      expect(halfWidth(interval)).toBeCloseTo(
        margin((result) => result.exposed.mean),
        6,
      );
    expect(halfWidth(byViewpoint[2].ratioInterval)).toBeCloseTo(
      margin((result) => result.byViewpoint[2].ratio),
      5,
    );
  }
});

test("readers who get the same feed again add nothing, and a lone reader's feeds count as they are", () => {
  const feedOf = (reader) => [0, reader % 2];
  const once = measure(repeat(10, feedOf), {}).displayed.interval;
  const again = measure(repeat(200, feedOf), {}, { readerOf: (feed) => 1 + (feed % 10) });
  expect(again.displayed.interval.high).toBeCloseTo(once.high, 10);
  expect(again.assumptions[0].code).toBe("independent-readers");
  expect(measure(repeat(10, feedOf), {}, { readerOf: () => 7 })).toMatchObject(
    measure(repeat(10, feedOf), {}),
  );
});

test("merged equals whole, in every detail", () => {
  const options = { severity: 1, viewpoints: 3, uncertainty: { severityError: 0.1 } };
  fc.assert(
    fc.property(logs, fc.nat(20), fc.integer({ min: 1, max: 9 }), (feeds, cut, each) => {
      const from = (start) => ({
        idOf: (feed) => start + feed,
        timeOf: (feed) => (start + feed) * 0.3 * DAY,
        readerOf: (feed) => Math.floor((start + feed) / each),
      });
      const merged = serve(feeds.slice(cut), options, from(cut));
      merged.merge(structuredClone(serve(feeds.slice(0, cut), options, from(0))));
      const whole = JSON.stringify(measure(feeds, options, from(0)));
      expect(merged.finish()).toEqual(
        JSON.parse(whole, (_, value) => (typeof value === "number" ? expect.closeTo(value, 6) : value)),
      );
    }),
    { numRuns: 30 },
  );
});

test("an uncertainty that does not fit the curve is an error", () => {
  const exposure = [{ rank: 1, exposure: 1 }];
  for (const uncertainty of [{}, { severityError: -1 }, { logCovariance: [[1, 0]] }])
    expect(() => new ServedDiversity({ exposure, uncertainty })).toThrow("uncertainty.");
});

test("a reader's feeds are taken together, and many readers are sampled alike in any order", () => {
  const { byReader } = measure(
    [[0], [1], [0], [0], [1]],
    { floor: 0.5 },
    { readerOf: (feed) => [1, 1, 2, 2, 0][feed] },
  );
  expect(byReader).toMatchObject({
    readers: 2,
    sampled: 1,
    displayed: { mean: 0.5, p10: 0, p90: 1, belowFloor: 0.5 },
  });
  const feeds = repeat(30_000, () => [0, 1]);
  const [rising, falling] = [(feed) => feed + 1, (feed) => 30_000 - feed].map(
    (readerOf) => measure(feeds, {}, { readerOf }).byReader,
  );
  expect(rising).toEqual(falling);
  expect(rising.sampled).toBe(0.25);
});

test("a curve's gradient predicts exposed diversity under another curve, and its own interval takes the curve as exact", () => {
  const feeds = repeat(140, (feed) => [0, feed % 2, Number(feed % 3 === 0)]);
  const served = serve(feeds, { severity: 1, uncertainty: { severityError: 0.1 } });
  const { interval, gradient } = served.exposedOnCurve(2);
  const [exact, steeper] = [1, 1.001].map((severity) => measure(feeds, { severity }).exposed);
  expect(interval).toEqual(exact.interval);
  const predicted = -0.001 * (gradient[2] * Math.log(2) + gradient[3] * Math.log(3));
  expect(predicted / (steeper.mean - exact.mean)).toBeCloseTo(1, 2);
});
