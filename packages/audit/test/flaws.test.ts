import { simulate, tallyLog } from "@feedaudit/logs";
import { writeLog } from "@feedaudit/read";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { auditLog, auditTally } from "../src";
import { auditFiles, diversityFiles, evaluateFiles } from "../src/node";
import { figuresOf, rowsOf, scratch } from "./logs";

const { path, csv } = scratch();
const FEED = {
  model: "position",
  feeds: 20_000,
  slots: 8,
  catalogue: 300,
  base: 0.1,
  dispersion: 0.6,
  sortNoise: 0.5,
};
const PERSONALISED = { affinity: 0.6 };
const SEARCH = { queries: 100, candidates: 8, misjudgement: 0.5, dispersion: 0.3 };
const SEGMENTS = { segments: 300, catalogue: 80, candidates: 80, sortNoise: 0.3, base: 0.04 };

const drawn = (settings) => simulate({ ...FEED, ...settings });

/** The audit of a log that holds only the extra columns named. */
function audited(settings, logged = [], options = {}) {
  const { log, ...columns } = drawn(settings);
  return auditLog({
    log: { ...log, ...Object.fromEntries(logged.map((name) => [name, columns[name]])) },
    ...options,
  });
}

/** A file of a simulation, with a column for each function of the row's number. */
function saved(name, simulation, columns = {}) {
  const more = (row) =>
    Object.fromEntries(Object.entries(columns).map(([column, ofRow]) => [column, ofRow(row)]));
  return [
    csv(
      name,
      rowsOf(simulation).map((values, row) => ({ ...values, ...more(row) })),
    ),
  ];
}

/** Three standard errors, so that no seed fails by luck. */
function expectNear({ estimate, interval }, truth) {
  expect(Math.abs(estimate - truth)).toBeLessThan(0.77 * (interval.high - interval.low));
}

test.each([
  [["rivals"], PERSONALISED, []],
  [["score"], PERSONALISED, ["scores"]],
  [["swaps"], { ...PERSONALISED, swaps: 0.8 }, ["plannedRanks"]],
  [["time"], { ageing: 0.7, base: 0.2 }, ["times"]],
  [["context"], SEARCH, []],
  [["trust"], { trust: 0.15, sortNoise: 2 }, []],
  [["crawlers"], { crawlers: 0.02 }, []],
  [["clicked-feeds"], { minClicks: 1, slots: 4 }, []],
  [["crawlers", "score"], { ...PERSONALISED, crawlers: 0.1 }, ["scores"]],
])("is corrected for %j under %j, at any severity", (corrections, settings, logged) => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(0.6, 1, 1.3), (seed, severity) => {
      const result = audited({ ...settings, seed, severity }, logged);
      expect(result.corrections).toEqual(corrections);
      expectNear(result.severity, severity);
      expect(Math.abs(result.uncorrected.estimate - severity)).toBeGreaterThan(0.04);
      const { exposure: estimate, interval } = result.exposure.curve[3];
      expectNear({ estimate, interval }, 4 ** -severity);
    }),
    { numRuns: 2 },
  );
});

test("a sound log keeps its plain estimate and width, and says what the checks could miss", () => {
  const { severity, corrections, flaws } = audited({ affinity: 0, days: 7 }, ["scores", "times"]);
  expect(corrections).toEqual([]);
  const { log } = drawn({ affinity: 0, days: 7 });
  const plain = auditLog({ log: { ...log, feedOffsets: undefined } }).severity;
  expect([severity.estimate, severity.interval.high]).toEqual(
    [plain.estimate, plain.interval.high].map((value) => expect.closeTo(value, 9)),
  );
  for (const name of ["company", "appealAbove", "slopeByAppeal", "score", "time"]) {
    expect(flaws[name].couldMiss).toBeGreaterThan(0);
    expect(flaws[name].couldMiss).toBeLessThan(0.3);
  }
});

test("what a pass could miss covers a weak flaw that it did miss", () => {
  const { severity, flaws } = audited({ affinity: 0.15, feeds: 8000 });
  expect(flaws.company.verdict).toBe("passed");
  expect(severity.estimate - flaws.company.couldMiss).toBeLessThan(1);
});

