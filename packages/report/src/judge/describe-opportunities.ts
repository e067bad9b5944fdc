import type { JudgmentSummary, Misplaced } from "@feedaudit/audit";
import { type Block, detail, paragraph, type Section, summary, table } from "../document";
import { count, fixed, range, ratio, shortened } from "../format";
import { gainsFigure, misplacedFigure, resultName } from "./judgment-figures";

const ROWS_ON_SCREEN = 3;
const NAME_WIDTH = 32;

/** The first few rows on a screen, and all of them on a page. */
function ranked([first, ...columns]: string[], rows: string[][]): Block[] {
  const few = rows
    .slice(0, ROWS_ON_SCREEN)
    .map(([name, ...cells]) => [shortened(name, NAME_WIDTH), ...cells]);
  return [summary(table([first, ...columns], few)), detail(table([first, ...columns], rows))];
}

function misplacedTable(results: Misplaced[], rivals: string): Block[] {
  const rows = results.map((result) => [
    resultName(result),
    fixed(result.usualRank, 1),
    `${ratio(result.relevance)} (${range(result.interval, ratio)})`,
    ratio(result.rivalRelevance),
    count(result.clicksToGain),
  ]);
  const name = results[0].query === undefined ? "Item" : "Query: item";
  return ranked([name, "Rank", "Relevance", rivals, "Clicks to gain"], rows);
}

/** A section for each list that has an entry. */
export function describeOpportunities({ buried, poorOnTop, queryGains }: JudgmentSummary): Section[] {
  const sections: Section[] = [];
  const sides = [
    { results: buried.largest, name: "buried", heading: "Good but buried", rivals: "Those on top" },
    { results: poorOnTop.largest, name: "poor-on-top", heading: "Poor but on top", rivals: "Those below" },
  ];
  for (const { results, name, heading, rivals } of sides) {
    if (results.length === 0) continue;
    const rule = `Each of these is clearly ${name === "buried" ? "more" : "less"} relevant than the average of ${rivals.toLowerCase()}. “Clicks to gain” is what it would have added to this log by trading places with such a result.`;
    sections.push({
      heading,
      blocks: [
        detail(paragraph(rule)),
        misplacedFigure(results, { name, title: heading, rivals }),
        ...misplacedTable(results, rivals),
      ],
    });
  }
  if (queryGains.length === 0) return sections;
  const rows = queryGains.map(({ query, results, clicks, clicksToGain }) => [
    query,
    ...[results, clicks, clicksToGain].map(count),
  ]);
  const blocks = [gainsFigure(queryGains), ...ranked(["Query", "Results", "Clicks", "Clicks to gain"], rows)];
  return [...sections, { heading: "Queries with most to gain from a better order", blocks }];
}
