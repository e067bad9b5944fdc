import fc from "fast-check";
import { expect, test } from "vitest";
import { printable, renderFigures, renderHtml, renderText } from "../src";
import { facts, paragraph, table } from "../src/document";
import { figureOf } from "./results";

const PIECES = [
  ..."<>&\"'`\\\n\r\t\0\u009b\u202e\u2066\u2028\uffff",
  "\ud800",
  "\u001b[2J",
  "<script>alert(1)</script>",
  '" onload="alert(1)',
  "</title></style></svg>",
  "<!--",
  "]]>",
  "&lt;",
  "$&",
  "$`",
  ' d="1.23456"',
  "datum.x",
  "../",
  "体育",
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 6 })
  .map((pieces) => `a${pieces.join("")}z`);

/** The same text in every place that a document has for one. */
function everywhere(text, withFigure) {
  const chart = { kind: "dots", x: { title: "x" }, series: [text], rows: [{ label: text, values: [1] }] };
  const blocks = [
    paragraph(text),
    facts([text, text]),
    table([text, text], [[text, text]]),
    { kind: "checks", checks: [{ name: text, outcome: "passed", text }] },
    { kind: "folds", folds: [{ name: text, summary: text, blocks: [paragraph(text)] }] },
    ...(withFigure ? [{ ...figureOf(chart), title: text, caption: text }] : []),
  ];
  const part = {
    standing: "answer",
    headline: text,
    finding: text,
    highlights: [{ label: text, value: text, note: text }],
    sections: [{ heading: text, blocks }],
    assumptions: [{ code: "code", message: text }],
  };
  return {
    title: text,
    subject: text,
    input: [{ heading: text, blocks: [paragraph(text)] }],
    parts: [part],
  };
}

const UNPRINTABLE = /[^\P{Cc}\n]|[\p{Bidi_Control}\p{Cs}\u2028\u2029\ufffe\uffff]/u;

/** Tags and attribute names, without text or values. */
const skeleton = (source) => source.match(/<[^>]*>/g).map((tag) => tag.replace(/="[^"]*"/g, ""));
const unescaped = (source) => source.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

test("text cannot drive a terminal or add a line", () => {
  const render = (text) => renderText({ document: everywhere(text), width: 10_000 });
  const lines = render("plain").split("\n").length;
  fc.assert(
    fc.property(hostile, (text) => {
      expect(render(text)).not.toMatch(UNPRINTABLE);
      expect(render(text).split("\n")).toHaveLength(lines);
    }),
  );
});

test("text adds no tag or attribute to a page, and reads back as itself", async () => {
  const render = (text) =>
    renderHtml({
      document: everywhere(text),
      provenance: {
        command: text.replaceAll("-", ""),
        files: [{ path: text, bytes: 1, sha256: text }],
        versions: { [text]: text },
      },
    });
  const plain = skeleton(await render("plain"));
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const page = await render(text);
      expect(skeleton(page)).toEqual(plain);
      expect(page).not.toMatch(UNPRINTABLE);
      expect(unescaped(page.match(/<h1>([^<]*)/)[1])).toBe(printable(text));
    }),
  );
});

test("text adds no tag or attribute to a figure, and never reaches its file name", async () => {
  const [plain] = await renderFigures({ document: everywhere("plain", true) });
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const [{ fileName, svg }] = await renderFigures({ document: everywhere(text, true) });
      expect(fileName).toBe("figure.svg");
      expect(skeleton(svg)).toEqual(skeleton(plain.svg));
      expect(svg).not.toMatch(UNPRINTABLE);
      expect(svg).not.toMatch(/&(?!(amp|lt|gt|quot|#\d+|#x\w+);)/);
      expect(unescaped(svg.match(/<desc>([^<]*)/)[1])).toBe(printable(text));
    }),
    { numRuns: 40, examples: [[`a${PIECES.join("")}z`], ['a d="1.23456"']] },
  );
});
