import type { AuditResult, Examination, Form, LogChecks, Refusal } from "@feedaudit/audit";
import { type Check, type Section, section } from "../document";
import { counted, estimated, fixed, ratio, zTest } from "../format";
import { listFlaws } from "./describe-flaws";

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
  "no-feed-id": "It needs a feed id.",
  "order-not-established": "It needs an established order.",
  "filtered-on-clicks": "The log was filtered on clicks, which would fake a dependence.",
};

const OUTCOMES: Record<(Form | Examination)["verdict"], Check["outcome"]> = {
  "position-compatible": "passed",
  "readers-differ": "caution",
  "cascade-or-budget": "failed",
  cascade: "failed",
};

type FirstChecks = Omit<LogChecks, "flaws">;
type Verdict = Omit<Check, "name">;

export function describeChecks(result: AuditResult): Section {
  const { log, severity } = result;
  // A check can reject without closing its gate: the effect was slight, or the flags explained it.
  const gatesOpen = severity.status === "ok" && !severity.forced;
  const checks = [...listChecks(result), ...listFlaws(result)].map(
    (check): Check => (gatesOpen && check.outcome === "failed" ? { ...check, outcome: "caution" } : check),
  );
  const feeds = log.feeds === undefined ? "" : `${counted(log.feeds, "feed")}, `;
  return section(`Checks on ${feeds}${counted(log.items, "item")} and ${counted(log.clicks, "click")}`, {
    kind: "checks",
    checks,
  });
}

export function listChecks(result: FirstChecks): Check[] {
  const { form, examination } = result;
  return [
    { name: "Order", ...describeOrder(result) },
    { name: "Variation", ...describeVariation(result) },
    { name: "Form", ...describeDependence(form, "clicks") },
    ...(examination ? [{ name: "Display", ...describeDependence(examination, "display") }] : []),
  ];
}

function describeOrder({ exchangeability }: FirstChecks): Verdict {
  if (exchangeability.status === "refused") return { outcome: "untested", text: exchangeability.message };
  const test = zTest(exchangeability);
  switch (exchangeability.verdict) {
    case "ordered":
      return {
        outcome: "passed",
        text: `Clicks lean to the top, so the recorded order means something (${test}).`,
      };
    case "reversed":
      return {
        outcome: "failed",
        text: `Clicks lean to the bottom: ranks are upside down, or feeds end at a click (${test}).`,
      };
    case "sorted-by-click":
      return {
        outcome: "failed",
        text: "Clicked rows come first in every feed, so this is not the order that readers saw.",
      };
    case "no-order-signal": {
      const detectable = exchangeability.detectableSeverity.toPrecision(2);
      return {
        outcome: "failed",
        text: `Clicks fall evenly over the ranks (${test}). A severity well above ${detectable} would have shown.`,
      };
    }
  }
}

function describeVariation({
  identifiability: { itemsWithVariation, meanRankSpread },
}: FirstChecks): Verdict {
  if (itemsWithVariation === 0)
    return { outcome: "failed", text: "No clicked item was served at more than one rank." };
  const text = `${counted(itemsWithVariation, "clicked item")} changed rank, over ${fixed(meanRankSpread, 1)} places on average.`;
  return { outcome: "passed", text };
}

function describeDependence(test: Form | Examination | Refusal, of: "clicks" | "display"): Verdict {
  if (test.status === "refused")
    return { outcome: "untested", text: NOT_TESTED[test.reason] ?? test.message };
  const text = `${DEPENDENCE[of][test.verdict]} (${zTest(test)}). Odds ratio ${estimated(test.oddsRatio, ratio)}.`;
  if (test.forced) return { outcome: "caution", text: `Forced, so not to be trusted. ${text}` };
  return { outcome: OUTCOMES[test.verdict], text };
}
