import type { AuditResult, Correction, FlawCheck, Refusal } from "@feedaudit/audit";
import type { Check } from "../document";
import { counted, estimated, fixed, listed, percent, type Some, signed, those } from "../format";

type Flaws = AuditResult["flaws"];

/** A check in words, and the corrections that answer it. */
interface Wording {
  name: string;
  passed: string;
  found: (z: number) => string;
  answeredBy: Correction[];
}

const WORDINGS = {
  score: {
    name: "Score",
    passed: "No sign that the score adds to the item id",
    found: () => "At one rank, an item is clicked more when the ranker scored it higher",
    answeredBy: ["score", "rivals"],
  },
  time: {
    name: "Time",
    passed: "No sign that items age as they change rank",
    found: () => "Items change in appeal over time, and their rank follows",
    answeredBy: ["time", "rivals"],
  },
  context: {
    name: "Context",
    passed: "No sign of a query or segment that was not logged",
    found: () => "An item's clicks depend on its set of results, as under an unlogged query",
    answeredBy: ["context"],
  },
  company: {
    name: "Ranker",
    passed: "No sign that it knows more than the item id",
    found: () => "An item's company predicts its clicks: the ranker knows more than the item id",
    answeredBy: ["rivals"],
  },
  appealAbove: {
    name: "Budget",
    passed: "No sign that appealing rows use up readers' clicks",
    found: () => "Clicks are rarer below appealing rows: readers stop, or ration their clicks",
    answeredBy: [],
  },
  slopeByAppeal: {
    name: "Trust",
    passed: "No sign that poor items gain more from the top",
    found: (z) =>
      z > 0
        ? "Poor items lose more with rank than good ones: readers click top results on trust"
        : "Good items lose more with rank than poor ones, as when the ranker knows more",
    answeredBy: ["trust", "rivals"],
  },
} satisfies Partial<Record<keyof Flaws, Wording>>;

type Name = keyof typeof WORDINGS;

/** A random order, or a random swap, makes what the ranker knows harmless. */
const OF_THE_RANKER: Name[] = ["score", "time", "context", "company"];
/** These run on every log of feeds, so it is worth saying when they could not. */
const ALWAYS_TRIED: Name[] = ["company", "appealAbove", "slopeByAppeal"];

function assumes({ severity }: AuditResult, assumed: string): boolean {
  return severity.status === "ok" && severity.assumptions.some(({ code }) => code === assumed);
}

function isExperiment(result: AuditResult): boolean {
  return result.corrections.includes("swaps") || assumes(result, "randomised");
}

function relevantChecks(result: AuditResult): [Name, FlawCheck | Refusal][] {
  const names = (Object.keys(WORDINGS) as Name[]).filter(
    (name) => !(isExperiment(result) && OF_THE_RANKER.includes(name)),
  );
  return names.flatMap((name) => (result.flaws[name] ? [[name, result.flaws[name]]] : []));
}

function describeOne(
  name: Name,
  check: FlawCheck & { typicalityZ?: number | null },
  result: AuditResult,
): Check {
  const wording: Wording = WORDINGS[name];
  const { z, couldMiss, typicalityZ } = check;
  if (name === "company" && assumes(result, "ranker-suspected")) {
    const text = `Only a hint that it knows more than the item id (z = ${signed(z)}). The interval allows for it.`;
    return { name: wording.name, outcome: "passed", text };
  }
  if (check.verdict === "passed") {
    const size = typeof couldMiss === "number" ? `up to ${fixed(Math.max(0.01, couldMiss))}` : "any size";
    // Only a negative z speaks for a budget, so a large positive one would puzzle beside a pass.
    const direction = name === "appealAbove" && z > 2 ? ", where a budget would make it negative" : "";
    return {
      name: wording.name,
      outcome: "passed",
      text: `${wording.passed} (z = ${signed(z)}${direction}). It could miss an error of ${size} in severity.`,
    };
  }
  const strongest = Math.abs(typicalityZ ?? 0) > Math.abs(z) ? (typicalityZ ?? z) : z;
  const isAnswered =
    (result.readers ?? result.severity).status === "ok" &&
    wording.answeredBy.some((each) => result.corrections.includes(each));
  return {
    name: wording.name,
    outcome: isAnswered ? "corrected" : "failed",
    text: `${wording.found(z)} (z = ${signed(strongest)}).`,
  };
}

