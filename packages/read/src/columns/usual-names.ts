import { ROLES, type Role, type RoleSpec } from "./roles";

/** What a column can be recognised as: a role, or something that helps to fill one. */
export type Meaning = Role | "query" | "clickedItem" | "clickedRank" | "event" | "impressionCount" | "page";

/** A name without its case, spaces and punctuation. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function stem(name: string): string {
  return plainName(name).replace(/ies$/, "y").replace(/s$/, "");
}

/** The tiers of usual names for the columns that help to fill a role. */
const HELPERS: Record<Exclude<Meaning, Role>, string[]> = {
  clickedItem: [
    `clicked_item clicked_item_id clicked_id clicked_doc clicked_doc_id clicked_url clicked_article
     clicked_article_id clicked_product clicked_product_id clicked_result items_clicked item_ids_clicked`,
  ],
  clickedRank: [
    "clicked_rank clicked_position click_rank click_position clicked_slot clicked_index positions_clicked",
  ],
  impressionCount: [
    "impressions impression_count n_impressions num_impressions total_impressions imps impr",
    "views view_count n_views num_views total_views shows displays exposures times_shown shown served count n",
  ],
  page: ["page page_number page_no page_num page_index page_idx", "row row_index row_number row_no"],
  event: ["event event_type event_name", "action action_type action_name interaction_type"],
  query: [
    "query query_id",
    "qid query_md5 query_hash query_text query_string search_query search_term user_query",
    `search_keyword search_text search_string search_phrase search_word search_key query_term query_key query_str
     query_norm normalized_query normalised_query raw_query`,
    "keyword keyword_id",
    "kw q",
  ],
};

const MEANINGS: [string, RoleSpec][] = [
  ...Object.entries(ROLES),
  ...Object.entries(HELPERS).map(([meaning, names]): [string, RoleSpec] => [meaning, { names }]),
];

const stemsOf = ({ names }: RoleSpec): string[][] => names.map((tier) => tier.split(/\s+/).map(stem));
const STEMS = new Map(MEANINGS.map(([meaning, spec]) => [meaning, stemsOf(spec)]));
/** The title above a table often has words such as "Date", "Time" and "User", so those do not mark a header. */
const HEADER_STEMS = new Set(
  MEANINGS.flatMap(([meaning, spec]) =>
    spec.mayBePerFeed || meaning === "page" ? [] : stemsOf(spec).flat(),
  ),
);

/** The best tier that `name` is in for this meaning, or infinity. A struct's member counts by its last parts too. */
export function tierOf(name: string, meaning: Meaning): number {
  const parts = name.split(".");
  const [parent = "", member] = ["", ...parts].slice(-2);
  const stems = [stem(name), stem(member), stem(parent) + stem(member)];
  if (stem(member) === "id") stems.push(stem(parent));
  const tier = STEMS.get(meaning)?.findIndex((names) => stems.some((each) => names.includes(each))) ?? -1;
  return tier < 0 ? Number.POSITIVE_INFINITY : tier;
}

/** Whether this name is as usual for a grade of relevance as for a click. */
export function mayBeGrade(name: string): boolean {
  return tierOf(name, "click") === ROLES.click.names.indexOf("label");
}

/** Makes a test of whether a header is likely to hold a name: a usual one, or one of those that options give. */
export function knownNames(named: readonly string[]): (name: string) => boolean {
  const plain = named.map(plainName);
  return (name) => HEADER_STEMS.has(stem(name)) || plain.includes(plainName(name));
}

/**
 * Which columns of an item key belong to the query. The item's own id is the last one that has no query's name, and
 * the others say what it was served for.
 */
export function queryParts(names: readonly string[]): boolean[] {
  const own = names.findLastIndex((name) => !Number.isFinite(tierOf(name, "query")));
  return names.map((_, part) => part !== (own < 0 ? names.length - 1 : own));
}
