import type { PlanReport, PlanResult } from "@feedaudit/audit";
import {
  type Document,
  facts,
  figure,
  type Part,
  refusalPart,
  type Section,
  section,
  table,
} from "../document";
import { count, counted, fixed, intervalName, ratio } from "../format";
import { logDocument } from "../log-document";

const TITLE = "Swap experiment";

const NEXT: Section = section(
  "Then",
  facts(
    [
      "Serve",
      "Swap one random pair of neighbours in that share of feeds, as swapNeighbours in @feedaudit/offpolicy does.",
    ],
    ["Log", "Each row's rank before the swap, as its planned rank."],
    [
      "Audit",
      "Name that column as the planned rank, and save the audit's JSON. Every other job takes it as its exposure.",
    ],
  ),
);

/** How much traffic a swap experiment needs, and what it costs. */
export function describePlan(report: PlanReport): Document {
  if ("source" in report) return logDocument(TITLE, report, describeResult);
  return { title: TITLE, input: [], parts: [describeResult(report)] };
}

/** More digits would claim more than a plan knows. */
function roughly(value: number): number {
  return Number(value.toPrecision(2));
}

function duration(days: number): string {
  if (days >= 2) return `${count(roughly(Math.ceil(days)))} days`;
  return counted(Math.ceil(24 * days), "hour");
}

function shareOfFeeds(share: number): string {
  return `${Number((100 * share).toPrecision(6))}%`;
}

/** A gain is shown as no loss: it needs a ranker that puts worse items first, and more often means that severity is too high. */
function shareOfClicks(cost: number): string {
  return cost < 1e-7 ? "0%" : `${roughly(100 * cost)}%`;
}

function describeResult({ plan, severityFrom }: PlanResult): Part {
  if (plan.status === "refused") return refusalPart("No experiment can be planned from this.", plan);
  const { share, feeds, days, cost, worstCost, precision, level, severity, feedsPerDay, alternatives } = plan;
  const feedsNeeded = count(roughly(feeds));
  const worst = `at most ${shareOfClicks(worstCost)}`;
  const price =
    severity === undefined
      ? `${worst} of clicks while it runs`
      : `${shareOfClicks(cost)} of clicks while it runs, and ${worst} at any other severity`;
  const basis = {
    given: `${fixed(severity ?? 0)}, as given.`,
    saved: `${fixed(severity ?? 0)}, from the saved audit.`,
    audit: `${fixed(severity ?? 0)}, from an audit of this log.`,
    unknown: "No single one is established, so the cost is at its worst.",
  };
  const designs = alternatives.map((design) => [
    shareOfFeeds(design.share),
    count(roughly(design.feeds)),
    ...(design.days === undefined ? [] : [duration(design.days)]),
    shareOfClicks(design.cost),
  ]);
  return {
    standing: "answer",
    headline: `Serve about ${feedsNeeded} feeds, with a swap in ${shareOfFeeds(share)} of them.`,
    finding:
      `That gives an even chance that the ${intervalName({ level })} on severity is within ±${precision}` +
      `${days === undefined ? "" : `, and takes about ${duration(days)}`}. It costs ${price}.`,
    highlights: [
      {
        label: "Feeds",
        value: feedsNeeded,
        note: days === undefined ? undefined : `about ${duration(days)}`,
      },
      { label: "Clicks lost", value: shareOfClicks(cost), note: severity === undefined ? "at most" : worst },
    ],
    sections: [
      section(
        "Planned for",
        facts(
          [
            "Traffic",
            `${ratio(plan.clicksPerFeed)} clicks a feed${feedsPerDay ? `, ${counted(Math.ceil(feedsPerDay), "feed")} a day` : ""}.`,
          ],
          ["Severity", basis[severityFrom]],
        ),
      ),
      section(
        "The same precision at other shares",
        figure({
          name: "shares",
          title: "Feeds needed, by the share swapped",
          caption:
            "A larger share ends the experiment sooner. It loses more clicks each day, but about as many in all.",
          chart: {
            kind: "dots",
            x: { title: "Feeds to serve, log scale", scale: "log" },
            rows: alternatives.map((design) => ({
              label: `${shareOfFeeds(design.share)} swapped`,
              values: [design.feeds],
            })),
          },
        }),
        table(["Swapped", "Feeds", ...(days === undefined ? [] : ["Time"]), "Clicks lost"], designs),
      ),
      NEXT,
    ],
    assumptions: plan.assumptions,
  };
}
