import type { AuditResult, FormAtThreshold, RankClickRate } from "@feedaudit/audit";
import { type Block, detail, figure, type Section, section, table } from "../document";
import { NO_REJECTION, type Series } from "../figures/chart";
import { count, ratio, type Some, signed } from "../format";
import { rankAxis, wellObserved } from "./curves";

/** The evidence behind the form check, where it ran. */
export function describeForm({ form, clickRates, formByThreshold }: AuditResult): Section {
  return section(
    "Does a click change what happens below it?",
    form.status === "ok" && [afterClick(clickRates), formByThreshold && byThreshold(formByThreshold)],
  );
}

function afterClick(clickRates: RankClickRate[]): Some<Block> {
  const { drawn: both, note } = wellObserved(
    clickRates.filter((rate) => rate.afterClick && rate.withoutClick),
    (rate) => Math.min(rate.afterClick?.impressions ?? 0, rate.withoutClick?.impressions ?? 0),
  );
  const series = (name: string, kind: "afterClick" | "withoutClick"): Series => ({
    name,
    points: both.map((rate) => ({
      x: rate.rank,
      y: rate[kind]?.rate ?? Number.NaN,
      interval: rate[kind]?.interval,
    })),
  });
  if (both.length === 0) return undefined;
  return figure({
    name: "after-click",
    title: "Clicks with and without a click above",
    caption:
      "If only position mattered, the two lines would agree. Lower after a click, readers stop looking or stop " +
      "clicking; higher, some readers are keener than others. These rates pool all items, whereas the check " +
      `compares each item with itself, so trust the check where they differ.${note}`,
    chart: {
      kind: "lines",
      x: rankAxis(both),
      y: { title: "Clicks per impression", unit: "percent", include: [0] },
      series: [series("After a click above", "afterClick"), series("With no click above", "withoutClick")],
    },
  });
}

function byThreshold(tests: FormAtThreshold[]): Block[] {
  const points = tests.flatMap(({ minImpressions, form }) =>
    form.status === "ok" ? { x: minImpressions, y: form.z } : [],
  );
  const ticks = tests.map(({ minImpressions }) => minImpressions);
  const rows = tests.map(({ minImpressions, form }) => [
    count(minImpressions),
    ...(form.status === "ok"
      ? [count(form.cellsUsed), signed(form.z), ratio(form.oddsRatio.estimate)]
      : ["0", "-", "-"]),
  ]);
  return [
    figure({
      name: "form-by-threshold",
      title: "The form check without its smaller cells",
      caption:
        "A cell is one item at one rank. A verdict that holds as small cells are left out rests on well-observed " +
        "items; one that fades rests on rare items, or has run out of cells. Below 0, clicks are rarer after a click.",
      chart: {
        kind: "lines",
        x: { title: "Fewest impressions in a cell", scale: "log", ticks },
        y: { title: "z", include: [-3, 3] },
        series: [{ name: "Form check", points }],
        band: NO_REJECTION,
      },
    }),
    detail(table(["Fewest impressions", "Cells", "z", "Odds ratio"], rows)),
  ];
}
