import type { Assumption, Interval } from "@feedaudit/contract";
import type { AttentionOptions } from "../feeds/attention";
import type { MeasureName, MeasureOptions } from "../measures/measure";
import type { CurveUncertainty } from "./curve-error";
import type { ReaderDiversity } from "./reader-mixes";
import type { ExposureRefusal } from "./refusals";
import type { Spread } from "./spread";
import type { ViewpointShare } from "./viewpoint-shares";

/** With neither `severity` nor `exposure`, only displayed diversity is measured. */
export interface ServedDiversityOptions extends MeasureOptions, AttentionOptions {
  /** How many viewpoints there are. Only for `entropy` can this wait until `finish`. */
  viewpoints?: number;
  floor?: number;
  /** The error of the attention curve, which the intervals then carry. */
  uncertainty?: CurveUncertainty;
  /** Adds `randomOrder`, `byViewpoint` and `byReader`, which take a few times as long. */
  detailed?: boolean;
}

/** The diversity of served feeds, measured feed by feed. */
export interface ServedDiversityResult {
  status: "ok";
  measure: MeasureName;
  viewpoints: number;
  feeds: number;
  deepestRank: number;
  displayed: Spread;
  exposed: Spread | ExposureRefusal;
  /** The mean of displayed minus exposed; null when `exposed` is refused. */
  burial: number | null;
  burialInterval: Interval | null;
  /** Uneven attention alone lowers diversity. This is the burial of the same feeds shuffled, and what their order adds. */
  randomOrder?: { burial: number; excess: number; excessInterval: Interval };
  /** In the order of the viewpoints' numbers. */
  byViewpoint?: ViewpointShare[];
  /** Where some feed names its reader. */
  byReader?: ReaderDiversity;
  floor?: number;
  /** The exact shares of feeds under the floor, when one was given. */
  belowFloor?: { displayed: number; exposed: number | null };
  assumptions: Assumption[];
}

export const INDEPENDENT_FEEDS: Assumption = {
  code: "independent-feeds",
  message:
    "The intervals treat feeds as independent draws. They are too narrow if many feeds are alike because they share a reader or a day.",
};

export const EXACT_EXPOSURE: Assumption = {
  code: "exposure-taken-as-exact",
  message:
    "The attention of each rank is taken as exact and the same in every feed. Any error in it is not in the intervals of exposed diversity and burial.",
};

export const INDEPENDENT_READERS: Assumption = {
  code: "independent-readers",
  message:
    "The intervals allow for one reader's feeds being alike, and treat readers, and feeds that name none, as independent draws.",
};

export const SHARED_EXPOSURE: Assumption = {
  code: "exposure-alike-in-feeds",
  message: "The attention of each rank is taken to be the same in every feed. Its error is in the intervals.",
};
