import type { Examination, Form, Refusal } from "@feedaudit/audit";
import { type Block, type Document, facts, figure, type Section, section, table } from "../document";
import { NO_REJECTION, Z_AXIS } from "../figures/chart";
import { count, counted, fixed, ratio, signed } from "../format";
import { describeGivenLogs, describeGivenSources } from "./describe-given-logs";
import type { FormControl, FormStudy, Readers } from "./form-study";

type Test = Form | Examination | Refusal | undefined;

/** Where the form check tells a cascade from a position model, and where it cannot. */
export function describeFormStudy(study: FormStudy): Document {
  const { seed, size, controls, budget, display, collider, logs } = study;
  const share = (rows: FormControl[], model: Readers["model"], test: "form" | "examination"): string => {
    const own = rows.filter(({ readers }) => readers.model === model);
    return `${own.filter((row) => rejects(row[test])).length} of ${own.length}`;
  };
  const filtered = collider.filter(({ log }) => log.feeds);
  const caught = filtered.filter(isCaught).length;
  const simulated = `${counted(size.feeds, "feed")} of ${size.slots} from ${counted(size.catalogue, "item")} for each row, seed ${seed}`;
  return {
    title: "Study: the form of position bias",
    subject: `Simulated readers, seed ${seed}`,
    input: [section("Study", facts(["Simulated", simulated])), ...describeGivenSources(logs)],
    parts: [
      {
        standing: "answer",
        headline: `The form check rejects ${share(controls, "cascade", "form")} cascades, and ${share([...controls, ...budget], "position", "form")} position models.`,
        finding:
          "It tests at the 5% level, so it rejects a true position model by chance under one seed in 20. " +
          `Clicks cannot tell a cascade from a click budget: they also reject ${share(budget, "budget", "form")} budgets. ` +
          `Display can: it rejects ${share(display, "cascade", "examination")} cascades and ${share(display, "budget", "examination")} budgets. ` +
          `Filtering on clicks fakes a rejection, and the gate refuses ${caught} of ${filtered.length} filtered logs.`,
        sections: [
          ...describeGivenLogs(logs),
          describeControls(controls),
          describeBudget(budget),
          describeDisplay(display),
          describeCollider(collider),
        ],
        assumptions: [],
      },
    ],
  };
}

function rejects(test: Test): boolean {
  return test?.status === "ok" && test.verdict !== "position-compatible";
}

function isCaught({ clickFilter }: FormControl): boolean {
  return clickFilter.status === "ok" && clickFilter.verdict === "filtered-on-clicks";
}

function name({ model, severity, continuation, budget, base, minClicks }: Readers): string {
  const readers =
    model === "cascade"
      ? `Cascade γ ${continuation}`
      : model === "budget"
        ? `Budget ${budget}`
        : base
          ? "No budget"
          : `Position η ${severity}`;
  return minClicks ? `${readers}, ${minClicks}+` : readers;
}

const zOf = (test: Test): number => (test?.status === "ok" ? test.z : Number.NaN);
const zCell = (test: Test): string => (test?.status === "ok" ? signed(test.z) : "no cells");
const verdictCell = (test: Test): string =>
  test?.status !== "ok" ? "-" : rejects(test) ? "rejected" : "not rejected";

function zFigure(
  words: { name: string; title: string; caption: string },
  rows: FormControl[],
  both: boolean = false,
): Block {
  return figure({
    ...words,
    chart: {
      kind: "dots",
      x: Z_AXIS,
      series: both ? ["On clicks", "On display"] : [],
      rows: rows.map(({ readers, form, examination }) => ({
        label: name(readers),
        values: (both ? [form, examination] : [form]).map(zOf),
        ifEmpty: "no cells",
      })),
      band: NO_REJECTION,
    },
  });
}

function describeControls(rows: FormControl[]): Section {
  const caption =
    "Under a position model, a rank is looked at with chance rank^-η whatever happens above it. In a cascade, " +
    "readers stop at their first click, and otherwise go on with chance γ. Only cascades should leave the band.";
  return section(
    "Controls",
    zFigure({ name: "controls", title: "Position models against cascades", caption }, rows),
    table(
      ["Readers", "z", "Odds ratio", "Position model"],
      rows.map(({ readers, form }) => [
        name(readers),
        zCell(form),
        form.status === "ok" ? ratio(form.oddsRatio.estimate) : "-",
        verdictCell(form),
      ]),
    ),
  );
}

function describeBudget(rows: FormControl[]): Section {
  const caption =
    "These readers look exactly as a position model says, but click only so many times in a feed. " +
    "The tighter the budget, the more their clicks look like a cascade. With no budget they are a position model.";
  return section(
    "A click budget",
    zFigure({ name: "budget", title: "A budget passes for a cascade", caption }, rows),
    table(
      ["Readers", "Clicks per feed", "z", "Position model"],
      rows.map(({ readers, log, form }) => [
        name(readers),
        fixed(log.clicks / (log.feeds ?? Number.NaN)),
        zCell(form),
        verdictCell(form),
      ]),
    ),
  );
}

function describeDisplay(rows: FormControl[]): Section {
  const caption =
    "The same test, on whether a row was shown instead of clicked. Readers on a budget keep looking, " +
    "so their squares should return to the band, while those of cascades stay far from it.";
  return section(
    "Display in place of clicks",
    zFigure({ name: "display", title: "Display parts a cascade from a budget", caption }, rows, true),
    table(
      ["Readers", "z on clicks", "z on display", "By display"],
      rows.map(({ readers, form, examination }) => [
        name(readers),
        zCell(form),
        zCell(examination),
        verdictCell(examination),
      ]),
    ),
  );
}

function describeCollider(rows: FormControl[]): Section {
  const caption =
    "Only feeds with at least 1 or 2 clicks are kept, and the test is forced past its gate. Readers with no budget " +
    "follow a position model, so any rejection of them is made by the filter.";
  return section(
    "Logs filtered on clicks",
    zFigure({ name: "collider", title: "A filter on clicks fakes a dependence", caption }, rows),
    table(
      ["Readers, clicks kept", "Feeds", "Forced z", "Gate"],
      rows.map((row) => [
        name(row.readers),
        count(row.log.feeds ?? 0),
        zCell(row.form),
        isCaught(row) ? "refuses" : row.log.feeds ? "silent" : "-",
      ]),
    ),
  );
}
