import type { BestFeed, FeedIntervals, Frontier, SearchResult } from "@feedaudit/audit";
import {
  type Document,
  detail,
  facts,
  type Part,
  refusalPart,
  type Section,
  section,
  table,
} from "../document";
import {
  counted,
  fixed,
  intervalName,
  percent,
  range,
  significant,
  threeDigits,
  threePlaces,
} from "../format";
import { frontierFigures, sharesFigure, slotsFigure } from "./rank-figures";

/** The problem that `feedaudit rank` was given, its answer, and the frontier if one was asked for. */
export type RankReport = SearchResult & {
  problem: {
    relevance: number[];
    /** A name for each viewpoint. */
    viewpoints?: string[];
    slots: number;
    floor: number;
    measure: string;
    blind: boolean;
    severity?: number;
    /** Attention at each rank from the top, in place of `severity`. */
    exposure?: number[];
  };
  /** Where attention is that of a saved audit. */
  intervals?: FeedIntervals;
  frontier?: Frontier["points"];
};

/** The best feed, displayed against exposed diversity, and what the floor costs. */
export function describeRank(report: RankReport): Document {
  const { relevance, slots, floor, measure, blind, severity, exposure } = report.problem;
  const attention = exposure
    ? `attention from the top is ${exposure
        .slice(0, slots)
        .map((value) => Number(value.toPrecision(3)))
        .join(", ")}`
    : `attention falls as rank^-${severity}`;
  const problem = facts(
    ["Feed", `${counted(slots, "slot")} from ${counted(relevance.length, "viewpoint")}; ${attention}`],
    ["Floor", `${floor} on ${blind ? "displayed" : "exposed"} diversity, by the ${measure} measure`],
  );
  return {
    title: "The best feed under a diversity floor",
    subject: `${counted(slots, "slot")}, ${counted(relevance.length, "viewpoint")}, ${blind ? "displayed" : "exposed"} ${measure} of at least ${floor}`,
    input: [section("Problem", problem)],
    parts: [
      report.status === "ok"
        ? describeAnswer(report, [describeFeed(report, report.problem), ...describeFrontier(report)])
        : refusalPart(REFUSALS[report.reason], report, describeFrontier(report)),
    ],
  };
}

const REFUSALS = {
  "floor-unreachable": "No feed can meet this floor.",
  "search-stopped": "The search stopped before it found a feed that meets this floor.",
};

function describeAnswer(feed: BestFeed & Pick<RankReport, "intervals">, sections: Section[]): Part {
  const { cost, displayed, exposed, floor, blind, optimal, gap, intervals } = feed;
  const open = intervals
    ? ` The saved curve's error puts its exposed diversity at ${range(intervals.exposed, threePlaces)}, and its cost at ${range(intervals.cost, percent)} (${intervalName(intervals.cost)}s).`
    : "";
  const buried = blind && exposed < floor - 1e-9 ? ", which is under the floor: it complies by burying" : "";
  return {
    standing: "answer",
    headline: `Meeting the floor costs ${optimal ? "" : "at most "}${percent(cost)} of engagement.`,
    finding:
      `The feed displays a diversity of ${fixed(displayed, 3)} and exposes ${fixed(exposed, 3)}${buried}. ` +
      (optimal ? "It is proven to be the best." : `No feed can earn over ${certifiedGap(gap)} more.`) +
      open,
    highlights: [
      { label: "Cost", value: percent(cost), note: optimal ? "proven least" : `gap ${certifiedGap(gap)}` },
      { label: "Displayed diversity", value: fixed(displayed, 3), note: "slots count alike" },
      { label: "Exposed diversity", value: fixed(exposed, 3), note: "weighted by attention" },
    ],
    sections,
    assumptions: intervals?.assumptions ?? [],
  };
}

/** Rounded up, so that the printed claim still holds. */
export function certifiedGap(gap: number): string {
  return percent(Math.ceil(gap * 1e5) / 1e5, 3);
}

function describeFeed(feed: BestFeed, { relevance, viewpoints: names }: RankReport["problem"]): Section {
  const { ranking, engagement, unconstrainedEngagement, upperBound, stoppedBy, effectiveViewpoints, shares } =
    feed;
  const diversity = (kind: "displayed" | "exposed"): string =>
    `${fixed(feed[kind], 3)} (as many as ${fixed(effectiveViewpoints[kind], 1)} equal viewpoints)`;
  const shareRows = relevance
    .map((value, at) => [
      names?.[at] ?? String(at),
      threeDigits(value),
      percent(shares.displayed[at]),
      percent(shares.exposed[at]),
    ])
    .filter((_, at) => shares.displayed[at] > 0);
  return section(
    "Best feed",
    slotsFigure(feed, relevance, names),
    facts(
      [
        "Viewpoints",
        names
          ? `${ranking.map((viewpoint) => names[viewpoint]).join(", ")} (top first)`
          : `${ranking.join(" ")} (top first, numbered from 0)`,
      ],
      ["Displayed", diversity("displayed")],
      ["Exposed", diversity("exposed")],
      ["Burial", fixed(feed.burial, 3)],
      [
        "Engagement",
        `${significant(engagement, 5)}, against ${significant(unconstrainedEngagement, 5)} with no floor`,
      ],
      stoppedBy !== null && [
        "Upper bound",
        `${significant(upperBound, 6)}; the search stopped at its ${stoppedBy.replace("-", " ")}`,
      ],
    ),
    sharesFigure(feed, names),
    detail(table(["Viewpoint", "Relevance", "Share of slots", "Share of attention"], shareRows)),
  );
}

function describeFrontier({ frontier, problem }: RankReport): Section[] {
  if (frontier === undefined) return [];
  const rows = frontier.map((point) =>
    point.status === "ok"
      ? [
          fixed(point.floor, 3),
          percent(point.cost),
          fixed(point.displayed, 3),
          fixed(point.exposed, 3),
          point.optimal ? "proven" : certifiedGap(point.gap),
        ]
      : [fixed(point.floor, 3), "-", "-", "-", point.reason],
  );
  return [
    section(
      "Cost against floor",
      frontierFigures(frontier, problem.floor, problem.blind),
      table(["Floor", "Cost", "Displayed", "Exposed", "Gap"], rows),
    ),
  ];
}
