import type { FeedDiversity, Interval, LabelledShare } from "@feedaudit/audit";
import { type Block, detail, figure, paragraph, type Section, summary, table } from "../document";
import { count, fixed, percent, range, shortened } from "../format";

const NAMED = 4;
const ON_SCREEN = 8;
const IN_CHART = 30;
const ON_PAGE = 200;

const VERDICTS = { buried: "buried", favoured: "favoured", unclear: "not clear" };

/** Lowest first, where the most certain come before the rest. */
function mostBuriedFirst({ byViewpoint }: FeedDiversity): LabelledShare[] {
  const tier = ({ verdict }: LabelledShare): number => ["buried", "unclear", "favoured"].indexOf(verdict);
  const standing = ({ ratio, ranksLower }: LabelledShare): number => ratio ?? -(ranksLower ?? 0);
  return byViewpoint
    .filter(({ slotShare }) => slotShare > 0)
    .sort((a, b) => tier(a) - tier(b) || standing(a) - standing(b));
}

/** The two ends of a list that is too long. */
function ends<Entry>(list: Entry[], most: number): Entry[] {
  return list.length <= most
    ? list
    : [...list.slice(0, Math.ceil(0.75 * most)), ...list.slice(-Math.floor(most / 4))];
}

function named(shares: LabelledShare[]): string {
  const names = shares.slice(0, NAMED).map(({ label }) => `“${shortened(label, 30)}”`);
  if (shares.length > NAMED) names.push(`${count(shares.length - NAMED)} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names[0];
}

/** Who is buried, in one sentence. Empty where the log cannot tell. */
export function whoIsBuried(result: FeedDiversity): string {
  if (result.attention?.source === "scrolled") return "";
  const buried = mostBuriedFirst(result).filter(({ verdict }) => verdict === "buried");
  if (buried.length === 0) return "No viewpoint is clearly buried.";
  return `${named(buried)} ${buried.length > 1 ? "are" : "is"} ${result.exposed.status === "ok" ? "buried" : "placed low in the feed"}.`;
}

/** How large and how sure the headline's burial is, as the opening of a finding. */
export function howSure(result: FeedDiversity): string {
  const [lowest] = mostBuriedFirst(result);
  if (lowest?.verdict !== "buried") return "";
  const { slotShare, attentionShare, ranksLower } = lowest;
  const gap =
    attentionShare === null
      ? `sits ${fixed(ranksLower ?? 0)} ranks lower than its feeds' average`
      : `fills ${percent(slotShare)} of the slots and gets ${percent(attentionShare)} of the attention`;
  return `${named([lowest])} ${gap}, a gap that chance does not explain. `;
}

function withRange(
  value: number | null,
  interval: Interval | null,
  write: (value: number) => string,
): string {
  return value === null || !interval ? "-" : `${write(value)} (${range(interval, write)})`;
}

/** Ranks above the mean, so that less is worse, as it is for attention. */
function height({ ranksLower, ranksLowerInterval: lower }: LabelledShare): [number | null, Interval | null] {
  return ranksLower === null || !lower
    ? [null, null]
    : [-ranksLower, { ...lower, low: -lower.high, high: -lower.low }];
}

/** What each viewpoint got: attention where that is known, and otherwise its place in the feed. */
export function describeViewpoints(result: FeedDiversity): Section {
  const shares = mostBuriedFirst(result);
  const absent = result.byViewpoint.filter(({ slotShare }) => slotShare === 0);
  const isScrolled = result.attention?.source === "scrolled";
  const isWeighted = result.exposed.status === "ok";
  type Column = [heading: string, cell: (share: LabelledShare) => string];
  const label: Column = ["Viewpoint", (share) => shortened(share.label, 30)];
  const slots: Column = [
    isScrolled ? "Share of what was seen" : "Share of slots",
    (share) => withRange(share.slotShare, share.slotShareInterval, percent),
  ];
  const attention: Column = [
    "Share of attention",
    (share) => withRange(share.attentionShare, share.attentionShareInterval, percent),
  ];
  const ratio: Column = ["Attention per slot", (share) => withRange(share.ratio, share.ratioInterval, fixed)];
  const lower: Column = ["Places from average", (share) => withRange(...height(share), fixed)];
  const bounds: Column = [
    "Attention per slot could be",
    ({ ratioBounds }) => (ratioBounds ? `${fixed(ratioBounds.low)} to ${fixed(ratioBounds.high)}` : "-"),
  ];
  const verdict: Column = ["Finding", (share) => VERDICTS[share.verdict]];
  const tableOf = (columns: Column[], most: number): Block[] => [
    table(
      columns.map(([heading]) => heading),
      ends(shares, most).map((share) => columns.map(([, cell]) => cell(share))),
    ),
    ...(shares.length > most
      ? [paragraph(`These are ${most} of ${count(shares.length)} viewpoints; the JSON result has them all.`)]
      : []),
  ];
  const neverServed = absent.length > 0 ? [paragraph(`Never served: ${named(absent)}.`)] : [];
  if (isScrolled)
    return {
      heading: "What readers saw",
      blocks: [
        ...tableOf([label, slots], ON_PAGE).map(detail),
        ...tableOf([label, slots], ON_SCREEN).map(summary),
        ...neverServed,
      ],
    };
  return {
    heading: "Who is buried",
    blocks: [
      detail(paragraph(explainLowest(shares[0]))),
      viewpointFigure(ends(shares, IN_CHART), isWeighted),
      ...tableOf(
        [label, slots, ...(isWeighted ? [attention, ratio] : [lower, bounds]), verdict],
        ON_PAGE,
      ).map(detail),
      ...tableOf([label, isWeighted ? ratio : lower, verdict], ON_SCREEN).map(summary),
      ...neverServed,
      detail(paragraph(isWeighted ? HOW_SURE : `${HOW_SURE} ${WITHOUT_CURVE}`)),
    ],
  };
}

const HOW_SURE =
  "Brackets hold 95% intervals. Among many viewpoints one stands out by chance, so “buried” and “favoured” need stronger evidence: " +
  "if all were treated alike, at most about one log in twenty would name any. They say where items were put, and not why.";

const WITHOUT_CURVE =
  "This log does not show how fast attention falls down a feed, so the findings are about place alone, where minus is lower. " +
  "“Attention per slot could be” covers every way that it might fall, in the feeds of this log; 1 is an even share.";

function explainLowest({
  label,
  verdict,
  slotShare,
  attentionShare,
  ranksLower,
  ranksLowerInterval,
  ratioBounds,
}: LabelledShare): string {
  const meaning = "A viewpoint is buried when feeds hold it, but low down, where fewer readers look.";
  if (verdict !== "buried")
    return `${meaning} None here sits lower than chance can explain; the intervals show how much could have been missed.`;
  const fills = `${meaning} The lowest is “${shortened(label, 60)}”, which fills ${percent(slotShare)} of the slots`;
  if (attentionShare !== null) return `${fills} and gets ${percent(attentionShare)} of the attention.`;
  const most = ratioBounds
    ? ` That could cost it up to ${percent(1 - ratioBounds.low, 0)} of its share of attention.`
    : "";
  return `${fills} and sits ${withRange(ranksLower, ranksLowerInterval, fixed)} places below the average item of its feed.${most}`;
}

function viewpointFigure(shares: LabelledShare[], isWeighted: boolean): Block {
  return figure({
    name: "viewpoints",
    title: isWeighted ? "Attention for each slot held" : "Where each viewpoint sits in the feed",
    caption: `A viewpoint left of the line ${isWeighted ? "gets less attention than its share of slots" : "sits lower than the average item"}. The bars are 95% intervals.`,
    chart: {
      kind: "dots",
      x: {
        title: isWeighted ? "Share of attention ÷ share of slots" : "Places from average: − lower, + higher",
      },
      rows: shares.map((share) => {
        const [value, interval] = isWeighted ? [share.ratio, share.ratioInterval] : height(share);
        return { label: share.label, values: [value ?? Number.NaN], interval: interval ?? undefined };
      }),
      markers: [{ axis: "x", value: isWeighted ? 1 : 0, label: isWeighted ? "even share" : "average" }],
    },
  });
}
