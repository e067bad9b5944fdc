import type { Assumption, AuditResult, CurvePoint, LogReport, Severity } from "@feedaudit/audit";
import { answerPart, type Document, type Part } from "../document";
import { estimated, type Highlight, highlight, percent, those } from "../format";
import { logDocument } from "../log-document";
import { isDisplayRefuted } from "./curves";
import { describeChecks } from "./describe-checks";
import { describeExposure } from "./describe-exposure";
import { flawFindings, supportsAttention } from "./describe-flaws";
import { describeForm } from "./describe-form";
import { describeReaders } from "./describe-readers";
import { describeReadings } from "./describe-readings";

/** The checks in plain sentences, then the severity or the reason there is none. */
export function describeAudit(report: LogReport<AuditResult>): Document {
  return logDocument("Position bias audit", report, describeOne);
}

const REFUSALS: Partial<Record<string, string>> = {
  "order-not-established": "The recorded order cannot be trusted to measure position bias.",
  "no-rank-variation": "No item changes rank, so position cannot be told from appeal.",
  "filtered-on-clicks": "This log was filtered on clicks, which distorts position bias.",
  "cascade-or-budget": "Readers click less once they have found something, and clicks alone cannot say why.",
  "length-ambiguous": "Position bias depends on what ended each feed, which this log does not say.",
  crawlers: "Crawlers' feeds distort these counts, and cannot be taken out of them.",
  "rank-confounded": "The ranker knows more than this log does, so position cannot be told from appeal.",
  "trusting-readers": "Readers click top results on trust, and this log cannot say how often.",
  "swaps-not-random": "The swaps were not random, so they are no experiment.",
  "too-little-data": "This log holds too little to measure position bias.",
};

/** What the user gave and the log refuted belongs in the finding, not only among the assumptions. */
const CONTRADICTIONS = ["randomised-refuted", "display-refuted", "log-ols-uncorrected"];

function describeOne(result: AuditResult): Part {
  const { severity, exposure } = result;
  const answers = [severity, exposure].flatMap((answer) => (answer.status === "ok" ? [answer] : []));
  const assumptions = collectAssumptions(result);
  const curves = describeExposure(result);
  const readings = describeReadings(result);
  const part = answerPart({
    forced: answers.some((answer) => answer.forced),
    headline: headline(result),
    finding: [
      fromClicks(result),
      flawFindings(result),
      fromDisplay(result),
      assumptions.filter(({ code }) => CONTRADICTIONS.includes(code)).map(({ message }) => message),
      exposure.status === "refused" &&
        severity.status === "ok" &&
        `There is no exposure curve. ${exposure.message}`,
      result.readers?.status === "ok" &&
        "A model of these readers fits the log, so it can still judge items and value other rankings.",
    ],
    highlights: highlights(result),
    sections: [
      describeChecks(result),
      describeReaders(result),
      exposure.status === "ok" ? [curves, readings] : [readings, curves],
      describeForm(result),
    ],
    assumptions,
  });
  return answers.length > 0 ? part : { ...part, standing: "refusal" };
}

const share = (value: number): string => percent(value, value < 0.1 ? 1 : 0);

/** The curve at its second rank and at about its tenth. */
function landmarks({ exposure }: AuditResult): CurvePoint[] {
  if (exposure.status === "refused") return [];
  const [, second, ...lower] = (
    isDisplayRefuted(exposure) ? (exposure.forClicks ?? exposure) : exposure
  ).curve.slice(0, 10);
  return [second, lower.at(-1)].filter((point) => point !== undefined);
}

const MEASURES = { attention: "Attention", screen: "On screen", clicks: "An item's clicks" };

/** What the curve can be said to measure. */
function measured(result: AuditResult): keyof typeof MEASURES {
  const { exposure } = result;
  if (exposure.status === "ok" && exposure.source === "displayed" && !isDisplayRefuted(exposure))
    return "screen";
  return supportsAttention(result) ? "attention" : "clicks";
}

function highlights(result: AuditResult): Highlight[] {
  const { severity, examination } = result;
  const shown = examination?.severity?.status === "ok" ? examination.severity : undefined;
  return those([
    shown && highlight("Severity, from display", shown),
    severity.status === "ok" && highlight(shown ? "Severity, from clicks" : "Severity", severity),
    landmarks(result).map(({ rank, exposure: estimate, interval }) =>
      highlight(`${MEASURES[measured(result)]} at rank ${rank}`, { estimate, interval }, share),
    ),
  ]).slice(0, 3);
}

function headline(result: AuditResult): string {
  const { severity, exposure } = result;
  const [second, deep] = landmarks(result);
  if (exposure.status === "refused" || second === undefined) {
    if (severity.status === "ok") return "This log gives a severity, but no exposure by rank.";
    return REFUSALS[severity.reason] ?? "This log cannot measure position bias.";
  }
  if (exposure.source === "power-law" && severity.status === "ok" && spansZero(severity))
    return "This log cannot tell its position bias from none at all.";
  const [top, most] = [exposure.curve[0].rank, share(second.exposure)];
  const andDeep = (write: (rank: number, value: string) => string): string =>
    deep ? `, and ${write(deep.rank, share(deep.exposure))}.` : ".";
  switch (measured(result)) {
    case "attention":
      return `Rank ${second.rank} gets about ${most} of the attention of rank ${top}${andDeep((rank, value) => `rank ${rank} gets ${value}`)}`;
    case "screen":
      return `Rank ${second.rank} reaches the screen about ${most} as often as rank ${top}${andDeep((rank, value) => `rank ${rank} ${value} as often`)}`;
    case "clicks":
      return `At rank ${second.rank} an item gets about ${most} of its clicks at rank ${top}${andDeep((rank, value) => `at rank ${rank} it gets ${value}`)}`;
  }
}

function spansZero({ interval }: Severity): boolean {
  return interval.low <= 0 && interval.high >= 0;
}

function fromClicks({ severity }: AuditResult): string {
  if (severity.status === "refused")
    return `Clicks give no severity (${severity.reason}). ${severity.message}`;
  const none = spansZero(severity) ? "0, which this log cannot rule out, is none" : "0 is none";
  return `Position bias has a severity of ${estimated(severity)}, where ${none} and 1 halves exposure at rank 2.`;
}

function fromDisplay({ examination }: AuditResult): string | false {
  const severity = examination?.severity;
  if (severity?.status !== "ok") return false;
  return `The display column gives ${severity.forced ? "a forced" : "a"} severity of ${estimated(severity)}.`;
}

function collectAssumptions({ severity, exposure, readings, readers }: AuditResult): Assumption[] {
  const answers = [severity, exposure, readers];
  const all = answers.flatMap((answer) => (answer?.status === "ok" ? answer.assumptions : []));
  // Each length reading states its own premise in its label, so only what they share is listed.
  if (readers?.status !== "ok" && readings && "budget" in readings && readings.cascade.status === "ok")
    all.push(...readings.cascade.assumptions);
  if (readings && "served" in readings) {
    const alsoScrolled = new Set(readings.scrolled.severity.assumptions.map(({ code }) => code));
    all.push(...readings.served.severity.assumptions.filter(({ code }) => alsoScrolled.has(code)));
  }
  return [...new Map(all.map((assumption) => [assumption.code, assumption])).values()];
}
