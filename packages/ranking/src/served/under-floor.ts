import { checkOptionNames } from "@feedaudit/contract";
import { checkNumber, NON_NEGATIVE, POSITIVE, wholeNumber } from "../arguments";
import { ATTENTION_OPTIONS, type AttentionOptions, attentionCurve } from "../feeds/attention";
import { meetsFloor } from "../measures/floor";
import { createMeasure, MEASURE_OPTIONS, type MeasureOptions } from "../measures/measure";
import { FeedMix } from "./feed-mix";
import { checkBatch, checkLabelCount, type ServedFeeds } from "./served-feeds";

/** Diversity is exposed if attention is given, and otherwise displayed. */
export interface FloorOptions extends MeasureOptions, AttentionOptions {
  viewpoints: number;
  floor: number;
}

/** Makes a function that finds a batch's feeds under the floor, each with its index and its diversity. */
export function feedsUnderFloor(
  options: FloorOptions,
): (batch: ServedFeeds) => { feed: number; diversity: number }[] {
  checkOptionNames(options, ["viewpoints", "floor", ...MEASURE_OPTIONS, ...ATTENTION_OPTIONS]);
  const viewpoints = checkNumber("viewpoints", options.viewpoints, wholeNumber(2));
  checkLabelCount(viewpoints);
  const floor = checkNumber("floor", options.floor, NON_NEGATIVE);
  const measure = createMeasure(options, viewpoints);
  const mix = new FeedMix(attentionCurve(options) ?? ((): number => 1), viewpoints);
  return (batch) => {
    checkBatch(batch);
    mix.prepare(batch);
    const { feedOffsets } = batch;
    const under = [];
    for (let feed = 0; feed < feedOffsets.length - 1; feed++) {
      mix.read(batch, feedOffsets[feed], feedOffsets[feed + 1]);
      checkNumber("the total attention of a feed", mix.totalAttention, POSITIVE);
      const diversity = mix.diversity(measure, true);
      if (!meetsFloor(diversity, floor)) under.push({ feed, diversity });
    }
    return under;
  };
}
