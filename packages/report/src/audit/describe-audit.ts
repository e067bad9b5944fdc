import type { Assumption } from "@feedaudit/logs";
import type { Severity } from "@feedaudit/offpolicy";
import type { Document, Part } from "../document";
import { estimated, percent } from "../format";
import { type LogReport, logDocument } from "../log-document";
import type { AuditResult } from "./audit-result";
import { describeChecks } from "./describe-checks";
import { describeExposure, describeReadings } from "./describe-curves";

/** The checks in plain sentences, then the severity or the reason there is none. */
export function describeAudit(report: LogReport<AuditResult>): Document {
  return logDocument("Position bias audit", report, describeOne);
}

function describeOne(result: AuditResult): Part {
  const { severity, exposure } = result;
  return {
    finding: [fromClicks(result), fromDisplay(result), meaning(result)].filter(Boolean).join(" "),
    refused: severity.status === "refused" && exposure.status === "refused",
    sections: [describeChecks(result), ...describeExposure(result), ...describeReadings(result)],
    assumptions: collectAssumptions(result),
  };
}

function fromClicks({ severity }: AuditResult): string {
  if (severity.status === "refused")
    return `Clicks give no severity (${severity.reason}). ${severity.message}`;
  const sentence = `Position bias has a severity of ${estimated(severity)}, where ${scale(severity)}.`;
  return severity.forced ? `Forced past a failed check, so not to be trusted. ${sentence}` : sentence;
}

function scale({ interval }: Severity): string {
  return interval.low <= 0 && interval.high >= 0 ? "0, which this log cannot rule out, is none" : "0 is none";
}

function fromDisplay({ examination }: AuditResult): string | false {
  const severity = examination?.severity;
  if (severity?.status !== "ok") return false;
  return `The display column gives ${severity.forced ? "a forced" : "a"} severity of ${estimated(severity)}.`;
}

/** The curve in everyday terms, at the second rank and at about the tenth. */
function meaning({ exposure, severity }: AuditResult): string | false {
  if (exposure.status === "refused")
    return severity.status === "ok" && `There is no exposure curve. ${exposure.message}`;
  const [top, second, ...lower] = exposure.curve.slice(0, 10);
  if (second === undefined) return false;
  const share = (value: number): string => percent(value / top.exposure, value < 0.1 * top.exposure ? 1 : 0);
  const deep = lower.at(-1);
  const andDeep = deep ? `, and rank ${deep.rank} gets ${share(deep.exposure)}` : "";
  return `Rank ${second.rank} gets about ${share(second.exposure)} of the attention of rank ${top.rank}${andDeep}.`;
}

function collectAssumptions({ severity, exposure, readings }: AuditResult): Assumption[] {
  const answers = [severity, exposure];
  const all = answers.flatMap((answer) => (answer.status === "ok" ? answer.assumptions : []));
  // Each length reading states its own premise in its label, so only what they share is listed.
  if (readings && "budget" in readings && readings.cascade.status === "ok")
    all.push(...readings.cascade.assumptions);
  if (readings && "served" in readings) {
    const alsoScrolled = new Set(readings.scrolled.severity.assumptions.map(({ code }) => code));
    all.push(...readings.served.severity.assumptions.filter(({ code }) => alsoScrolled.has(code)));
  }
  return [...new Map(all.map((assumption) => [assumption.code, assumption])).values()];
}
