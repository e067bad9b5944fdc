import { type Refusal, refuse } from "@feedaudit/contract";
import { type ExposureWeight, exposureWeights } from "@feedaudit/offpolicy";
import type { AuditResult, ReaderModel } from "./result";

/** Exposure and its inverse at one rank. From a `reader-model`, they are means over the feeds as served. */
export interface RankWeight extends Omit<ExposureWeight, "source"> {
  source: ExposureWeight["source"] | "reader-model";
}

/** Standard errors on each side of a 95% interval. */
const CRITICAL = 1.96;

/** The mean look at each rank as served, relative to the top. */
function readerWeights({ looksByRank }: ReaderModel): RankWeight[] {
  const [top] = looksByRank;
  const hasOffsets = looksByRank.some(({ offset }) => offset > 0);
  return looksByRank.map(({ rank, looks, logError, offset }) => {
    const exposure = looks / top.looks;
    // An error in the level of all looks cancels in the ratio.
    const margin = Math.exp(CRITICAL * Math.sqrt(Math.max(0, logError ** 2 - top.logError ** 2)));
    return {
      rank,
      exposure,
      exposureLow: exposure / margin,
      exposureHigh: exposure * margin,
      weight: 1 / exposure,
      source: "reader-model",
      ...(hasOffsets && { offset }),
    };
  });
}

/** The weights for training a ranker, from an audit's exposure or else from its model of the readers. */
export function rankWeights({
  exposure,
  readers,
}: AuditResult): { status: "ok"; weights: RankWeight[] } | Refusal {
  if (exposure.status === "ok") {
    return exposure.rerankingRefusal?.reason === "order-not-established"
      ? refuse("order-not-established", "Display falls with rank, but clicks do not.")
      : { status: "ok", weights: exposureWeights({ exposure }) };
  }
  if (readers?.status === "ok") return { status: "ok", weights: readerWeights(readers) };
  return refuse(
    exposure.reason,
    `Exposure was refused (${exposure.reason}).${readers ? ` ${readers.message}` : ""}`,
  );
}
