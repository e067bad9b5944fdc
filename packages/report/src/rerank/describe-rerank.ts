import type { FloorOutcome, FloorsResult, RerankingsResult, RerankReport } from "@feedaudit/audit";
import { describeAttention, isForced } from "../audit/curves";
import {
  answerPart,
  type Document,
  facts,
  type Part,
  paragraph,
  refusalPart,
  type Section,
  section,
  table,
} from "../document";
import {
  count,
  counted,
  estimated,
  explained,
  fixed,
  highlight,
  percent,
  range,
  threePlaces,
} from "../format";
import { describeFile, logDocument } from "../log-document";
import { costFigure, diversityFigure } from "./rerank-figures";

/** What holding served feeds to a floor does to their diversity, and what it costs in clicks. */
export function describeRerank(report: RerankReport): Document {
  const { written, source } = report;
  const describe = (result: RerankingsResult): Part =>
    result.status === "ok" ? describeFloors(result) : refusalPart("These feeds cannot be re-ranked.", result);
  const file =
    written &&
    facts(
      ["File", `${describeFile(written)} New ranks are in ${written.columns.join(", ")}.`],
      written.rows < source.rows && [
        "Left out",
        `${counted(source.rows - written.rows, "row")} that could not be re-ranked`,
      ],
    );
  return logDocument("What a diversity floor would cost", report, describe, file?.facts);
}

function withInterval({ exposed, interval }: FloorsResult["served"]): string {
  return estimated({ estimate: exposed, interval }, threePlaces);
}

function describeFloors(result: FloorsResult): Part {
  const { floors, feeds, served, attention, assumptions } = result;
  const highest = floors[floors.length - 1];
  const { cost, exposed, interval, unreachable } = highest;
  const doubt = assumptions.find(({ code }) => code === "steeper-than-clicks");
  const finding = [
    doubt?.message,
    `Mean exposed diversity goes from ${withInterval(served)} to ${withInterval(highest)}.`,
    cost.status === "ok"
      ? `Against the order served, the cost in clicks is ${estimated(cost, percent)}.`
      : explained(cost),
    scoresAlone(result),
    unreachable > 0 &&
      `${count(unreachable)} of ${counted(feeds, "feed")} cannot meet the floor by reordering, and would need other items.`,
  ];
  return answerPart({
    forced: isForced(attention) || assumptions.some(({ code }) => code === "fitted-to-log"),
    headline: doubt
      ? "The position bias that was given does not fit these clicks."
      : headline(highest, result),
    finding,
    highlights: [
      cost.status === "ok" && highlight("Cost in clicks", cost, percent),
      {
        label: "Exposed diversity",
        value: fixed(exposed, 3),
        note: `${range(interval, threePlaces)}, from ${fixed(served.exposed, 3)} as served`,
      },
      {
        label: "Cannot meet the floor",
        value: percent(unreachable / feeds),
        note: counted(unreachable, "feed"),
      },
    ],
    sections: [describeOrders(result), describeBasis(result)],
    assumptions: assumptions.filter((each) => each !== doubt),
  });
}

function headline({ floor, cost, changed }: FloorOutcome, { byScore, attention }: FloorsResult): string {
  const assumed = attention.source === "posited" ? `, at a severity of ${attention.severity},` : "";
  const subject = `${byScore ? "Sorting by score under a" : "A"} floor of ${floor}${assumed}`;
  if (changed === 0) return `${subject} changes no feed.`;
  if (cost.status === "refused") return `${subject} has a cost that this log cannot measure.`;
  if (cost.verdict === "worse") return `${subject} costs ${percent(cost.estimate)} of clicks.`;
  if (cost.verdict === "better") return `${subject} gains ${percent(-cost.estimate)} in clicks.`;
  return `${subject} has no clear effect on clicks.`;
}

function scoresAlone({ byScore }: FloorsResult): string | undefined {
  if (byScore?.cost.status !== "ok") return undefined;
  return (
    `That includes sorting by score, since ${counted(byScore.changed, "feed")} came in another order: ` +
    `with no floor, the cost is ${estimated(byScore.cost, percent)}.`
  );
}

function describeOrders(result: FloorsResult): Section {
  const { floors, byScore, served, feeds } = result;
  const floored = floors.map((outcome) => ({ ...outcome, name: `Floor ${outcome.floor}` }));
  const sorted = byScore ? [{ ...byScore, name: "By score" }] : [];
  const diversities = table(
    ["Order", "Diversity", "Under before", "Under after"],
    [
      ...[{ ...served, name: "As served" }, ...sorted].map(({ name, exposed }) => [
        name,
        threePlaces(exposed),
        "-",
        "-",
      ]),
      ...floored.map(({ name, exposed, servedBelow, unreachable }) => [
        name,
        threePlaces(exposed),
        percent(servedBelow / feeds),
        percent(unreachable / feeds),
      ]),
    ],
  );
  const costs = table(
    ["Order", "Reordered", "Cost", "Interval"],
    [...sorted, ...floored].map(({ name, changed, cost }) => [
      name,
      percent(changed / feeds),
      ...(cost.status === "ok"
        ? [percent(cost.estimate), range(cost.interval, percent)]
        : ["-", cost.reason]),
    ]),
  );
  const key = paragraph(
    '"Under" is the share of feeds below the floor. A feed that cannot meet it gets its most diverse order. ' +
      "A negative cost is a gain.",
  );
  return section(
    `Each floor, over ${counted(feeds, "feed")}`,
    costFigure(result),
    costs,
    diversityFigure(result),
    diversities,
    key,
  );
}

function describeBasis(result: FloorsResult): Section {
  const { measure, viewpointLabels, attention, floors, unmeasuredRows } = result;
  const unsettled = Math.max(...floors.map((outcome) => outcome.unsettled));
  const basis = facts(
    ["Measure", `${measure}, over ${counted(viewpointLabels.length, "viewpoint")}`],
    ["Attention", describeAttention(attention)],
    ["Cost", "measured from the log's clicks; the scores only choose the order"],
    unmeasuredRows > 0 && ["Not moved", `${counted(unmeasuredRows, "row")} at ranks with no known exposure`],
    unsettled > 0 && [
      "Not proven",
      `in up to ${counted(unsettled, "feed")}, no order was found that meets the floor, but one may exist`,
    ],
  );
  return section("How it was measured", basis);
}
