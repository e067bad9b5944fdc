import type { Assumption, Estimate, Verdict } from "@feedaudit/audit";
import { type Block, estimatesTable, figure, paragraph, type Section, section } from "../document";
import { type Axis, dotRow } from "../figures/chart";
import { type Estimated, intervalName, listed, type Some, sentences, shortened, type Write } from "../format";

export const inQuotes = (name: string): string => `"${shortened(name, 40)}"`;

/** `"a", "b" or "c"`, or their number where a headline could not hold them. */
export function inWords(names: readonly string[], joiner: "and" | "or", several: string = "others"): string {
  if (names.length > 3) return `${names.length} ${several}`;
  return listed(names.map(inQuotes), Infinity, joiner);
}

interface Candidate {
  name: string;
  verdict: Verdict;
  difference: Estimate;
}

/**
 * The candidate that is ahead, and all that can be claimed for it. `judged` leaves out those among `names` that were
 * refused or are in doubt. `incumbent` is what they would replace, such as "the served ranking".
 */
export function standings<Judged extends Candidate>(
  { names, judged }: { names: string[]; judged: Judged[] },
  differences: { a: string; b: string; verdict: Verdict }[],
  { incumbent, several }: { incumbent: string; several: string },
): { leader?: Judged; headline: string } {
  const gains = judged.filter(({ verdict }) => verdict === "better");
  const [leader] = [...(gains.length > 0 ? gains : judged)].sort(
    (a, b) => b.difference.estimate - a.difference.estimate,
  );
  if (!leader) return { headline: `This log cannot judge ${inWords(names, "or", several)}.` };
  const others = judged.filter((each) => each !== leader).map(({ name }) => name);
  const left = names.filter((name) => name !== leader.name && !others.includes(name));
  const unjudged = left.length > 0 ? ` ${inWords(left, "and")} could not be judged.` : "";
  if (leader.verdict !== "better") {
    const all = inWords(
      judged.map(({ name }) => name),
      "and",
      several,
    );
    const outcome = judged.every(({ verdict }) => verdict === "worse")
      ? `would have earned less than ${incumbent}`
      : `${others.length > 0 ? "are" : "is"} not clearly better than ${incumbent}`;
    return { leader, headline: `${all} ${outcome}.${unjudged}` };
  }
  const beaten = differences.flatMap(({ a, b, verdict }) =>
    a === leader.name && verdict === "better" ? [b] : b === leader.name && verdict === "worse" ? [a] : [],
  );
  const close = others.filter((name) => !beaten.includes(name));
  const outcome =
    close.length > 0
      ? `beats ${incumbent}, but is not clearly ahead of ${inWords(close, "or")}`
      : others.length > 0
        ? `is best: it beats ${incumbent}, and also ${inWords(others, "and")}`
        : `beats ${incumbent}`;
  return { leader, headline: `${inQuotes(leader.name)} ${outcome}.${unjudged}` };
}

/** Each assumption once, with the names of those that make it unless all do. */
export function jointAssumptions(targets: { name: string; assumptions: Assumption[] }[]): Assumption[] {
  const all = new Map(
    targets.flatMap(({ assumptions }) => assumptions.map((each) => [each.message, each] as const)),
  );
  return [...all.values()].map(({ code, message }) => {
    const makers = targets.filter(({ assumptions }) => assumptions.some((each) => each.message === message));
    const names = makers.map(({ name }) => inQuotes(name)).join(", ");
    return { code, message: makers.length === targets.length ? message : `For ${names}: ${message}` };
  });
}

const HOLD_TOGETHER =
  "Among several candidates, one looks best by luck. So the intervals of all changes are widened until they hold together.";

/** Each pair of candidates. `unit` says what a change is counted in, where the heading does not. */
export function againstOneAnother(
  differences: (Estimated & { a: string; b: string; verdict: Verdict })[],
  write: Write,
  unit?: string,
): Some<Section> {
  if (differences.length === 0) return undefined;
  const pairs = estimatesTable(
    ["First against second", "Change", "Verdict"],
    write,
    differences.map((each) => [`${shortened(each.a, 20)} vs ${shortened(each.b, 20)}`, each, each.verdict]),
  );
  return section("Against one another", pairs, paragraph(sentences(unit, HOLD_TOGETHER)));
}

/** Each candidate's change from what it would replace. `noun` is what a candidate is. */
export function changesFigure(
  { name, title, noun, x }: { name: string; title: string; noun: string; x: Axis },
  changes: [label: string, Estimated][],
): Block {
  return figure({
    name,
    title,
    caption:
      `Each change with its ${intervalName(changes[0][1].interval)}. Right of the dashed line a ${noun} gains, and left of it, ` +
      "it loses. One whose interval crosses the line may do either.",
    chart: {
      kind: "dots",
      x,
      rows: changes.map(([label, change]) => dotRow(label, change)),
      markers: [{ axis: "x", value: 0, label: "" }],
    },
  });
}
