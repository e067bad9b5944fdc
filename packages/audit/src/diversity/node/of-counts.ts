import { DigestError } from "@feedaudit/contract";
import { pooledDiversity } from "@feedaudit/ranking";
import type { Counts } from "@feedaudit/read";
import { weightingOf } from "../../exposure/attention";
import { gatedPositionBias } from "../../exposure/position-bias";
import { type LogReport, reportGroups } from "../../log-report";
import { pickOptions } from "../../option-rules";
import type { DiversityResult } from "../result";
import { explainAttention, fallUnder, givenAttention } from "./attention";
import { type DiversityOptions, MEASURE_RULES } from "./options";

/** The pooled upper bound, which is all that stored counts can give. */
export async function diversityOfCounts(
  counts: Counts,
  options: DiversityOptions,
): Promise<LogReport<DiversityResult>> {
  const { floor } = options;
  const { source, groups } = counts;
  const subject = source.files[0].path;
  if (floor !== undefined)
    throw new DigestError(
      `${subject} holds counts and no feeds, so \`floor\` cannot apply. Use it on the log.`,
    );
  const found = [...new Set(groups.flatMap(({ viewpointCounts }) => viewpointCounts?.labels ?? []))].sort();
  const labels = [...(options.viewpoints ?? found)];
  const numbers = new Map(labels.map((label, number) => [label, number]));
  const unlisted = found.find((label) => !numbers.has(label));
  if (unlisted !== undefined) {
    throw new DigestError(
      `${subject} holds the viewpoint ${JSON.stringify(unlisted)}. Add it to \`viewpoints\`.`,
    );
  }
  const given = await givenAttention(options);
  return reportGroups(counts, ({ key, tally, viewpointCounts }): DiversityResult => {
    if (!viewpointCounts)
      throw new DigestError(
        `${subject} holds no viewpoints. Make it again with \`viewpoint\`, or use the log.`,
      );
    const { ranks, impressions } = viewpointCounts;
    const attention =
      given?.(key) ??
      weightingOf({ source: "audit", exposure: gatedPositionBias({ tally }, source, options).exposure });
    const pooled = pooledDiversity({
      ...pickOptions(options, MEASURE_RULES),
      ...(attention.status === "ok" && attention.options),
      viewpoints: Array.from(
        viewpointCounts.viewpoints,
        (own) => numbers.get(viewpointCounts.labels[own]) ?? -1,
      ),
      ranks,
      impressions,
      viewpointCount: labels.length,
      feeds: tally.profiles?.feeds.reduce((sum, feeds) => sum + feeds, 0),
    });
    if (pooled.status === "refused") return pooled;
    const deepestRank = Array.from(ranks).reduce((deepest, rank) => Math.max(deepest, rank));
    return {
      ...explainAttention(pooled, attention, labels, fallUnder(attention, options).add(tally.cells)),
      deepestRank,
    };
  });
}
