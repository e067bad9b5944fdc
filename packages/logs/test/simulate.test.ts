import fc from "fast-check";
import { expect, test } from "vitest";
import {
  checkLog,
  clickRateByRank,
  LimitError,
  simulate,
  simulateBatches,
  TallyBuilder,
  tallyLog,
} from "../src";

/** The share of rows at each rank that were examined, and that were clicked. */
function ratesByRank(options) {
  const { log, examined } = simulate({ feeds: 200_000, slots: 3, ...options });
  const rates = (clicks) => clickRateByRank({ tally: tallyLog({ ...log, clicks }) }).map(({ rate }) => rate);
  return { examined: rates(examined), clicked: rates(log.clicks) };
}

const near = (values) => values.map((value) => expect.closeTo(value, 2));
const equalItems = { base: 0.4, dispersion: 0 };

test.each([
  [{ model: "position", ...equalItems }, [1, 1 / 2, 1 / 3], [0.4, 0.2, 0.4 / 3]],
  [
    { model: "position", ...equalItems, severity: 2, trust: 0.5 },
    [1, 1 / 4, 1 / 9],
    [0.7, 0.55 / 4, 0.5 / 9],
  ],
  [{ model: "position", ...equalItems, scrolled: true }, [1, 1, 1], [0.4, 0.4, 0.4]],
  [{ model: "position", ...equalItems, shuffle: true }, Array(3).fill(11 / 18), Array(3).fill(4.4 / 18)],
  [{ model: "cascade", ...equalItems, continuation: 0.5 }, [1, 0.3, 0.09], [0.4, 0.12, 0.036]],
  [{ model: "budget", ...equalItems, budget: 1 }, [1, 1 / 2, 1 / 3], [0.4, 0.12, 0.064]],
  [{ model: "ranked", relevance: [0.3, 0.9, 0.1, 0.6], exploration: 0 }, [1, 1 / 2, 1 / 3], [0.9, 0.3, 0.1]],
])("%o examines and clicks at the rates worked by hand", (options, examined, clicked) => {
  expect(ratesByRank(options)).toEqual({ examined: near(examined), clicked: near(clicked) });
});

test("however appealing, a row is clicked only if examined, so clicks fall by the stated severity", () => {
  const options = { model: "position", base: 1, dispersion: 1, appetite: 0.5, affinity: 0.5, sortNoise: 1e6 };
  const { log, examined } = simulate({ ...options, feeds: 2000 });
  expect(log.clicks.some((click, row) => click > examined[row])).toBe(false);
  const { clicked } = ratesByRank(options);
  expect(clicked.map((rate) => rate / clicked[0])).toEqual(near([1, 1 / 2, 1 / 3]));
});

test("logged draws follow their stated propensities", () => {
  const { log, propensities } = simulate({ model: "logged", relevance: [0.2, 0.8, 0.5], feeds: 200_000 });
  const rates = clickRateByRank({ tally: tallyLog(log) });
  expect(rates.map(({ impressions }) => impressions / 200_000)).toEqual(near([6 / 11, 3 / 11, 2 / 11]));
  expect(rates.map(({ rate }) => rate)).toEqual(near([0.8, 0.5, 0.2]));
  expect(propensities[0]).toBeCloseTo(6 / 11 / log.ranks[0], 12);
});

test("readers scroll as deep as attention says", () => {
  const { log } = simulate({ model: "position", scrolled: true, slots: 3, feeds: 200_000 });
  const shares = checkLog({ tally: tallyLog(log) }).feedLengths.map(({ feeds }) => feeds / 200_000);
  expect(shares).toEqual(near([1 / 2, 1 / 6, 1 / 3]));
});

test("qualities are lognormal, and a noiseless sort serves the best first", () => {
  const { log, truth } = simulate({ model: "position", catalogue: 200_000, feeds: 1, sortNoise: 0 });
  const logs = truth.qualities.map((quality) => Math.log(quality / 0.06));
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  expect([mean(logs), mean(logs.map((value) => value ** 2))]).toEqual(near([0, 0.64]));
  const served = Array.from(log.items, (item) => truth.qualities[item]);
  expect(served).toEqual(served.toSorted((first, second) => second - first));
});

test("batches hold the same log as one call", () => {
  const model = fc.constantFrom("position", "cascade", "budget", "ranked");
  fc.assert(
    fc.property(
      fc.record({ model, seed: fc.nat(), shuffle: fc.boolean(), minClicks: fc.nat(1) }),
      (settings) => {
        const options = { ...settings, feeds: 30_000, minSlots: 3 };
        const builder = new TallyBuilder();
        for (const { log } of simulateBatches(options).batches) builder.add(log);
        expect(builder.finish()).toEqual(tallyLog(simulate(options).log));
      },
    ),
    { numRuns: 6 },
  );
});

test("a seed keeps giving the same log", () => {
  const { log, truth } = simulate({ model: "budget", seed: 7, feeds: 3, slots: 4 });
  expect([log.items.join(" "), log.clicks.join("")]).toMatchInlineSnapshot(`
    [
      "135 192 12 115 149 145 175 75 174 164 34 6",
      "001000000010",
    ]
  `);
  expect(truth).toMatchObject({ model: "budget", severity: 1, budget: 1, base: 0.25 });
  expect(simulate({ model: "budget", seed: 8, feeds: 3, slots: 4 }).log.items).not.toEqual(log.items);
});

test.each([
  [{ model: "positional" }, "position or cascade"],
  [{ model: "cascade", severity: 1 }, "severity is 1; expected no such option"],
  [{ model: "position", feeds: 0 }, "feeds is 0"],
  [{ model: "position", severity: Number.NaN }, "severity is NaN"],
  [{ model: "ranked", catalogue: 3, slots: 4 }, "slots is 4"],
  [{ model: "logged", relevance: [0.5, 2] }, "relevance[1] is 2"],
  [{ model: "position", feeds: 1e9 }, LimitError],
])("%o is an error", (options, error) => {
  expect(() => simulate(options)).toThrow(error);
});
