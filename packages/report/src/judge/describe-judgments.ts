import type { JudgmentReport, JudgmentResult, JudgmentSummary, WrittenJudgments } from "@feedaudit/audit";
import {
  answerPart,
  type Document,
  detail,
  type Fact,
  facts,
  type Part,
  refusalPart,
  type Section,
  section,
  table,
} from "../document";
import { count, counted, fixed, percent, ratio, sentences } from "../format";
import { describeFile, logDocument } from "../log-document";
import { describeOpportunities } from "./describe-opportunities";
import { gradesFigure, looksFigure } from "./judgment-figures";

const FORMAT_NAMES = {
  judgments: "Judgments",
  qrels: "Qrels",
  opensearch: "OpenSearch",
  quepid: "Quepid",
  training: "Training",
};

/** How relevant a log's results are, and which of them are out of place. */
export function describeJudgments(report: JudgmentReport): Document {
  return logDocument<JudgmentResult>(
    "Judgments",
    report,
    describeResult,
    report.written.map(describeWritten),
  );
}

function describeWritten(file: WrittenJudgments): Fact {
  const { format, encoded, clippedRows, maxWeight, rowsLeftOut } = file;
  const text = sentences(
    describeFile(file),
    encoded && `Each ${encoded.join(" and ")} has its whitespace, % and # percent-encoded.`,
    clippedRows && `The weight was cut to ${maxWeight} on ${counted(clippedRows, "row")}.`,
    rowsLeftOut && `It lacks ${counted(rowsLeftOut, "row")} from crawlers, or with no known exposure.`,
  );
  return [FORMAT_NAMES[format], text];
}

function describeBasis({ basis }: JudgmentSummary): string {
  if (basis.source === "posited") return `From a severity of ${fixed(basis.severity)}, as given.`;
  if (basis.source === "readers")
    return "From a model of this log's readers, whose next look depends on their clicks above.";
  const curve =
    basis.source === "saved" ? "the saved audit's exposure" : "this log's exposure, as its audit finds it";
  return `From ${curve}${basis.trust ? ", less the clicks made on trust" : ""}.`;
}

function describeEvidence(result: JudgmentSummary): Section {
  const { grades, unexposedRows, basis } = result;
  const edges = grades.slice(1).map(({ grade, from }) => `${grade} from ${ratio(from)}`);
  const rows = grades.map(({ grade, from, judged, leanOnPrior }) => [
    String(grade),
    ratio(from),
    count(judged),
    count(leanOnPrior),
  ]);
  return section(
    "Relevance, the chance of a click once looked at",
    facts(
      ["Looks", describeBasis(result)],
      ["Grades", `${edges.join(", ")}.`],
      unexposedRows > 0 && [
        "Unused",
        `${counted(unexposedRows, "impression")} at ranks of unknown exposure.`,
      ],
    ),
    detail(table(["Grade", "From", "Judged", "Lean on the prior"], rows)),
    gradesFigure(result),
    basis.source !== "posited" && looksFigure(basis.curve),
  );
}

function describeResult(result: JudgmentResult): Part {
  if (result.status === "refused")
    return refusalPart("Nothing was judged, and no judgment was written.", result);
  const { judged, queries, leanOnPrior, buried, poorOnTop, onlyClickedFeeds, forced, assumptions } = result;
  const subject =
    queries === undefined
      ? counted(judged, "item")
      : `${counted(judged, "result")} of ${count(queries)} ${queries === 1 ? "query" : "queries"}`;
  const leaning = percent(leanOnPrior / judged, 0);
  return answerPart({
    forced,
    headline: `Judged ${subject}: ${count(buried.count)} good but buried, ${count(poorOnTop.count)} poor but on top.`,
    finding: [
      `${count(leanOnPrior)} (${leaning}) were seen too seldom to be judged on their own clicks. They lean on a prior, which follows where the ranker puts them.`,
      onlyClickedFeeds &&
        "Feeds without a click are missing, so the level of relevance is rough: use it to compare.",
      buried.count + poorOnTop.count + result.queryGains.length > 0 &&
        "“Clicks to gain” shows where to look first. To value a new order, evaluate it.",
    ],
    highlights: [
      { label: "Judged", value: count(judged), note: `${leaning} lean on the prior` },
      { label: "Good but buried", value: count(buried.count) },
      { label: "Poor but on top", value: count(poorOnTop.count) },
    ],
    sections: [describeEvidence(result), describeOpportunities(result)],
    assumptions,
  });
}
