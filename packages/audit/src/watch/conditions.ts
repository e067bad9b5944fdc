import { compareEstimates, type GroupEstimate } from "@feedaudit/offpolicy";
import type { Figure, Gist } from "./figures";
import { savedFor } from "./periods";
import type { Alerts, Condition } from "./result";

type Keyed = Gist & { key?: string };

/** What the conditions need besides the result. */
export interface Limits {
  baseline?: Keyed[];
  maxUnder?: number;
}

/** One condition on one group: a failure, why it could not be judged, or nothing where it passes. */
type Outcome = { failure: string } | { unchecked: string };
type Check = (gist: Keyed, all: Keyed[], limits: Limits) => Outcome[];

/** At 95%, a nightly job would raise a false alarm every third week. */
const CHANGE_LEVEL = 0.99;

const NOUNS: Record<Figure["name"], string> = {
  severity: "Severity",
  display: "Severity from display",
  exposed: "Exposed diversity",
  displayed: "Displayed diversity",
  cost: "The cost",
  gain: "The change",
  relevance: "Clicks per look",
  difference: "The difference from the logged policy",
};

function subject({ name, of }: Figure): string {
  return of === undefined ? NOUNS[name] : `${NOUNS[name]} (${of})`;
}

function stated({ name, estimate, interval }: Figure): string {
  const write = (value: number): string =>
    name === "cost" || name === "gain"
      ? `${(100 * value).toFixed(1)}%`
      : String(Number(value.toPrecision(3)));
  return `${write(estimate)} (${write(interval.low)} to ${write(interval.high)})`;
}

function lacking({ refusal }: Gist): Outcome[] {
  return [
    {
      unchecked: refusal
        ? `The result was refused (${refusal.reason}).`
        : "The result has no interval to judge by.",
    },
  ];
}

/** Among many figures, some cross any line by chance. */
function isClearOf(
  { estimate, interval, degrees }: GroupEstimate,
  line: number,
  comparisons: number,
): boolean {
  const { level } = interval;
  const exact = { estimate: line, interval: { low: line, high: line, level } };
  return (
    compareEstimates({ estimates: [{ estimate, interval, degrees }, exact], comparisons, level }).verdict ===
    "differ"
  );
}

const refusal: Check = ({ refusal: found }) =>
  found ? [{ failure: `${found.message} (${found.reason})` }] : [];

const worse: Check = (gist, all) => [
  ...gist.figures
    .filter((figure) => figure.verdict === "worse" && isClearOf(figure, 0, all.length))
    .map((figure) => ({ failure: `Worse than what was served. ${subject(figure)} is ${stated(figure)}.` })),
  ...(gist.refusal || gist.figures.length === 0 ? lacking(gist) : []),
];

const floor: Check = (gist, all, { maxUnder }) => {
  if (!gist.floor) return lacking(gist);
  const { floor: least, under, mean } = gist.floor;
  // What feeds display says little of what they expose, so it can fail a floor and never pass one.
  const passed = mean && gist.refusal ? lacking(gist) : [];
  if (mean && maxUnder === undefined) {
    const isUnder = mean.estimate < least && isClearOf(mean, least, all.length);
    return isUnder
      ? [{ failure: `${subject(mean)} is ${stated(mean)}, under the floor of ${least}.` }]
      : passed;
  }
  if (under <= (maxUnder ?? 0)) return passed;
  const share = `${Number((100 * under).toPrecision(3))}% of feeds`;
  return [{ failure: `${share} ${mean ? "are under" : "cannot meet"} the floor of ${least}.` }];
};

/** Each figure with the same one in the baseline. Of several for one target, only the first counts. */
function pairsWith({ key, figures }: Keyed, baseline: Keyed[]): [before: Figure, now: Figure][] {
  const saved = savedFor(baseline, key)?.figures ?? [];
  const pairs = figures.flatMap((now) =>
    saved
      .filter(({ name, of }) => name === now.name && of === now.of)
      .map((before): [Figure, Figure] => [before, now]),
  );
  return pairs.filter(([{ of }], at) => pairs.findIndex(([first]) => first.of === of) === at);
}

const change: Check = (gist, all, { baseline = [] }) => {
  if (gist.figures.length === 0) return lacking(gist);
  const pairs = pairsWith(gist, baseline);
  if (pairs.length === 0) return [{ unchecked: `${subject(gist.figures[0])} has no like in \`baseline\`.` }];
  const comparisons = all.length * pairs.length;
  return pairs
    .filter(
      (estimates) => compareEstimates({ estimates, comparisons, level: CHANGE_LEVEL }).verdict === "differ",
    )
    .map(([before, now]) => ({ failure: `${subject(now)} went from ${stated(before)} to ${stated(now)}.` }));
};

/** False where the result has figures and the baseline has none of them, which suggests the wrong file. */
export function fitsBaseline(gists: Keyed[], baseline: Keyed[]): boolean {
  const answered = gists.filter(({ figures }) => figures.length > 0);
  return answered.length === 0 || answered.some((gist) => pairsWith(gist, baseline).length > 0);
}

const CHECKS: Record<Condition, Check> = { refusal, worse, floor, change };

export function raiseAlerts(gists: Keyed[], conditions: readonly Condition[], limits: Limits): Alerts {
  const alerts: Alerts = { failures: [], unchecked: [] };
  for (const condition of new Set(conditions)) {
    for (const gist of gists) {
      const about = { condition, ...(gist.key !== undefined && { key: gist.key }) };
      for (const outcome of CHECKS[condition](gist, gists, limits)) {
        if ("failure" in outcome) alerts.failures.push({ ...about, message: outcome.failure });
        else alerts.unchecked.push({ ...about, message: outcome.unchecked });
      }
    }
  }
  return alerts;
}
