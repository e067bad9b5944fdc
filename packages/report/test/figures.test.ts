import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { renderFigures, renderHtml } from "../src";
import { logTicks, symlogTicks, wholeTicks } from "../src/figures/ticks";
import { documentOf, figureOf } from "./results";

const draw = async (chart) => (await renderFigures({ document: documentOf(figureOf(chart)) }))[0].svg;
const slots = (...attentions) => ({
  kind: "slots",
  slots: attentions.map((attention, slot) => ({ label: String(slot), attention, shade: 0.5 })),
});

afterEach(() => vi.restoreAllMocks());

test("a slot is as wide as its attention", async () => {
  const svg = await draw(slots(6, 3, 1));
  const widths = [...svg.matchAll(/<path d="M[\d.]+,\d+h([\d.]+)v44/g)].map((match) => Number(match[1]));
  const shares = widths.map((width) => (width / (3 * widths[0])).toFixed(2));
  expect(shares).toEqual(["0.33", "0.33", "0.33", "0.60", "0.30", "0.10"]);
});

test("a dot sits where its value lies on the axis", async () => {
  const rows = [0, 0.25, 1].map((value) => ({ label: "row", values: [value] }));
  const svg = await draw({ kind: "dots", x: { title: "x" }, rows });
  const [start, quarter, end] = [...svg.matchAll(/<path transform="translate\(([\d.]+),/g)].map((match) =>
    Number(match[1]),
  );
  expect((quarter - start) / (end - start)).toBeCloseTo(0.25, 3);
});

test("any numbers, on any scale, draw without a warning or an undefined coordinate", async () => {
  const warnings = [vi.spyOn(console, "warn"), vi.spyOn(console, "error")];
  const number = fc.oneof(
    fc.constantFrom(0, 1, -1, 1e-200, 1e200, Infinity, -Infinity, Number.NaN),
    fc.integer({ min: -50, max: 50 }),
  );
  const interval = fc.option(fc.record({ low: number, high: number }), { nil: undefined });
  const axis = fc.record({ title: fc.constant("axis"), scale: fc.constantFrom(undefined, "log", "symlog") });
  const points = fc.array(fc.record({ x: number, y: number, interval }), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(axis, axis, points, async (x, y, points) => {
      const rows = [
        { label: "empty", values: [] },
        ...points.map(({ y, interval }) => ({ label: "row", values: [y], interval })),
      ];
      expect(await draw({ kind: "lines", x, y, series: [{ name: "series", points }] })).not.toMatch(
        /NaN|Infinity|undefined/,
      );
      expect(await draw({ kind: "dots", x, rows })).not.toMatch(/NaN|Infinity|undefined/);
    }),
    { numRuns: 40, endOnFailure: true },
  );
  expect(warnings.flatMap((warning) => warning.mock.calls)).toEqual([]);
});

test("ticks are round, and a rank axis starts at its first rank", () => {
  expect(wholeTicks([1, 4])).toEqual([1, 2, 3, 4]);
  expect(wholeTicks([1, 30])).toEqual([1, 5, 10, 15, 20, 25, 30]);
  expect(logTicks([0.03, 1])).toEqual([0.05, 0.1, 0.2, 0.5, 1]);
  expect(symlogTicks([-300, 15])).toEqual([-100, -10, 0, 10]);
});

test("a page holds each figure inline, named, and as a file to save", async () => {
  const document = documentOf(figureOf(slots(2, 1)));
  const [page, [{ svg }]] = [await renderHtml({ document }), await renderFigures({ document })];
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"[^>]* role="img"><title>Figure<\/title>/);
  expect(page).toContain(svg);
  expect(decodeURIComponent(page.match(/download="figure.svg" href="data:[^,]*,([^"]*)"/)[1])).toBe(svg);
  expect(page).not.toMatch(/<script|src=|url\(|href="(?!data:|#)/);
});
