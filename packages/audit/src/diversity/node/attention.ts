import { type Refusal, refuse } from "@feedaudit/contract";
import { compareEstimates } from "@feedaudit/offpolicy";
import type { PooledDiversity, ServedDiversityResult } from "@feedaudit/ranking";
import type { LogHandle, Source, Surveyed } from "@feedaudit/read";
import { type Weighting, weightingOf } from "../../exposure/attention";
import { ClickFall } from "../../exposure/click-fall";
import { givenBasis } from "../../exposure/node/given-basis";
import { noFold, surveyForExposure } from "../../exposure/node/survey-log";
import { gatedPositionBias } from "../../exposure/position-bias";
import { periodsByStream } from "../../watch/periods";
import type { DiversityBasis } from "../result";
import type { DiversityOptions } from "./options";

/** A group's attention, or why only displayed diversity can be measured. */
export type AttentionOf = (key: string | null) => Weighting | Refusal;

const SEEN: Weighting = {
  status: "ok",
  options: { severity: 0 },
  attention: { source: "scrolled" },
  assumptions: [
    {
      code: "length-scrolled",
      message: "Each feed ends where its reader stopped, so every logged row was seen, and counts alike.",
    },
  ],
};

/** Attention that needs no estimate. A scrolled log has already lost the rows that a curve would discount. */
export async function givenAttention(options: DiversityOptions): Promise<AttentionOf | undefined> {
  if (options.length === "scrolled") return () => SEEN;
  const given = await givenBasis(options);
  return given && ((key) => weightingOf(given(key)));
}

const NO_CLICKS = refuse(
  "counts-missing",
  "Exposure is estimated from items and clicks, and one was not found. Name them with `item` and `click`.",
);

/** A false alarm puts the noise of separate curves into the periods' figures, so it must be rare. */
const CHANGE_LEVEL = 0.99;

/**
 * Each group's exposure. Feeds are weighted as they are read, so this costs a first pass. Periods share the whole log's
 * curve unless it changed, since the noise of a curve for each would hide what changed in the feeds.
 */
export async function loggedAttention(
  log: LogHandle,
  options: DiversityOptions,
): Promise<{ source: Source; attentionOf: AttentionOf }> {
  const columns = noFold({ item: "optional", click: "optional" });
  const { source, groups } = await surveyForExposure(log, options, columns);
  const hasClicks =
    source.columns.click && (source.columns.item ?? source.columns.plannedRank ?? options.randomised);
  if (!hasClicks) return { source, attentionOf: () => weightingOf({ source: "audit", exposure: NO_CLICKS }) };
  const own = groups.map(({ key, survey }) => ({ key, ...gatedPositionBias(survey, source, options) }));
  const choices = new Map(own.map(({ key, exposure }) => [key, weightingOf({ source: "audit", exposure })]));
  let streams: Surveyed<null> | undefined;
  for (const [stream, periods] of periodsByStream(source, own)) {
    if (periods.length < 2) continue;
    const estimates = periods.flatMap(({ severity }) => (severity.status === "ok" ? severity : []));
    if (estimates.length > 1 && compareEstimates({ estimates, level: CHANGE_LEVEL }).verdict === "differ") {
      for (const { key, exposure } of periods)
        choices.set(key, weightingOf({ source: "audit", exposure }, "changed"));
      continue;
    }
    streams ??= await surveyForExposure(log, options, columns, { ungrouped: true });
    const whole = streams.groups.find(({ key }) => key === stream) as Surveyed<null>["groups"][number];
    const { exposure } = gatedPositionBias(whole.survey, streams.source, options);
    if (exposure.status === "refused") continue;
    const shared = weightingOf({ source: "audit", exposure }, "shared");
    for (const { key } of periods) choices.set(key, shared);
  }
  return { source, attentionOf: (key) => choices.get(key) as Weighting | Refusal };
}

/** The check of attention that was given, and not measured on this log. */
export function fallUnder(weighting: Weighting | Refusal, options: DiversityOptions): ClickFall {
  return new ClickFall({ ...options, saved: weighting.status === "ok" ? weighting.saved : undefined });
}

/** Adds where attention came from, or the audit's reason that there is none. */
export function explainAttention<Result extends ServedDiversityResult | PooledDiversity>(
  result: Result,
  weighting: Weighting | Refusal,
  viewpointLabels: string[],
  fall: ClickFall,
): Result & Omit<DiversityBasis, "deepestRank"> {
  const own = "assumptions" in result ? result.assumptions : [];
  const { attention, assumptions = [] } = weighting.status === "ok" ? weighting : {};
  return Object.assign(
    { ...result, viewpointLabels, attention, assumptions: [...fall.doubts(), ...assumptions, ...own] },
    weighting.status === "refused" && { exposed: weighting },
  );
}
