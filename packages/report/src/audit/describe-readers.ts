import type { AuditResult, Estimate, ReaderModel } from "@feedaudit/audit";
import { detail, estimatesTable, paragraph, type Section, section } from "../document";
import { bracketed, counted, fixed, listed, percent, type Some, sentences, those } from "../format";

type Named = Pick<ReaderModel, "name" | "unequalReaders">;

const NAMES: Record<ReaderModel["name"], string> = {
  position: "position",
  trust: "trust",
  ubm: "browsing (UBM)",
  dcm: "cascade (DCM)",
  dbn: "satisfaction (DBN)",
  budget: "click budget",
  general: "general",
};

export function modelName({ name, unequalReaders }: Named): string {
  return `the ${NAMES[name]} model${unequalReaders ? ", with unequal readers" : ""}`;
}

const share = (value: number): string => percent(value, 0);

/** A model may hold a term that the log cannot tell from none, which is not worth a reader's time. */
const isClear = (term: Estimate | undefined): term is Estimate => term !== undefined && term.interval.low > 0;

/** What readers do, in terms of clicks, since a cascade and a budget differ only in who looked. */
function habits({ behaviour }: ReaderModel): Some<string> {
  const { budget, stopAfterClick: [stop] = [], looksAwayFromClick: away, giveUp, trust } = behaviour;
  const { keennessSpread, droppedFeeds } = behaviour;
  return [
    budget !== undefined && `Nearly all readers stop at ${counted(budget, "click")}.`,
    budget !== 1 &&
      isClear(stop) &&
      `${bracketed(stop, share)} of readers click no more after their first click.`,
    away && away.interval.high < 1 && "After a click, readers favour the rows just below it.",
    isClear(giveUp) && `${bracketed(giveUp, share)} give up after each row.`,
    isClear(trust) && `${bracketed(trust, share)} click the top row although it does not appeal.`,
    isClear(keennessSpread) && "Some are much keener than others.",
    droppedFeeds &&
      `About ${share(droppedFeeds.estimate)} of the feeds without a click seem to be missing, unless readers compare rows before they click.`,
  ];
}

export function describeReaders({ readers, exposure }: AuditResult): Some<Section> {
  if (readers === undefined) return undefined;
  const heading = "How readers behave";
  if (readers.status === "refused")
    return section(heading, paragraph(`No model of them. ${readers.message}`));
  const lacksFeeds = readers.onlyClickedFeeds || readers.behaviour.droppedFeeds;
  const jobs = those<string>([
    "Judgments",
    exposure.status === "refused" && "weights",
    !lacksFeeds && "re-rankings",
  ]);
  const legend =
    "Each model's log-likelihood for a thousand rows, on feeds that its appeals had not seen. The simplest model that no other clearly beats is chosen.";
  const leads = estimatesTable(
    ["Model", "Lead over the chosen one"],
    (value) => fixed(1000 * value, 1),
    readers.comparison.map(({ name, unequalReaders, difference }) => [
      `${NAMES[name]}${unequalReaders ? ", unequal readers" : ""}`,
      difference,
    ]),
  );
  const summary = sentences(
    habits(readers),
    `The best fit is ${modelName(readers)}. ${listed(jobs)} use it.`,
  );
  return section(heading, paragraph(summary), detail(paragraph(legend)), detail(leads));
}
