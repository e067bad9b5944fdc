import fc from "fast-check";
import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { renderText } from "../src";
import { detail, facts, paragraph, summary, table, turned } from "../src/document";
import { count, fixed, printable, ratio, shortened, signed, significant } from "../src/format";
import { certifiedGap } from "../src/rank/describe-rank";
import { documentOf } from "./results";

test("lays out facts, checks and tables, with wide characters in line", () => {
  const checks = [
    { name: "Order", outcome: "passed", text: "Fine." },
    { name: "Variation", outcome: "untested", text: "No ids." },
  ];
  const document = documentOf(
    facts(["File", "one two three four five six seven"], false),
    { kind: "checks", checks },
    summary(
      table(
        ["Topic", "Feeds"],
        [
          ["体育", "7"],
          ["news", "1,200"],
        ],
      ),
    ),
    detail(paragraph("Only on the page.")),
  );
  expect(renderText({ document, width: 30 })).toBe(`Evidence
  File  one two three four
        five six seven
  Order      passed    Fine.
  Variation  untested  No ids.
  Topic  Feeds
  体育       7
  news   1,200

Finding
  Headline.
  Finding.
`);
});

test("wraps to the width and loses no word", () => {
  const words = fc.array(fc.stringMatching(/^[a-z体]{1,9}$/), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(words, fc.integer({ min: 30, max: 120 }), (words, width) => {
      const text = renderText({ document: documentOf(paragraph(words.join(" "))), width });
      expect(Math.max(...text.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
      expect(text.replace(/\s+/g, " ")).toContain(words.join(" "));
    }),
  );
});

test.each([
  [count(1234567), "1,234,567"],
  [fixed(-0.001), "0.00"],
  [signed(0.04), "0.0"],
  [signed(3.14), "+3.1"],
  [significant(123456), "123,456"],
  [ratio(0.00008123), "0.000081"],
  [ratio(1.184), "1.18"],
  [ratio(0), "0"],
  [ratio(Infinity), "infinity"],
  [certifiedGap(0.0000001), "0.001%"],
  [shortened("logs-2027-part-1.csv", 11), "logs-…1.csv"],
])("writes %s", (written, expected) => expect(written).toBe(expected));

test("shortened text fits, and is untouched if it already did", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "grapheme", maxLength: 40 }),
      fc.integer({ min: 1, max: 40 }),
      (text, width) => {
        expect(stringWidth(shortened(text, width))).toBeLessThanOrEqual(width);
        if (stringWidth(printable(text)) <= width) expect(shortened(text, width)).toBe(printable(text));
      },
    ),
  );
});

test("a turned table keeps each figure with its row and column, and marks the missing", () => {
  expect(
    turned(
      table(
        ["", "Mean", "Under"],
        [
          ["A", "1", "2"],
          ["B", "3"],
        ],
      ),
    ),
  ).toEqual(
    table(
      ["", "A", "B"],
      [
        ["Mean", "1", "3"],
        ["Under", "2", "-"],
      ],
    ),
  );
});