function describeCrawlers({ flaws: { crawlers }, corrections }: AuditResult): Check[] {
  if (crawlers.status === "refused" || crawlers.verdict === "passed") return [];
  const text = `Too long, or too often clicked, for a reader: ${counted(crawlers.feeds, "feed")} with ${counted(crawlers.clicks, "click")}.`;
  return [{ name: "Crawlers", outcome: corrections.includes("crawlers") ? "corrected" : "failed", text }];
}

function describeSwaps({ swaps }: Flaws): Check[] {
  if (!swaps) return [];
  if (swaps.status === "refused") return [{ name: "Swaps", outcome: "untested", text: swaps.message }];
  const isRandom = swaps.verdict === "passed";
  const text = `Rows were swapped in ${percent(swaps.swappedShare)} of feeds, ${isRandom ? "seemingly" : "but not"} at random (z = ${signed(swaps.z)}).`;
  return [{ name: "Swaps", outcome: isRandom ? "passed" : "failed", text }];
}

/** The checks that could not run, by name, with the reason for the first. */
function untested(result: AuditResult): { names: string[]; reason: string } | undefined {
  const refused = relevantChecks(result).flatMap(([name, check]) =>
    check.status === "refused" && ALWAYS_TRIED.includes(name)
      ? [{ name: WORDINGS[name].name, reason: check.message }]
      : [],
  );
  return refused.length === 0
    ? undefined
    : { names: refused.map(({ name }) => name), reason: refused[0].reason };
}

/** A line for each check on the plain fit that ran, and one for all that could not. */
export function listFlaws(result: AuditResult): Check[] {
  const missing = result.severity.status === "ok" && untested(result);
  return those<Check>([
    describeCrawlers(result),
    describeSwaps(result.flaws),
    relevantChecks(result).map(([name, check]) => check.status === "ok" && describeOne(name, check, result)),
    missing &&
      (missing.names.length === 1
        ? { name: missing.names[0], outcome: "untested", text: missing.reason }
        : { name: "Others", outcome: "untested", text: `${listed(missing.names)}. ${missing.reason}` }),
  ]);
}

const ALLOWS_FOR: Record<Correction, string> = {
  crawlers: "leaves out crawlers",
  "clicked-feeds": "allows for a log that holds only clicked feeds",
  score: "compares items only at like scores",
  time: "compares items only within short periods",
  context: "compares items only within one set of results",
  swaps: "comes from the random swaps alone",
  rivals: "allows for what the ranker knew, by using only the moves that rivals forced",
  trust: "leaves out clicks made on trust",
};

/** What was corrected or could not be tested, and what a refusal still allows. All belong in the finding. */
export function flawFindings(result: AuditResult): Some<string> {
  const { severity, corrections, uncorrected, upperBound } = result;
  if (severity.status === "refused")
    return (
      upperBound !== undefined &&
      `The plain fit gives only an upper bound: severity is at most ${fixed(upperBound)}.`
    );
  const missing = untested(result);
  const isCorrected = corrections.length > 0 && severity.method !== "log-ols";
  return [
    isCorrected && `That ${corrections.map((each) => ALLOWS_FOR[each]).join(", and ")}.`,
    isCorrected && uncorrected && `Uncorrected, it would have been ${estimated(uncorrected)}.`,
    missing &&
      `The ${listed(missing.names)} ${missing.names.length === 1 ? "check is" : "checks are"} untested, so it could be wrong by far more than its interval.`,
  ];
}

/** A pass that could miss more than this is too weak for a fall in clicks to be called a fall in attention. */
const WEAK_PASS = 0.3;

/** Whether the checks rule out that the curve is mostly the ranker's doing, or trust. */
export function supportsAttention(result: AuditResult): boolean {
  if (result.severity.status === "refused" || result.severity.forced || !result.flaws.slopeByAppeal)
    return false;
  return relevantChecks(result).every(
    ([name, check]) =>
      !ALWAYS_TRIED.includes(name) ||
      (check.status === "ok" && (check.verdict === "found" || (check.couldMiss ?? Infinity) <= WEAK_PASS)),
  );
}