test("personalisation in a log of only clicked feeds is refused, or held by the interval", () => {
  const results = [1, 2, 3, 4, 5, 6].map((seed) =>
    audited({ ...PERSONALISED, minClicks: 1, feeds: 7000, seed }),
  );
  const [refused, answered] = ["refused", "ok"].map((status) =>
    results.filter(({ severity }) => severity.status === status),
  );
  expect(Math.min(refused.length, answered.length)).toBeGreaterThan(0);
  for (const { severity } of refused) expect(severity.reason).toBe("rank-confounded");
  for (const { severity, exposure } of answered) {
    expect(severity.estimate).toBeGreaterThan(1.3);
    expect(severity.interval.low).toBeLessThan(1);
    expect(exposure.curve[3].interval.high).toBeGreaterThan(1 / 4);
    expect(exposure.assumptions.map(({ code }) => code)).toContain("ranker-suspected");
  }
});

test("swaps rule out the ranker, and leave only trust unbounded", () => {
  const { severity } = audited({ ...PERSONALISED, swaps: 0.1 }, ["plannedRanks"]);
  const { message } = severity.assumptions.find(({ code }) => code === "no-weak-flaw");
  expect(message).toContain("how far trust in top results could");
});

test("items that depart from the curve at random are no flaw", () => {
  for (const seed of [1, 2, 3]) {
    const settings = { feeds: 12_000, catalogue: 200, base: 0.2, dispersion: 0.3, sortNoise: undefined };
    const { log } = drawn({ ...settings, seed });
    const [{ clicks }, kept] = [log, drawn({ feeds: 200, base: 0.5, dispersion: 0, severity: 0, seed }).log];
    // A random half of the (item, rank) cells lose two thirds of their clicks.
    log.items.forEach((item, row) => {
      if (kept.clicks[8 * item + log.ranks[row] - 1] && (row >> 3) % 3) clicks[row] = 0;
    });
    const { flaws, severity } = auditLog({ log });
    expect(flaws.slopeByAppeal.verdict).toBe("passed");
    expectNear(severity, 1);
  }
});

test("intervals allow for readers who return", () => {
  const settings = { readers: 25, severitySpread: 0.4 };
  const [anonymous, known] = [[], ["readers"]].map((logged) => audited(settings, logged).severity);
  expect(known.estimate).toBe(anonymous.estimate);
  expect(known.standardError).toBeGreaterThan(3 * anonymous.standardError);
});

describe("a refusal gives a true bound, and its advice leads to the truth", () => {
  function expectRefused({ severity, exposure, upperBound }, reason) {
    expect([severity.reason, exposure.reason]).toEqual([reason, reason]);
    if (upperBound !== undefined) expect(upperBound).toBeGreaterThan(1);
  }

  test("tastes that decide what is served: log the segment or the score, or swap", () => {
    expectRefused(audited(SEGMENTS), "rank-confounded");
    // A check may raise a false alarm on one log, but no answer may be wrong.
    const scored = [1, 2, 3, 4].map((seed) => audited({ ...SEGMENTS, seed }, ["scores"]).severity);
    const answers = scored.filter(({ status }) => status !== "refused");
    expect(answers.length).toBeGreaterThanOrEqual(3);
    for (const severity of answers) expectNear(severity, 1);
    expectNear(audited({ ...SEGMENTS, swaps: 0.5 }, ["plannedRanks"]).severity, 1);
  });

  test("search in a fixed order: swap, for leaving the query out is refused too", async () => {
    const fixed = drawn({ ...SEARCH, sortNoise: 0 });
    const files = saved("fixed.csv", fixed, { query: (row) => fixed.queries[row] });
    const withQuery = await auditFiles({ files });
    expectRefused(withQuery, "no-rank-variation");
    expect(withQuery.severity.message).not.toContain("`item`");
    expectRefused(await auditFiles({ files, item: ["item"] }), "rank-confounded");
    expectNear(audited({ ...SEARCH, sortNoise: 0, swaps: 0.5 }, ["plannedRanks"]).severity, 1);
  });

  test("a budget hidden by unequal readers: log what reached the screen", () => {
    const { log, examined } = drawn({ model: "budget", budget: 2, appetite: 0.9, base: 0.18, feeds: 40_000 });
    const refused = auditLog({ log });
    expect(refused.form.verdict).toBe("readers-differ");
    expectRefused(refused, "cascade-or-budget");
    expectNear(auditLog({ log: { ...log, displayed: examined } }).examination.severity, 1);
  });

  test("the same in a log too small for that check alone, where no feed has a third click", () => {
    const refused = audited({ model: "budget", budget: 2, appetite: 0.9, base: 0.18, feeds: 6000 });
    expect(refused.flaws.appealAbove.z).toBeGreaterThan(-refused.flaws.criticalZ);
    expectRefused(refused, "cascade-or-budget");
  });

  test("crawlers in stored counts: one limit on clicks, but only where it suits every length", () => {
    const messageOf = (settings) =>
      auditTally({ tally: tallyLog(drawn({ crawlers: 0.02, ...settings }).log) }).severity.message;
    expect(messageOf({})).toContain("`maxClicks: 7`");
    expect(messageOf({ minSlots: 4, slots: 30 })).toContain("a `where`");
  });

  test("feeds with two clicks or more: export those with one", () => {
    expectRefused(audited({ minClicks: 2, base: 0.2 }), "filtered-on-clicks");
    expectNear(audited({ minClicks: 1, base: 0.15 }).severity, 1);
  });

  test("feeds of mixed length: say what ended them", () => {
    for (const [length, settings] of Object.entries({
      served: { minSlots: 2 },
      scrolled: { scrolled: true, sortNoise: 2 },
    })) {
      expect(audited(settings).severity.status).toBe("refused");
      expectNear(audited(settings, [], { length }).severity, 1);
    }
  });

  test("clicked rows first, and a cascade that always finds something", () => {
    expectRefused(audited({ clickedFirst: true }), "order-not-established");
    expect(
      audited({ model: "cascade", continuation: 1, base: 0.3, slots: 20, minClicks: 1 }).severity.reason,
    ).toBe("cascade-or-budget");
  });
});

