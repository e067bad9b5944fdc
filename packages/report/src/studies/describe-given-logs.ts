import { listChecks } from "../audit/describe-checks";
import { detail, figure, type Section, section, table } from "../document";
import { NO_REJECTION, Z_AXIS } from "../figures/chart";
import { count, shortened, signed } from "../format";
import { describeSource, fileName } from "../log-document";
import type { GivenLog } from "./form-study";

const LONGEST_NAME = 28;
const MOST_DRAWN = 24;

export function describeGivenSources(logs: GivenLog[]): Section[] {
  return [...new Map(logs.map(({ path, source }) => [path, source])).values()].map(describeSource);
}

/** Numbered, since files in different folders can share a name. */
function nameLog({ path, key }: GivenLog, index: number): string {
  return `${index + 1}. ${fileName(path)}${key === null ? "" : `, ${key}`}`;
}

export function describeGivenLogs(logs: GivenLog[]): Section[] {
  if (logs.length === 0) return [];
  const names = logs.map((log, index) => shortened(nameLog(log, index), LONGEST_NAME));
  const verdicts = logs.map(({ exchangeability, identifiability, form }, index) => [
    names[index],
    exchangeability.status === "ok"
      ? `${exchangeability.verdict}, z ${signed(exchangeability.z)}`
      : exchangeability.reason,
    identifiability.itemsWithVariation > 0 ? `${count(identifiability.itemsWithVariation)} moved` : "none",
    form.status === "ok" ? `${form.verdict}, z ${signed(form.z)}` : `refused: ${form.reason}`,
  ]);
  const thresholds = logs.map(({ formByThreshold }, index) => [
    names[index],
    ...formByThreshold.map(({ form }) =>
      form.status === "ok" ? `${signed(form.z)} (${count(form.cellsUsed)})` : "-",
    ),
  ]);
  const rows = logs.slice(0, MOST_DRAWN).map(({ exchangeability, form }, index) => ({
    label: names[index],
    values: [exchangeability, form].map((test) => (test.status === "ok" ? test.z : Number.NaN)),
  }));
  const sideBySide = figure({
    name: "logs",
    title: "The checks on your logs",
    caption:
      "A usable log has its order check far left of the band, and its form check in or near it. A check that could not run has no mark." +
      (logs.length > MOST_DRAWN ? ` Only the first ${MOST_DRAWN} logs are drawn.` : ""),
    chart: { kind: "dots", x: Z_AXIS, series: ["Order check", "Form check"], rows, band: NO_REJECTION },
  });
  return [
    section("Your logs, side by side", sideBySide, table(["Log", "Order", "Variation", "Form"], verdicts)),
    section(
      "Form z (and cells), by the fewest impressions in a cell",
      table(
        ["Log", ...logs[0].formByThreshold.map(({ minImpressions }) => String(minImpressions))],
        thresholds,
      ),
    ),
    ...logs.map((log, index) =>
      section(nameLog(log, index), detail({ kind: "checks", checks: listChecks(log) })),
    ),
  ];
}
