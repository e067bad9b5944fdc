import { checkOptionNames, InputError, LimitError } from "@feedaudit/contract";
import {
  checkLength,
  checkNumber,
  checkNumbers,
  FINITE,
  FRACTION,
  NON_NEGATIVE,
  numberBetween,
  wholeNumber,
} from "../arguments";
import { ATTENTION_OPTIONS, type AttentionOptions, slotAttention } from "../feeds/attention";
import {
  createMeasure,
  MEASURE_OPTIONS,
  type Measure,
  type MeasureName,
  type MeasureOptions,
  measureName,
} from "../measures/measure";

/** The most slots that `rerank` fills. */
const MAX_RERANK_SLOTS = 1_000;

/** A viewpoint's name, or its number from 0. */
export type Viewpoint = string | number;

/** A share of attention: one for every viewpoint, or by viewpoint for those that have one. */
export type ShareLimit = number | Readonly<Record<Viewpoint, number>> | readonly number[];

/** Candidates, and the rules that their feed must meet. */
export interface RerankOptions extends MeasureOptions, AttentionOptions {
  /** What each candidate earns per unit of attention. */
  scores: ArrayLike<number>;
  /** Each candidate's viewpoint: all names, or all numbers. */
  viewpoints: ArrayLike<Viewpoint>;
  /** The length of the feed, if there are that many candidates. By default, every candidate is placed. */
  slots?: number;
  /** The least exposed diversity. */
  floor: number;
  /** Every viewpoint that counts, in the order of `positions`, `distances` and `target`. By default, those that occur. */
  catalogue?: readonly Viewpoint[];
  minShare?: ShareLimit;
  maxShare?: ShareLimit;
  /** Multiplies the work that the search may do. 1 by default. */
  effort?: number;
}

/** Checked options. Viewpoints are numbered by their place in `catalogue`. */
export interface Request {
  scores: Float64Array;
  viewpointOf: Int32Array;
  catalogue: Viewpoint[];
  attention: Float64Array;
  measure: Measure;
  measureName: MeasureName;
  /** Only a matrix of distances can make a measure that is not concave. */
  surelyConcave: boolean;
  floor: number;
  minShares: number[];
  maxShares: number[];
  effort: number;
}

const OPTIONS = [
  ...["scores", "viewpoints", "slots", "floor", "catalogue", "minShare", "maxShare", "effort"],
  ...MEASURE_OPTIONS,
  ...ATTENTION_OPTIONS,
];

const EFFORT = numberBetween(0, 10_000);

export function checkRequest(options: RerankOptions): Request {
  checkOptionNames(options, OPTIONS);
  const scores = checkNumbers("scores", options.scores, FINITE);
  checkNumber("scores.length", scores.length, wholeNumber(1));
  const slots = Math.min(scores.length, checkNumber("slots", options.slots ?? scores.length, wholeNumber(1)));
  if (slots > MAX_RERANK_SLOTS) {
    throw new LimitError(
      `Re-ranking is limited to ${MAX_RERANK_SLOTS} slots, and this feed has ${slots}. Rank only the top of the feed.`,
    );
  }
  const occurring = checkViewpoints("viewpoints", options.viewpoints);
  checkLength("viewpoints", options.viewpoints, scores.length);
  const catalogue = catalogueOf(options, occurring);
  return {
    scores,
    viewpointOf: placesIn(catalogue, options.viewpoints),
    catalogue,
    attention: slotAttention(options, slots),
    // The measures need two viewpoints, so a lone one counts as one of two.
    measure: createMeasure(options, Math.max(2, catalogue.length)),
    measureName: measureName(options),
    surelyConcave: options.distances === undefined,
    floor: checkNumber("floor", options.floor, NON_NEGATIVE),
    minShares: checkLimit("minShare", options.minShare, catalogue, 0),
    maxShares: checkLimit("maxShare", options.maxShare, catalogue, 1),
    effort: checkNumber("effort", options.effort ?? 1, EFFORT),
  };
}

/** The distinct viewpoints of a list. */
function checkViewpoints(argument: string, list: ArrayLike<Viewpoint>): Viewpoint[] {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list))
    throw new InputError({ argument, value: list, expected: "an array of names or of numbers" });
  const distinct = [...new Set<Viewpoint>(list as unknown as Viewpoint[])];
  const named = typeof distinct[0] === "string";
  for (const value of distinct) {
    if (named ? typeof value === "string" : Number.isInteger(value) && (value as number) >= 0) continue;
    const index = Array.from(list).findIndex((entry) => Object.is(entry, value));
    throw new InputError({ argument, index, value, expected: "all names, or all whole numbers from 0" });
  }
  return distinct;
}

function catalogueOf(options: RerankOptions, occurring: Viewpoint[]): Viewpoint[] {
  const { catalogue, measure, positions, distances, target } = options;
  if (catalogue !== undefined) {
    const distinct = checkViewpoints("catalogue", catalogue);
    if (distinct.length === catalogue.length) return distinct;
    throw new InputError({ argument: "catalogue", value: catalogue, expected: "each viewpoint once" });
  }
  const described = (positions ?? distances ?? target)?.length;
  if (typeof occurring[0] === "number") {
    if (described) return Array.from({ length: described }, (_, place) => place);
    return (occurring as number[]).sort((low, high) => low - high);
  }
  if (!described && measure !== "rao" && measure !== "gaussian") return occurring.sort();
  throw new InputError({
    argument: "catalogue",
    value: catalogue,
    expected: "every viewpoint in order, since this measure depends on which is which",
  });
}

function placesIn(catalogue: Viewpoint[], viewpoints: ArrayLike<Viewpoint>): Int32Array {
  const placeOf = new Map(catalogue.map((viewpoint, place) => [viewpoint, place]));
  const places = new Int32Array(viewpoints.length);
  for (let index = 0; index < places.length; index++) {
    const value = viewpoints[index];
    places[index] = placeOf.get(value) ?? -1;
    if (places[index] >= 0) continue;
    const expected = `one of the ${catalogue.length} viewpoints of the catalogue`;
    throw new InputError({ argument: "viewpoints", index, value, expected });
  }
  return places;
}

function checkLimit(
  argument: string,
  limit: ShareLimit | undefined,
  catalogue: Viewpoint[],
  none: number,
): number[] {
  if (limit === undefined) return catalogue.map(() => none);
  if (typeof limit === "number") return catalogue.map(() => checkNumber(argument, limit, FRACTION));
  if (!Array.isArray(limit) && Object.prototype.toString.call(limit) !== "[object Object]")
    throw new InputError({
      argument,
      value: limit,
      expected: "a share, or an object of shares by viewpoint",
    });
  const limits = catalogue.map(() => none);
  const names = catalogue.map(String);
  for (const [name, share] of Object.entries(limit)) {
    if (!names.includes(name)) {
      const expected = "a viewpoint that occurs, or that `catalogue` lists";
      throw new InputError({ argument: `a key of ${argument}`, value: name, expected });
    }
    limits[names.indexOf(name)] = checkNumber(`${argument}.${name}`, share, FRACTION);
  }
  return limits;
}
