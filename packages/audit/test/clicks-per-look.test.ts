import { surveyLog } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { clicksPerLook } from "../src";

/** 100 feeds of two rows. The first 60 have a click on top. */
function surveyOf(readerOf) {
  const column = (Type, valueAt) => Type.from({ length: 200 }, (_, row) => valueAt(row));
  return surveyLog({
    feedOffsets: Uint32Array.from({ length: 101 }, (_, feed) => 2 * feed),
    items: column(Uint32Array, (row) => row % 3),
    ranks: column(Uint16Array, (row) => 1 + (row % 2)),
    clicks: column(Uint8Array, (row) => row < 120 && row % 2 === 0),
    ...(readerOf && { readers: column(Uint32Array, (row) => readerOf(row >> 1)) }),
  });
}

const marginOf = ({ estimate, interval }) => estimate * Math.log(interval.high / estimate);

test("clicks are divided by looks, with an error by feed or by reader", () => {
  const byFeed = clicksPerLook({ survey: surveyOf(), looks: { severity: 1 } });
  expect(byFeed.estimate).toBeCloseTo(60 / 150);
  // Residuals are 0.4 in 60 feeds and −0.6 in 40, whose squares sum to 24. Student's value is 1.984.
  expect(marginOf(byFeed)).toBeCloseTo((1.984 * Math.sqrt(2400 / 99)) / 150, 4);
  const byReader = clicksPerLook({ survey: surveyOf((feed) => 1 + (feed >> 2)), looks: { severity: 1 } });
  expect(marginOf(byReader)).toBeCloseTo((2.06 * Math.sqrt((4 * 24 * 25) / 24)) / 150, 3);
  expect(
    clicksPerLook({ survey: surveyOf((feed) => 1 + (feed % 5)), looks: { severity: 1 } }),
  ).toBeUndefined();
});

test("the curve's error is added, and kept apart where the curve is shared", () => {
  const curve = [1, 2].map((rank) => ({ rank, exposure: 1 / rank }));
  const exposure = { curve, uncertainty: { severityError: 0.3 } };
  const { interval, onCurve } = clicksPerLook({ survey: surveyOf(), looks: { exposure }, isShared: true });
  // A third of the looks are at rank 2.
  expect(Math.abs(onCurve.shifts[0])).toBeCloseTo((0.4 / 3) * 0.3 * Math.LN2, 6);
  expect(interval.high).toBeGreaterThan(onCurve.interval.high);
});
