import { READER_NAMES } from "@feedaudit/digest/internal";
import { readerRule } from "../query/id-rules";
import { localTimeRule } from "../query/local-time-rule";
import {
  clickRule,
  displayedRule,
  finiteRule,
  probabilityRule,
  type RuleMaker,
  rankRule,
  rewardRule,
  targetRankRule,
} from "../query/value-rules";

/** The typed array that holds a role's values, with the layout of the SQL type that its rule gives. */
type ArrayOf = typeof Uint8Array | typeof Uint16Array | typeof Uint32Array | typeof Float64Array;

/** All that the reader knows about one thing that a column can mean. */
export interface RoleSpec<Field extends string = string, Values extends ArrayOf = ArrayOf> {
  /** Tiers of usual names. A tier is tried only when no column has a name from an earlier one. */
  names: readonly string[];
  /** How its values are checked, and where a batch has them. Roles that are numbered by key have none. */
  values?: { rule: RuleMaker; field: Field; array: Values };
  /** What messages call it, if not its own name. */
  noun?: string;
  /** For the message that no such column was found: why one is needed, and what else would do. */
  whyNeeded?: string;
  otherWays?: string;
  /** Options that give its values in place of a column. */
  joinedBy?: readonly ("clickLog" | "clickedItem" | "clickedRank" | "labels" | "targetLog")[];
  /** Where a row lists a whole feed, one value may stand for all its entries. */
  mayBePerFeed?: boolean;
  /** Logs have such a column for reasons of their own. One that was only guessed is dropped if it is unusable. */
  isIncidental?: boolean;
  /** A digest can be made with it. */
  isInDigest?: boolean;
}

function role<Field extends string = never, Values extends ArrayOf = never>(
  spec: RoleSpec<Field, Values>,
): RoleSpec<Field, Values> {
  return spec;
}

