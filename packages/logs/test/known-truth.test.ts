import fc from "fast-check";
import { expect, test } from "vitest";
import { checkLog, simulate, tallyLog } from "../src";

const seed = fc.nat();
const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);

function audit(simulation, options) {
  const { log, examined } = simulate({ feeds: 8000, slots: 8, catalogue: 30, ...simulation });
  return checkLog({ tally: tallyLog({ ...log, displayed: examined }), ...options });
}

test("position models never reject at α = 1e-6", () => {
  const settings = {
    seed,
    severity: between(0, 2),
    popularity: between(0, 1),
    minSlots: fc.integer({ min: 2, max: 8 }),
  };
  fc.assert(
    fc.property(fc.record(settings), (simulation) => {
      const { form } = audit({ model: "position", base: 0.2, ...simulation }, { alpha: 1e-6, force: true });
      expect(form.verdict).toBe("position-compatible");
    }),
  );
});

test("position models reject at the nominal rate, and the odds ratio's interval covers 1", () => {
  const forms = Array.from(
    { length: 1000 },
    (_, seed) => audit({ model: "position", base: 0.2, feeds: 1000, seed }).form,
  );
  const rejected = forms.filter(({ verdict }) => verdict !== "position-compatible");
  const missed = forms.filter(({ oddsRatio: { interval } }) => interval.low > 1 || interval.high < 1);
  // Three standard errors either side of 50.
  for (const { length } of [rejected, missed]) expect(Math.abs(length - 50)).toBeLessThan(21);
});

test("shuffled logs show order at the nominal rate", () => {
  const verdicts = Array.from(
    { length: 1000 },
    (_, seed) =>
      audit({ model: "position", base: 0.3, feeds: 200, minSlots: 2, shuffle: true, seed }).exchangeability
        .verdict,
  );
  expect(Math.abs(verdicts.filter((verdict) => verdict !== "no-order-signal").length - 50)).toBeLessThan(21);
});

test("the smallest detectable severity is detected half the time", () => {
  const simulation = { model: "position", feeds: 1500, dispersion: 0 };
  const severity = audit({ ...simulation, severity: 0.1 }).exchangeability.detectableSeverity;
  const verdicts = Array.from(
    { length: 400 },
    (_, seed) => audit({ ...simulation, severity, seed }).exchangeability.verdict,
  );
  expect(Math.abs(verdicts.filter((verdict) => verdict === "ordered").length - 200)).toBeLessThan(35);
});

test("cascades reject downward, on clicks and on display", () => {
  fc.assert(
    fc.property(seed, between(0.6, 1), (seed, continuation) => {
      const { form, examination } = audit(
        { model: "cascade", base: 0.15, seed, continuation },
        { alpha: 1e-6 },
      );
      expect([form.verdict, examination.verdict]).toEqual(["cascade-or-budget", "cascade"]);
    }),
    { numRuns: 40 },
  );
});

test("a budget mimics a cascade on clicks and not on display", () => {
  fc.assert(
    fc.property(seed, (seed) => {
      const { form, examination } = audit({ model: "budget", budget: 1, seed }, { alpha: 1e-6 });
      expect([form.verdict, examination.verdict]).toEqual(["cascade-or-budget", "position-compatible"]);
    }),
    { numRuns: 40 },
  );
});

test("filtering on clicks manufactures a rejection, and is refused", () => {
  fc.assert(
    fc.property(seed, fc.constantFrom(1, 2), (seed, minClicks) => {
      const simulation = { model: "position", base: 0.2, seed, minClicks };
      expect(audit(simulation).form.reason).toBe("filtered-on-clicks");
      expect(audit(simulation, { force: true }).form).toMatchObject({
        verdict: "cascade-or-budget",
        forced: true,
      });
    }),
    { numRuns: 30 },
  );
});

test("readers of unequal appetite reject upward", () => {
  expect(audit({ model: "position", base: 0.2, appetite: 0.8 }).form.verdict).toBe("readers-differ");
});

test("a log cut at scroll depth is tested for form once it is declared", () => {
  const simulation = { model: "position", scrolled: true, base: 0.2 };
  expect(audit(simulation, { alpha: 1e-6 }).form.reason).toBe("order-not-established");
  expect(audit(simulation, { alpha: 1e-6, length: "scrolled" }).form.verdict).toBe("position-compatible");
});
