import { labelled, readSavedCurve } from "@feedaudit/audit/node";
import {
  bestFeed,
  costFrontier,
  type FeedProblem,
  type SearchLimits,
  type SearchProgress,
} from "@feedaudit/ranking";
import { describeRank, type RankReport } from "@feedaudit/report";
import { type OutputFlags, splitOutputFlags, wantsFigures } from "../flags/output";
import { checkDestinations, present } from "../output/present";
import { withProgress } from "../output/progress";
import type { CommandTerminal } from "../terminal";
import { UsageError } from "../usage-error";

interface RankFlags
  extends Pick<FeedProblem, "measure" | "positions" | "target" | "slots" | "floor" | "blind" | "severity">,
    Pick<SearchLimits, "timeLimit" | "gap">,
    OutputFlags {
  relevance: number[];
  viewpoints?: string[];
  exposure?: number[] | string;
  frontier?: true;
}

/** A figure needs no proof, so a frontier that only a page asked for stops early, and at the same place each time. */
const SKETCH = { workLimit: 8_000_000, timeLimit: Infinity };

export async function rank(flags: RankFlags, terminal: CommandTerminal): Promise<void> {
  await checkDestinations(flags, []);
  const [output, { frontier: wantsFrontier, timeLimit, gap, floor, viewpoints, exposure: curve, ...given }] =
    splitOutputFlags(flags);
  const { slots, relevance, measure, positions, target } = given;
  const saved = typeof curve === "string" ? await readSavedCurve({ exposure: curve, slots }) : undefined;
  const exposure = typeof curve === "string" ? saved?.attention : curve;
  if (
    viewpoints &&
    (viewpoints.length !== relevance.length || new Set(["", ...viewpoints]).size <= relevance.length)
  )
    throw new UsageError(
      `--viewpoints needs ${relevance.length} different names, one for each value of --relevance.`,
    );
  if (exposure && exposure.length < slots) {
    throw new UsageError(
      `--exposure stops at rank ${exposure.length}. Give a value for each of the ${slots} slots.`,
    );
  }
  const stated = {
    measure: "entropy" as const,
    blind: false,
    ...(exposure ? { exposure } : { severity: 1 }),
    ...given,
  };
  const problem = {
    ...stated,
    exposure: exposure?.map((value, slot) => ({ rank: slot + 1, exposure: value })),
  };
  const report = await withProgress(terminal, async (show): Promise<RankReport> => {
    const limits = (stage: string): object => ({
      timeLimit,
      gap,
      signal: terminal.signal,
      onProgress: (progress: SearchProgress) => show(describeProgress(stage, progress)),
    });
    const best = await bestFeed({ ...problem, floor, ...limits("Searching") });
    const tracing = { ...problem, ...limits("Tracing the frontier"), ...(!wantsFrontier && SKETCH) };
    const frontier = wantsFrontier || wantsFigures(output) ? (await costFrontier(tracing)).points : undefined;
    const intervals =
      best.status === "ok"
        ? saved?.intervalsOf({ ranking: best.ranking, relevance, measure, positions, target })
        : undefined;
    return { ...best, intervals, problem: { ...stated, floor, viewpoints }, frontier };
  });
  await present({ report: labelled("rank", report), describe: describeRank }, output, terminal);
}

function describeProgress(stage: string, { seconds, gap }: SearchProgress): string {
  return `${stage}: ${seconds.toFixed(0)} s, ${gap === null ? "no feed yet" : `within ${(100 * gap).toFixed(3)}% of the best`}`;
}
