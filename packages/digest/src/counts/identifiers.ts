import { InputError } from "@feedaudit/contract";
import { sum } from "@feedaudit/logs";
import type { CountGroup } from "./group";

// Group keys and viewpoint labels are stored as text, so counts that will be shared must take neither from an identifier.

export type TextRole = "by" | "viewpoint";

const PERSON = "user|reader|visitor|customer|member|account";
/** Usual names of columns that identify a person, a visit, a query or an item, in lower case without separators. */
const IDENTIFIER = new RegExp(
  `^((${PERSON}|cookie|session|feed|impression|request|query|item|doc|url|email|ip)(id|no|md5|hash|key|address|text)?` +
    `|(${PERSON}|client)(e?mail|phone|ip|name|login)(address|number)?` +
    "|(device|client|search|article|product)id|[ug]?u?id)s?$",
);

// The warehouse query applies the rules below too, so the patterns keep to what every engine reads alike.

/** An e-mail address, anywhere in a value. One is too many. */
export const ADDRESS = "[A-Za-z0-9._+-]@[A-Za-z0-9-]+([.][A-Za-z0-9-]+)*[.][A-Za-z]{2}";
/** A UUID, a hash or a long number, an IP address, or a phone number. A few may be an experiment's arms. */
export const OPAQUE_ID =
  "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}|[0-9a-fA-F]{16}|^[0-9]{1,3}([.][0-9]{1,3}){3}$|^([0-9a-fA-F]{0,4}:){3,7}[0-9a-fA-F]{0,4}$|^[+][0-9][0-9 ()-]{7,}$";
/** Up to this many values are categories, unless one is an address. */
export const FEW_VALUES = 20;
/** A value is rare with fewer feeds than this, or with less than one feed in `RARE_ONE_IN`. */
export const FEW_FEEDS = 50;
export const RARE_ONE_IN = 1000;
/** With this many labels for each item, a label names its item. */
export const ITEM_SHARE = 0.9;

const WANTED = { by: "a surface or an arm", viewpoint: "a category that many items share" };

function refuse(role: TextRole, column: string | undefined, why: string): never {
  const expected = `${WANTED[role]}. The values of this column would be stored as text, and ${why}`;
  throw new InputError({ argument: role, value: column, expected });
}

/** Refuses a column that is the whole feed or item key, or that is named like an identifier. */
export function checkStoredName(
  role: TextRole,
  column: string,
  keys: { feed?: readonly string[]; item?: readonly string[] },
): void {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, "");
  const isWholeKey = [keys.feed, keys.item].some(
    (key) => key?.length === 1 && plain(key[0]) === plain(column),
  );
  if (isWholeKey || IDENTIFIER.test(plain(column))) refuse(role, column, "it looks like an identifier");
}

/** One column's distinct values. */
interface StoredValues {
  texts: string[];
  /** The feeds with each value, if no feed has two. */
  feeds?: number[];
  /** The number of items, if the values describe items. */
  items?: number;
}

function whyIdentifying({ texts, feeds = [], items = Infinity }: StoredValues): string | undefined {
  const count = (pattern: string): number => texts.filter(RegExp.prototype.test, new RegExp(pattern)).length;
  if (count(ADDRESS) > 0) return "they include e-mail addresses, which are identifiers";
  if (texts.length <= FEW_VALUES) return undefined;
  const values = `its ${texts.length.toLocaleString("en-US")} values`;
  if (count(OPAQUE_ID) > FEW_VALUES) return `${values} look like identifiers`;
  const all = sum(feeds);
  const inRare = sum(feeds.filter((own) => own < FEW_FEEDS || own * RARE_ONE_IN < all));
  if (2 * inRare > all)
    return `${values} have so few feeds each that they may be identifiers of readers or visits`;
  return texts.length >= ITEM_SHARE * items
    ? `${values} are about one for each item, like identifiers`
    : undefined;
}

/** Refuses group keys or labels that look like identifiers. Give `feedsByLabel` if no feed has two labels. */
export function checkStoredValues(
  groups: readonly CountGroup[],
  { columns, periods }: { columns: Partial<Record<TextRole, string[]>>; periods?: object },
  feedsByLabel?: number[],
): void {
  const feedsByKey = new Map<string, number>();
  for (const { key, tally } of groups) {
    if (key === null) continue;
    // A period identifies no one.
    const value = periods ? key.replace(/ ?\S+$/, "") : key;
    const feeds = tally.profiles ? sum(tally.profiles.feeds) : tally.totals.impressions;
    feedsByKey.set(value, (feedsByKey.get(value) ?? 0) + feeds);
  }
  const values: Record<TextRole, StoredValues> = {
    by: { texts: [...feedsByKey.keys()], feeds: [...feedsByKey.values()] },
    viewpoint: {
      texts: [...new Set(groups.flatMap(({ viewpointCounts }) => viewpointCounts?.labels ?? []))],
      feeds: feedsByLabel,
      items: groups.reduce((most, { tally }) => Math.max(most, tally.totals.items), 0),
    },
  };
  for (const role of ["by", "viewpoint"] as const) {
    const why = whyIdentifying(values[role]);
    if (why) refuse(role, columns[role]?.[0], why);
  }
}
