import type { Examination, Form, Refusal } from "@feedaudit/logs";
import { facts, type Section } from "../document";
import { counted, estimated, fixed, zTest } from "../format";
import type { AuditResult } from "./audit-result";

const DEPENDENCE: Record<"clicks" | "display", Partial<Record<(Form | Examination)["verdict"], string>>> = {
  clicks: {
    "position-compatible": "No sign that a click changes what happens below it",
    "cascade-or-budget": "Clicks are rarer below a click: readers stop looking, or stop clicking",
    "readers-differ": "Clicks are more common below a click: some readers are keener than others",
  },
  display: {
    "position-compatible": "Rows below a click are shown as often as others, so readers keep looking",
    cascade: "Rows below a click are shown less often: some readers stop after a click",
    "readers-differ": "Rows below a click are shown more often: keen readers both click and scroll",
  },
};

const NOT_TESTED: Partial<Record<string, string>> = {
  "no-feed-id": "Not tested, for lack of a feed id.",
  "order-not-established": "Not tested, since the order is not established.",
  "filtered-on-clicks": "Not tested, since the log was filtered on clicks.",
};

export function describeChecks(result: AuditResult): Section {
  const { log, form, examination } = result;
  const feeds = log.feeds === undefined ? "" : `${counted(log.feeds, "feed")}, `;
  return {
    heading: `Checks on ${feeds}${counted(log.items, "item")} and ${counted(log.clicks, "click")}`,
    blocks: [
      facts(
        ["Order", describeOrder(result)],
        ["Variation", describeVariation(result)],
        ["Form", describeDependence(form, "clicks")],
        examination && ["Display", describeDependence(examination, "display")],
      ),
    ],
  };
}

function describeOrder({ exchangeability }: AuditResult): string {
  if (exchangeability.status === "refused") return `Not tested. ${exchangeability.message}`;
  const figure = zTest(exchangeability);
  switch (exchangeability.verdict) {
    case "ordered":
      return `Clicks lean to the top, so the recorded order means something (${figure}).`;
    case "reversed":
      return `Clicks lean to the bottom: ranks are upside down, or feeds end at a click (${figure}).`;
    case "no-order-signal":
      return (
        `Clicks fall evenly over the ranks (${figure}). ` +
        `A severity well above ${exchangeability.detectableSeverity.toPrecision(2)} would have shown.`
      );
  }
}

function describeVariation({ identifiability: { itemsWithVariation, meanRankSpread } }: AuditResult): string {
  if (itemsWithVariation === 0) return "No clicked item was served at more than one rank.";
  return `${counted(itemsWithVariation, "clicked item")} changed rank, over ${fixed(meanRankSpread, 1)} places on average.`;
}

function describeDependence(test: Form | Examination | Refusal, outcome: "clicks" | "display"): string {
  if (test.status === "refused") return NOT_TESTED[test.reason] ?? `Not tested. ${test.message}`;
  const sentence = `${DEPENDENCE[outcome][test.verdict]} (${zTest(test)}). Odds ratio ${estimated(test.oddsRatio)}.`;
  return test.forced ? `Forced, so not to be trusted. ${sentence}` : sentence;
}