test("display that falls is the exposure although clicks are flat, but cannot move those clicks", () => {
  const { log } = drawn({ severity: 0, sortNoise: undefined });
  const { severity, exposure } = auditLog({ log: { ...log, displayed: drawn({ seed: 2 }).examined } });
  expect(severity.reason).toBe("order-not-established");
  expect(exposure).toMatchObject({
    source: "displayed",
    rerankingRefusal: { reason: "order-not-established" },
  });
  expect(exposure.curve[1].exposure).toBeCloseTo(0.5, 1);
});

test("a random order needs no item column", async () => {
  const rows = rowsOf(drawn({ sortNoise: undefined, feeds: 4000 })).map(({ item, ...row }) => row);
  expectNear((await auditFiles({ files: [csv("no-item.csv", rows)], randomised: true })).severity, 1);
});

test("a corrected result depends on neither the order of rows nor the format", async () => {
  const simulation = drawn({ ...PERSONALISED, feeds: 5000, crawlers: 0.02, readers: 500, days: 7 });
  const { log, scores, times, readers } = simulation;
  const rows = rowsOf(simulation).map((values, row) => ({
    ...values,
    score: scores[row],
    timestamp: Math.round(times[row]),
    user_id: readers[row],
  }));
  await writeLog({ path: path("all.parquet"), batches: [{ ...log, scores, times, readers }] });
  const [first, ...others] = await Promise.all(
    [
      path("all.parquet"),
      csv("all.csv", rows),
      csv(
        "mixed.csv",
        rows.toSorted((a, b) => a.item - b.item),
      ),
    ].map((file) => auditFiles({ files: [file] })),
  );
  expect(first.corrections).toEqual(["crawlers", "score"]);
  for (const other of others) expect(figuresOf(other)).toEqual(figuresOf(first));
});

test.each([PERSONALISED, { affinity: 0, trust: 0.15 }, { affinity: 0, crawlers: 0.02 }])(
  "evaluate and diversity follow the correction under %j",
  async (settings) => {
    const simulation = drawn(settings);
    const { log, appeals } = simulation;
    const files = saved("reversed.csv", simulation, {
      reversed: (row) => 9 - log.ranks[row],
      topic: (row) => log.items[row] % 3,
    });
    const chance = (row, rank) => (appeals[row] + ((1 - appeals[row]) * (settings.trust ?? 0)) / rank) / rank;
    const earned = (rankOf) => appeals.reduce((sum, _, row) => sum + chance(row, rankOf(log.ranks[row])), 0);
    const { cost } = await evaluateFiles({ files, targetRank: "reversed" });
    expectNear(cost, 1 - earned((rank) => 9 - rank) / earned((rank) => rank));
    expect((await diversityFiles({ files })).attention.curve).toEqual(
      (await auditFiles({ files })).exposure.curve,
    );
  },
);
