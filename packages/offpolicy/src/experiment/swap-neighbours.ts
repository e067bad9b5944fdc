import { checkOptionNames, InputError } from "@feedaudit/contract";
import { hashText } from "../statistics/hashes";

export interface SwapInput<Item> {
  /** The feed as the ranker ordered it, cut to the rows that will be served. */
  items: readonly Item[];
  /** Decides the swap, so a retried request gets the same feed. 42 and "42" are one id. */
  requestId: string | number | bigint;
  /** The share of requests to swap, from 0 to 1. Raising it keeps every swap that a lower share made. */
  share: number;
  /** Makes one experiment's swaps independent of another's on the same ids. */
  salt?: string;
}

export interface SwappedFeed<Item> {
  /** A new array, in the order to serve. */
  items: Item[];
  /** Each served item's rank before the swap, from 1. Log it on every row, swapped or not. */
  plannedRanks: number[];
}

/** Swaps one pair of neighbours, each pair as likely as any other, in a share of requests. */
export function swapNeighbours<Item>(input: SwapInput<Item>): SwappedFeed<Item> {
  checkOptionNames(input, ["items", "requestId", "share", "salt"]);
  const { items, requestId, share, salt = "" } = input;
  const check = (argument: keyof typeof input, holds: boolean, expected: string): void => {
    if (!holds) throw new InputError({ argument, value: input[argument], expected });
  };
  const isId =
    typeof requestId === "string"
      ? requestId !== ""
      : typeof requestId === "bigint" || Number.isFinite(requestId);
  check("items", Array.isArray(items), "an array");
  check("requestId", isId, "text or a number that differs between requests");
  check("share", typeof share === "number" && share >= 0 && share <= 1, "a share from 0 to 1");
  check("salt", typeof salt === "string", "text");

  const plannedRanks = Array.from(items, (_, index) => index + 1);
  const draw = (question: string): number => hashText(`${salt}\0${requestId}\0${question}`) / 2 ** 32;
  if (items.length > 1 && draw("whether") < share) {
    const upper = Math.floor(draw("where") * (items.length - 1));
    plannedRanks[upper]++;
    plannedRanks[upper + 1]--;
  }
  return { items: plannedRanks.map((rank) => items[rank - 1]), plannedRanks };
}
