import { adding, type Step } from "../step";
import { FEED, GROUP, ITEM, over, total, totalAbove, upTo } from "./windows";

// `standing.ts` and `appeal-above.ts` in `logs` explain these values and the sums that they go into.
const PRIOR_ROWS = 2;
const NEIGHBOURS = 3;
const RIVAL_DEPTH = "LEAST(12, 0.6 * (one * feed_length))";
const PRIOR_CLICKS = 1.5;
const PRIME = 1009;

/** What the steps after it need to know of each row's item. */
export function itemSteps(): Step[] {
  const height = "(0.5 - (one * place - 0.5) / feed_length)";
  const looks = total("one / true_rank", ITEM);
  return [
    adding(
      "with_items",
      "Standing: how high a row's item is served elsewhere. A row draws about 1 / rank of a look.",
      {
        standing: `(${total(height, ITEM)} - ${height}) / (${total("one", ITEM)} - 1 + ${PRIOR_ROWS})`,
        item_rank_sum: total("true_rank", ITEM),
        item_appeal: `${total("one * clicked", ITEM)} / ${looks}`,
        log_rank_offset: `LN(one * true_rank) - ${total("LN(one * true_rank) / true_rank", ITEM)} / ${looks}`,
      },
    ),
  ];
}

/** Gives each row its `neighbours` and its `rival_offset`. */
export function standingSteps(): Step[] {
  const near = (distance: number): string =>
    ["LAG", "LEAD"]
      .map((side) => `COALESCE(${side}(standing, ${distance}) ${over(FEED, "place")}, 0)`)
      .join(" + ");
  // A rival below the row would stand one place higher without it.
  const [ifAbove, ifBelow] = [1, 2].map(
    (first) => `standing * GREATEST(0, 1 - (place - ${first}) / ${RIVAL_DEPTH})`,
  );
  const sum = (terms: string[]): string => terms.join("\n      + ");
  return [
    adding("with_standing", "The standing of a row's neighbours, and of the top other rows, its rivals.", {
      neighbours: sum(upTo(NEIGHBOURS).map((distance) => `(${near(distance)}) / ${distance}`)),
      rivals: sum([totalAbove(`${ifAbove} - ${ifBelow}`), `${total(ifBelow, FEED)} - ${ifBelow}`]),
    }),
    adding("with_rivals", "Rivals are compared within item and feed length.", {
      rival_offset: `rivals - AVG(rivals) ${over([...ITEM, "feed_length"])}`,
    }),
  ];
}

/** Gives each row its `appeal_above`, and the `half` of the feeds that it is compared within. */
export function appealSteps(): Step[] {
  const inOtherHalf = (value: string): string =>
    `(half * ${total(`(1 - half) * ${value}`, ITEM)} + (1 - half) * ${total(`half * ${value}`, ITEM)})`;
  return [
    adding("halved", "Feeds are parted in two by what they served.", {
      half: `MOD(MOD(${total(`true_rank * MOD(item_rank_sum, ${PRIME})`, FEED)}, ${PRIME}), 2)`,
      prior_looks: `${PRIOR_CLICKS} * ${total("one / true_rank", GROUP)} / GREATEST(1, ${total("clicked", GROUP)})`,
    }),
    adding("with_appeal", "An item's appeal is learnt on the other half.", {
      appeal: `(${inOtherHalf("one * clicked")} + ${PRIOR_CLICKS})\n      / (${inOtherHalf("one / true_rank")} + prior_looks)`,
    }),
    adding("with_appeal_above", "The clicks that the rows above would be expected to draw.", {
      appeal_above: totalAbove("appeal / true_rank"),
    }),
  ];
}
