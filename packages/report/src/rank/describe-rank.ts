import type { BestFeed, Frontier, SearchResult } from "@feedaudit/ranking";
import { type Document, detail, facts, type Section, table } from "../document";
import { counted, fixed, percent, significant } from "../format";

/** The problem that `feedaudit rank` was given, its answer, and the frontier if one was asked for. */
export type RankReport = SearchResult & {
  problem: {
    relevance: number[];
    slots: number;
    floor: number;
    measure: string;
    blind: boolean;
    severity: number;
  };
  frontier?: Frontier["points"];
};

/** The best feed, displayed against exposed diversity, and what the floor costs. */
export function describeRank(report: RankReport): Document {
  const { relevance, slots, floor, measure, blind, severity } = report.problem;
  const problem = facts(
    [
      "Feed",
      `${counted(slots, "slot")} from ${counted(relevance.length, "viewpoint")}; attention falls as rank^-${severity}`,
    ],
    ["Floor", `${floor} on ${blind ? "displayed" : "exposed"} diversity, by the ${measure} measure`],
  );
  const sections = [
    ...(report.status === "ok" ? [describeFeed(report, relevance)] : []),
    ...describeFrontier(report),
  ];
  const finding =
    report.status === "ok" ? summarise(report) : `There is no feed (${report.reason}). ${report.message}`;
  return {
    title: "The best feed under a diversity floor",
    input: [{ heading: "Problem", blocks: [problem] }],
    parts: [{ finding, refused: report.status === "refused", sections, assumptions: [] }],
  };
}

function summarise({ cost, displayed, exposed, floor, blind, optimal, gap }: BestFeed): string {
  const buried = blind && exposed < floor - 1e-9 ? ", which is under the floor: it complies by burying" : "";
  return (
    `Meeting the floor costs ${percent(cost)} of engagement. ` +
    `The feed displays a diversity of ${fixed(displayed, 3)} and exposes ${fixed(exposed, 3)}${buried}. ` +
    (optimal ? "It is proven to be the best." : `No feed can earn over ${certifiedGap(gap)} more.`)
  );
}

/** Rounded up, so that the printed claim still holds. */
export function certifiedGap(gap: number): string {
  return percent(Math.ceil(gap * 1e5) / 1e5, 3);
}

function describeFeed(feed: BestFeed, relevance: number[]): Section {
  const { ranking, engagement, unconstrainedEngagement, upperBound, stoppedBy, effectiveViewpoints, shares } =
    feed;
  const diversity = (kind: "displayed" | "exposed"): string =>
    `${fixed(feed[kind], 3)} (as many as ${fixed(effectiveViewpoints[kind], 1)} equal viewpoints)`;
  const shareRows = relevance.flatMap((value, viewpoint) =>
    shares.displayed[viewpoint] === 0
      ? []
      : [
          [
            String(viewpoint),
            significant(value, 3),
            percent(shares.displayed[viewpoint]),
            percent(shares.exposed[viewpoint]),
          ],
        ],
  );
  return {
    heading: "Best feed",
    blocks: [
      facts(
        ["Viewpoints", `${ranking.join(" ")} (top first, numbered from 0)`],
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
      detail(table(["Viewpoint", "Relevance", "Share of slots", "Share of attention"], shareRows)),
    ],
  };
}

function describeFrontier({ frontier }: RankReport): Section[] {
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
    {
      heading: "Cost against floor",
      blocks: [table(["Floor", "Cost", "Displayed", "Exposed", "Gap"], rows)],
    },
  ];
}
