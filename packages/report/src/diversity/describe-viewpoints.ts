import type { FeedDiversity, Interval, LabelledShare } from "@feedaudit/audit";
import { type Block, detail, figure, paragraph, type Section, section, summary, table } from "../document";
import {
  bracketed,
  count,
  fixed,
  listed,
  percent,
  range,
  type Some,
  shortened,
  those,
  type Write,
} from "../format";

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
  return listed(
    shares.map(({ label }) => `“${shortened(label, 30)}”`),
    NAMED,
  );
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
  return `${named([lowest])} ${gap}, a gap that chance does not explain.`;
}

function withRange(estimate: number | null, interval: Interval | null, write: Write): string {
  return estimate === null || !interval ? "-" : bracketed({ estimate, interval }, write);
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
    (share) => (share.ratioBounds ? range(share.ratioBounds) : "-"),
  ];
  const verdict: Column = ["Finding", (share) => VERDICTS[share.verdict]];
  const tableOf = (columns: Column[], most: number): Block[] =>
    those<Block>([
      table(
        columns.map(([heading]) => heading),
        ends(shares, most).map((share) => columns.map(([, cell]) => cell(share))),
      ),
      shares.length > most &&
        paragraph(`These are ${most} of ${count(shares.length)} viewpoints; the JSON result has them all.`),
    ]);
  const tables = (onPage: Column[], onScreen: Column[] = onPage): Some<Block> => [
    tableOf(onPage, ON_PAGE).map(detail),
    tableOf(onScreen, ON_SCREEN).map(summary),
    absent.length > 0 && paragraph(`Never served: ${named(absent)}.`),
  ];
  if (isScrolled) return section("What readers saw", tables([label, slots]));
  return section(
    "Who is buried",
    detail(paragraph(explainLowest(shares[0]))),
    viewpointFigure(ends(shares, IN_CHART), isWeighted),
    isWeighted
      ? tables([label, slots, attention, ratio, verdict], [label, ratio, verdict])
      : tables([label, slots, lower, bounds, verdict], [label, lower, verdict]),
    detail(paragraph(isWeighted ? HOW_SURE : `${HOW_SURE} ${WITHOUT_CURVE}`)),
  );
}

const HOW_SURE =
  "Brackets hold 95% intervals. Among many viewpoints one stands out by chance, so “buried” and “favoured” need stronger evidence: " +
  "if all were treated alike, at most about one log in twenty would name any. They say where items were put, and not why.";

const WITHOUT_CURVE =
  "This log does not show how fast attention falls down a feed, so the findings are about place alone, where minus is lower. " +
  "“Attention per slot could be” covers every way that it might fall, in the feeds of this log; 1 is an even share.";

function explainLowest(lowest: LabelledShare): string {
  const { label, verdict, slotShare, attentionShare, ranksLower, ranksLowerInterval, ratioBounds } = lowest;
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
