import type { JudgmentSummary, Misplaced } from "@feedaudit/audit";
import { type Block, detail, paragraph, type Section, section, summary, table } from "../document";
import { bracketed, count, fixed, ratio, type Some, shortened } from "../format";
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
    bracketed({ estimate: result.relevance, interval: result.interval }, ratio),
    ratio(result.rivalRelevance),
    count(result.clicksToGain),
  ]);
  const name = results[0].query === undefined ? "Item" : "Query: item";
  return ranked([name, "Rank", "Relevance", rivals, "Clicks to gain"], rows);
}

function describeMisplaced(
  results: Misplaced[],
  name: string,
  heading: string,
  rivals: string,
): Some<Section> {
  if (results.length === 0) return undefined;
  const rule = `Each of these is clearly ${name === "buried" ? "more" : "less"} relevant than the average of ${rivals.toLowerCase()}. “Clicks to gain” is what it would have added to this log by trading places with such a result.`;
  const drawn = misplacedFigure(results, { name, title: heading, rivals });
  return section(heading, detail(paragraph(rule)), drawn, misplacedTable(results, rivals));
}

/** A section for each list that has an entry. */
export function describeOpportunities({ buried, poorOnTop, queryGains }: JudgmentSummary): Some<Section> {
  const rows = queryGains.map(({ query, results, clicks, clicksToGain }) => [
    query,
    ...[results, clicks, clicksToGain].map(count),
  ]);
  return [
    describeMisplaced(buried.largest, "buried", "Good but buried", "Those on top"),
    describeMisplaced(poorOnTop.largest, "poor-on-top", "Poor but on top", "Those below"),
    rows.length > 0 &&
      section(
        "Queries with most to gain from a better order",
        gainsFigure(queryGains),
        ranked(["Query", "Results", "Clicks", "Clicks to gain"], rows),
      ),
  ];
}
