import type { LookSource } from "@feedaudit/clickmodels";
import type { Interval } from "@feedaudit/contract";
import type { FeedSample, Survey } from "@feedaudit/logs";
import { curveShifts, type GroupEstimate } from "@feedaudit/offpolicy";

export interface ClicksPerLookInput {
  survey: Survey;
  looks: LookSource;
  /** Whether other logs rest on the same curve. */
  isShared?: boolean;
}

/** With fewer clicks, or fewer feeds or readers, their own spread says too little about the error. */
const ENOUGH = 20;
const [LEVEL, NORMAL] = [0.95, 1.96];

/** The variance of a sum over the log's rows, from a sample of its feeds, and how many independent units are behind it. */
function clustered(
  { feedOffsets, readers, share }: FeedSample,
  residualAt: (row: number) => number,
): { variance: number; units: number } {
  const byUnit = new Map<number, number>();
  let alone = 0;
  for (let feed = 0; feed < feedOffsets.length - 1; feed++) {
    let residual = 0;
    for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++) residual += residualAt(row);
    alone += residual ** 2;
    const unit = readers?.[feedOffsets[feed]] || -1 - feed;
    byUnit.set(unit, (byUnit.get(unit) ?? 0) + residual);
  }
  let together = 0;
  for (const residual of byUnit.values()) together += residual ** 2;
  // A feed is sampled with chance `share`, and two feeds of one reader with its square.
  return { variance: alone / share + Math.max(0, together - alone) / share ** 2, units: byUnit.size };
}

/**
 * The mean relevance of what readers looked at: clicks over the looks that a curve gives their ranks. Undefined for a
 * very small log, and where looks depend on the rows above or clicks on trust, whose errors it could not carry.
 */
export function clicksPerLook({ survey, looks, isShared }: ClicksPerLookInput): GroupEstimate | undefined {
  const { severity, exposure } = looks;
  if (looks.model || exposure?.offsets) return undefined;
  const { ranks, impressions, clicks } = survey.tally.cells;
  const deepest = ranks.reduce((most, rank) => Math.max(most, rank), 0);
  const [chances, looksAt] = [0, 1].map(() => new Float64Array(deepest + 1));
  if (severity !== undefined) for (let rank = 1; rank <= deepest; rank++) chances[rank] = rank ** -severity;
  for (const point of exposure?.curve ?? []) chances[point.rank] = point.exposure;
  let counted = 0;
  for (let cell = 0; cell < ranks.length; cell++) {
    looksAt[ranks[cell]] += impressions[cell] * chances[ranks[cell]];
    if (chances[ranks[cell]] > 0) counted += clicks[cell];
  }
  const allLooks = looksAt.reduce((sum, count) => sum + count, 0);
  const estimate = counted / allLooks;
  const { sample } = survey;
  const { variance, units } = sample
    ? clustered(sample, (row) => {
        const rank = sample.ranks[row];
        return chances[rank] > 0 ? sample.clicks[row] - estimate * chances[rank] : 0;
      })
    : { variance: survey.tally.totals.clicks, units: survey.tally.totals.impressions };
  if (counted < ENOUGH || units < ENOUGH) return undefined;

  // The second term approximates Student's t. The interval is on the log scale, since the figure is a ratio of counts.
  const ownMargin = ((NORMAL + 2.4 / (units - 1)) * Math.sqrt((variance * units) / (units - 1))) / allLooks;
  const within = (margin: number): Interval => {
    const factor = Math.exp(margin / estimate);
    return { low: estimate / factor, high: estimate * factor, level: LEVEL };
  };
  const gradient = looksAt.map((count) => (-estimate * count) / allLooks);
  const ofCurve =
    exposure?.uncertainty && curveShifts({ ...exposure, uncertainty: exposure.uncertainty })(gradient);
  return {
    estimate,
    interval: within(Math.hypot(ownMargin, NORMAL * Math.hypot(...(ofCurve?.shifts ?? [])))),
    degrees: units - 1,
    ...(isShared && ofCurve && { onCurve: { ...ofCurve, interval: within(ownMargin) } }),
  };
}