/** Every role. Options, their checks, the search for columns, value rules and the fields of a batch follow from it. */
export const ROLES = {
  feed: role({
    names: [
      `feed feed_id session session_id impression_id request_id req_id search_id srch_id serp_id slate slate_id
       list_id ranking_id pageview_id page_view_id page_load_id recommendation_id`,
      `request search serp impression imp_id rec_id reco_id view_id display_id query_no search_uuid request_uuid
       session_uuid session_key sid attribution_token`,
    ],
    isInDigest: true,
  }),
  item: role({
    names: [
      `item item_id doc doc_id document document_id url_id article_id product_id news_id content_id listing_id
       video_id result_id prop_id`,
      `url url_md5 article product sku sku_id asin listing result hotel_id property_id post_id story_id movie_id
       track_id song_id job_id ad_id offer_id object_id entity_id candidate candidate_id doc_no item_key item_idx
       impressions impressed_items shown_items displayed_items recommendations recommended_items items_shown`,
      "arm arm_id action_id chosen_action",
      "action",
    ],
    whyNeeded: "A log must say which item each impression showed",
    otherWays: "a row's list of items with `item` and `listSeparator`",
    isInDigest: true,
  }),
  /** The position that was served, from 0 or 1. Several columns, as in `page,position`, are read in that order. */
  rank: role({
    names: [
      "rank position",
      `pos slot ranking rank_position result_rank result_position item_rank item_position doc_rank doc_position
       display_rank display_position displayed_rank displayed_position served_rank served_position logged_rank
       logged_position list_position list_index serp_position serp_rank search_position search_rank feed_position
       product_position impression_position position_index slot_index slot_position ordinal`,
    ],
    values: { rule: rankRule, field: "ranks", array: Uint16Array },
    whyNeeded: "A log must say at which position each item was served",
    otherWays: "pass `listSeparator` if each row holds a feed as text",
    isInDigest: true,
  }),
  /** A flag or a count of clicks. */
  click: role({
    names: [
      "click clicked is_click is_clicked was_clicked has_click has_clicked click_bool click_flag",
      "click_count num_clicks n_clicks click_label did_click user_clicked clk",
      "label",
    ],
    values: { rule: clickRule, field: "clicks", array: Uint8Array },
    otherWays: "give clicks with `clickedItem`, `clickedRank` or `clickLog`",
    joinedBy: ["clickLog", "clickedItem", "clickedRank"],
    isInDigest: true,
  }),
  /** A flag, or a time on screen. */
  displayed: role({
    names: [
      "displayed is_displayed was_displayed displayed_time shown is_shown was_shown",
      "seen is_seen was_seen visible is_visible viewable in_view in_viewport viewport_time",
    ],
    values: { rule: displayedRule, field: "displayed", array: Uint8Array },
    noun: "display flag or time",
    isInDigest: true,
  }),
  /** A label, in the log or in the file of `labels`. */
  viewpoint: role({
    names: ["viewpoint viewpoint_id", "stance leaning", "topic topic_id category category_id genre section"],
    otherWays: "give a file of them with `labels`",
    joinedBy: ["labels"],
    isInDigest: true,
  }),
  /** The chance that the logged policy had of this choice. */
  propensity: role({
    names: [
      "propensity propensity_score logging_propensity logged_propensity",
      "pscore action_prob action_probability logging_prob logging_probability",
    ],
    values: { rule: probabilityRule, field: "propensities", array: Float64Array },
  }),
  /** The chance that the target policy has of this choice. */
  targetPropensity: role({
    names: ["target_propensity target_propensity_score"],
    values: { rule: probabilityRule, field: "targetPropensities", array: Float64Array },
  }),
  /** What an impression earned. In a log of events, it may name an event. */
  reward: role({ names: ["reward"], values: { rule: rewardRule, field: "rewards", array: Float64Array } }),
  /** The score that the logged ranker gave. */
  score: role({
    names: [
      "score",
      "ranker_score ranking_score rank_score rerank_score final_score",
      "model_score ml_score ltr_score predicted_score prediction_score",
      "predicted_ctr pred_ctr pctr",
    ],
    values: { rule: finiteRule, field: "scores", array: Float64Array },
    isIncidental: true,
    isInDigest: true,
  }),
  /** The target's rank. A batch has it from 1, or NaN where the target would not show the item. */
  targetRank: role({
    names: ["target_rank target_position new_rank new_position proposed_rank proposed_position"],
    values: { rule: targetRankRule, field: "targetRanks", array: Float64Array },
    joinedBy: ["targetLog"],
  }),
  /** The score by which the target orders each feed. */
  targetScore: role({
    names: ["target_score"],
    values: { rule: finiteRule, field: "targetScores", array: Float64Array },
    joinedBy: ["targetLog"],
  }),
  /** Who saw the feed. A batch has a hash of the id that is alike in every format, or 0 where it is empty. */
  reader: role({
    names: READER_NAMES,
    values: { rule: readerRule, field: "readers", array: Uint32Array },
    mayBePerFeed: true,
    isIncidental: true,
    isInDigest: true,
  }),
  /** When the feed was served. A batch has whole milliseconds since 1970 in UTC, or NaN where it is empty. */
  time: role({
    names: [
      "timestamp",
      "impression_time impression_timestamp request_time request_timestamp served_at",
      "event_time event_timestamp event_ts",
      "date_time ts timestamp_ms time_ms unix_time",
      "time created_at logged_at",
      "date event_date dt",
    ],
    values: { rule: localTimeRule, field: "times", array: Float64Array },
    whyNeeded: "`every` goes by when each feed was served",
    otherWays: "split by a column of periods with `by`",
    mayBePerFeed: true,
    isIncidental: true,
  }),
  /** The rank before a random swap. It has no usual name, and counts from where the served ranks do. */
  plannedRank: role({ names: [], values: { rule: rankRule, field: "plannedRanks", array: Uint16Array } }),
};

type Roles = typeof ROLES;

/** What a column can mean. */
export type Role = keyof Roles;

/** The roles that one column fills with one value for each impression. */
export type ValueRole = Exclude<Role, "feed" | "item">;

export const VALUE_ROLES = Object.keys(ROLES).filter(
  (name) => name !== "feed" && name !== "item",
) as ValueRole[];

/** An option for each role that is named by just its column. */
export type RoleOptions = { [Name in keyof Roles as Exclude<Name, "feed" | "item" | "score">]?: string };

type ValuesOf<Name extends Role> = NonNullable<Roles[Name]["values"]>;

/** A batch's array for each role that has one. */
export type RoleFields = {
  [Name in keyof Roles as ValuesOf<Name>["field"]]?: ValuesOf<Name>["array"]["prototype"];
};

/** The column that the options name for a role. */
export function columnOption(
  options: RoleOptions & { score?: { column: string } },
  name: ValueRole,
): string | undefined {
  return name === "score" ? options.score?.column : options[name];
}
