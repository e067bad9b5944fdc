import { evaluateReranking, PolicyEvaluator } from "@feedaudit/offpolicy";
import { bestFeed, costFrontier, ServedDiversity } from "@feedaudit/ranking";
import { expect, test } from "vitest";
import {
  describeAudit,
  describeDiversity,
  describeEvaluation,
  describeRank,
  renderHtml,
  renderText,
} from "../src";
import { audit, figureNames, source } from "./results";

const prose = (document) => renderText({ document }).replace(/\s+/g, " ");
const outcomes = ({ parts }) => parts[0].sections[0].blocks[0].checks.map(({ outcome }) => outcome).join(" ");
const FORM = ["after-click", "form-by-threshold"];

test.each([
  [
    { model: "position", base: 0.2 },
    "answer",
    "passed passed passed passed untested",
    ["exposure", "shape", ...FORM],
  ],
  [{ model: "cascade" }, "refusal", "passed passed failed", ["readings", "click-rate", ...FORM]],
  [{ model: "position", shuffle: true }, "refusal", "failed passed untested", ["click-rate"]],
  [{ model: "position", base: 0.2, minClicks: 1 }, "refusal", "passed passed untested", ["click-rate"]],
])("an audit of %o fits one screen, and its page agrees", async (settings, standing, checks, figures) => {
  const document = describeAudit(audit(settings));
  const [part] = document.parts;
  expect([part.standing, outcomes(document), figureNames(document)]).toEqual([standing, checks, figures]);
  expect(renderText({ document, width: 120 }).split("\n").length).toBeLessThanOrEqual(32);

  const page = (await renderHtml({ document })).replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  for (const sentence of [part.headline, part.finding, ...part.assumptions.map(({ message }) => message)]) {
    expect(prose(document)).toContain(sentence);
    expect(page).toContain(sentence);
  }
  const order = [part.headline, "Checks on", "Provenance"].map((text) => page.indexOf(text));
  expect(order).toEqual(order.toSorted((first, second) => first - second));
});

test("a refusal sets no number in large type, and a forced answer says that it was forced", () => {
  expect(describeAudit(audit({ model: "cascade" })).parts[0].highlights).toEqual([]);
  const [forced] = describeAudit(audit({ model: "cascade" }, { force: true })).parts;
  expect(forced.standing).toBe("forced");
  expect(forced.finding).toMatch(/^Forced past a failed check/);
});

test("beside a measured curve, the two readings are left to the page", async () => {
  const { exposure } = audit({ model: "position" });
  const document = describeAudit({
    ...audit({ model: "cascade" }),
    exposure: { ...exposure, source: "displayed" },
  });
  expect(prose(document)).not.toContain("Two readings");
  expect(await renderHtml({ document })).toContain("The display column measures exposure without either.");
});

test("a check that rejects without closing its gate is a caution", () => {
  const result = audit({ model: "position", base: 0.2, scrolled: true }, { length: "scrolled" });
  const reversed = { ...result, exchangeability: { ...result.exchangeability, verdict: "reversed" } };
  expect(outcomes(describeAudit(reversed))).toMatch(/^caution/);
});

test("groups are named by their column, and the mapping is stated", () => {
  const result = audit({ model: "position" });
  const groups = ["app", "web"].map((key) => ({ ...result, key }));
  const text = prose(
    describeAudit({ groups, source: { ...source, columns: { ...source.columns, by: ["surface"] } } }),
  );
  expect(text).toMatch(/feed = session, item = query \+ url, by = surface .* app At rank 2.* web At rank 2/);
});

test.each([
  [
    [1, 0],
    "fewer clicks than the served ranking. Clicks per feed would have gone from 1.00 to 0.500: a change of -50.0%",
  ],
  [
    [0, 1],
    "more clicks than the served ranking. Clicks per feed would have gone from 1.00 to 2.00: a change of +100.0%",
  ],
])("swapping two rows with rewards %o", (pair, sentence) => {
  const repeat = (values) => Array(200).fill(values).flat();
  const feeds = repeat([0, 0]).map((_, row) => row >> 1);
  const result = evaluateReranking({
    feeds,
    ranks: repeat([1, 2]),
    targetRanks: repeat([2, 1]),
    rewards: repeat(pair),
    severity: 1,
  });
  const document = describeEvaluation({ ...result, source });
  expect(prose(document)).toContain(sentence);
  expect(figureNames(document)).toEqual(["estimates", "cost-by-severity"]);
});

test.each([
  [0.9, "would have earned more"],
  [0.1, "would have earned less"],
  [0.5, "not clearly better or worse"],
])("a target that picks the rewarded action with chance %d", (chance, words) => {
  const rewards = Array.from({ length: 1000 }, (_, row) => row % 2);
  const result = new PolicyEvaluator()
    .add({
      rewards,
      loggingPropensities: rewards.map(() => 0.5),
      targetPropensities: rewards.map((reward) => (reward ? chance : 1 - chance)),
    })
    .finish();
  const document = describeEvaluation({ ...result, source });
  expect(document.parts[0].headline).toContain(words);
  expect(figureNames(document)).toEqual(["estimates", "weights"]);
});

test("a whole refusal gives its reason and its message", () => {
  const refusal = { status: "refused", reason: "no-overlap", message: "Never served.", source };
  for (const describe of [describeEvaluation, describeDiversity])
    expect(describe(refusal).parts).toMatchObject([
      { standing: "refusal", finding: "Never served. (no-overlap)" },
    ]);
});

test("diversity is told in effective viewpoints", () => {
  const served = new ServedDiversity({ severity: 2, detailed: true });
  served.add({
    feedOffsets: Uint32Array.of(0, 2, 4),
    ranks: Uint16Array.of(1, 2, 1, 2),
    viewpoints: Uint32Array.of(0, 1, 1, 0),
  });
  const basis = {
    viewpointLabels: ["left", "right"],
    attention: { source: "posited", severity: 2 },
    assumptions: [],
  };
  const result = served.finish();
  const byViewpoint = result.byViewpoint.map((share, at) => ({ ...share, label: basis.viewpointLabels[at] }));
  const document = describeDiversity({ ...result, ...basis, byViewpoint, source });
  // Shares of 0.8 and 0.2 have exp(entropy) = 1.649.
  expect(document.parts[0].headline).toBe(
    "At an assumed severity of 2: No viewpoint is clearly buried. A feed displays the equivalent of 2.0 viewpoints out of 2, and exposes 1.6.",
  );
  expect(figureNames(document)).toEqual(["viewpoints", "diversity", "slots"]);
});

test("a feed that complies by burying says so, and an unreachable floor keeps its frontier", async () => {
  const problem = { relevance: [0.9, 0.45, 0.25, 0.15], slots: 8, blind: true, severity: 1 };
  const describe = async (measure) =>
    describeRank({
      ...(await bestFeed({ ...problem, measure, floor: 0.7 })),
      problem: { ...problem, measure, floor: 0.7 },
      frontier: (await costFrontier({ ...problem, measure })).points,
    });
  expect(prose(await describe("rao"))).toContain(
    "exposes 0.355, which is under the floor: it complies by burying",
  );
  const refused = await describe("gaussian");
  expect([refused.parts[0].standing, figureNames(refused)]).toEqual(["refusal", ["frontier", "burial"]]);
});
