import { compareEstimates } from "@feedaudit/offpolicy";
import { rounded } from "../log-report";
import { type Figure, gistsOf, type WatchedReport } from "./figures";
import { partition } from "./partition";
import { withoutPeriod } from "./periods";
import type { GroupComparison, GroupFindings } from "./result";

type Keyed = Figure & { key: string; within?: string };

const PREFERRED: readonly Figure["name"][] = ["severity", "exposed"];

/** Groups must be compared by one figure: severity from clicks or exposed diversity, unless too few have it. */
function bestAnswered(figures: Keyed[]): Keyed[] {
  const preferred = figures.filter(({ name }) => PREFERRED.includes(name));
  const others = figures.filter(({ name }) => !PREFERRED.includes(name));
  return preferred.length >= Math.max(2, others.length / 2) ? preferred : others;
}

/**
 * Whether the groups of a job's report really differ in its headline figure: one comparison, or one for each target.
 * With both `by` and `every`, each value of `by` has its periods compared. None is made of fewer than two figures.
 */
export function compareGroups(report: WatchedReport): GroupFindings {
  const isNested = report.source?.periods !== undefined && report.source.columns.by !== undefined;
  const gists = gistsOf(report);
  const all = gists.flatMap(({ key = "", figures }) =>
    figures.map((figure): Keyed => ({ ...figure, key, within: isNested ? withoutPeriod(key) : undefined })),
  );
  const compared = [...partition(all, ({ of }) => of).values()]
    .flatMap((figures) => [...partition(bestAnswered(figures), ({ within }) => within).values()])
    .filter((figures) => figures.length > 1);
  const comparisons = compared.map((estimates): GroupComparison => {
    const [{ name, of, within, onCurve }] = estimates;
    const { standOut, ...test } = compareEstimates({ estimates, comparisons: compared.length });
    return rounded({
      figure: name,
      of,
      within,
      ...test,
      standOut: standOut.map(({ index, difference }) => ({ key: estimates[index].key, difference })),
      sharesCurve: estimates.every((each) => onCurve && each.onCurve?.curve === onCurve.curve),
      values: estimates.map(({ key, estimate, interval }) => ({ key, estimate, interval })),
    });
  });
  const refused = gists.flatMap(({ key = "", refusal }) =>
    refusal ? { key, reason: refusal.reason, message: refusal.message } : [],
  );
  return { comparisons, refused };
}
