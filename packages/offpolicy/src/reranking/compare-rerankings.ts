import { type Estimate, InputError, type Refusal, refuse } from "@feedaudit/contract";
import { checkFitted } from "../fitted/check-fitted";
import { COUNT, checkNumber, type Domain } from "../input/columns";
import { sumOf } from "../statistics/algebra";
import { levelOfEach, pairsOf, verdictOnCost, verdictOnGain } from "../statistics/comparisons";
import { checkLevel } from "../statistics/intervals";
import { rerankingAssumptions } from "./assumptions";
import { checkBlankFeeds } from "./blank-feeds";
import { valueByQuery } from "./by-query";
import type {
  ComparedRerankings,
  FeedEnds,
  RerankingEvaluation,
  RerankingOptions,
  RerankingRefusal,
} from "./evaluation";
import { curveTable, type ExposureTable, powerLawTable } from "./exposure-table";
import { criticalFor } from "./margins";
import type { RerankedLog } from "./reranked-log";
import { sweepSeverity } from "./sensitivity";
import { type Moves, SERVED, summarise } from "./summary";
import { NOT_SHOWN } from "./target-ranks";
import { Valuation } from "./valuation";

const SEVERITY: Domain = { min: -10, max: 10, whole: false, expected: "a number from -10 to 10" };

function checkSize(
  { units, uncoveredUnits, rewardedUnits, targets }: RerankedLog,
  unit: string,
): Refusal<"no-overlap" | "too-little-data"> | undefined {
  if (units === 0 && uncoveredUnits > 0) {
    return refuse(
      "no-overlap",
      targets.length === 1
        ? `The target covers no ${unit} here. Give it ranks for some of them.`
        : `No ${unit} here is covered by every target. Run them all on the same feeds, or evaluate each alone.`,
    );
  }
  if (rewardedUnits === 0) {
    return refuse(
      "too-little-data",
      `No ${unit} has a reward, so a cost as a share of it is undefined. A longer log would answer.`,
    );
  }
  if (units > 1) return undefined;
  return refuse(
    "too-little-data",
    `There is one ${unit}, and an interval needs two. A longer log would answer.`,
  );
}

/** A row that stays put, or is not shown, needs no exposure. */
function checkOverlap({ from, to }: Moves, table: ExposureTable): Refusal<"no-overlap"> | undefined {
  let rank = Infinity;
  for (let at = 0; at < from.length; at++) {
    if (to[at] === NOT_SHOWN || to[at] === from[at]) continue;
    if (Number.isNaN(table[to[at]])) rank = Math.min(rank, to[at]);
    if (Number.isNaN(table[from[at]])) rank = Math.min(rank, from[at]);
  }
  if (rank === Infinity) return undefined;
  return refuse(
    "no-overlap",
    `The target moves rows to or from rank ${rank}, whose exposure the log does not give. Keep the target to the ranks that have one, or posit a curve with \`severity\`.`,
  );
}

const SCORES_ON_SCROLLED = refuse(
  "no-overlap",
  "The log stops where each reader stopped, so scores cannot rank the rows below that point. Give each row's rank in the whole target feed instead.",
);

const CANCELS_OUT = refuse(
  "too-little-data",
  "The logged value cannot be told from 0, so a cost as a share of it means nothing. Evaluate gains and losses apart.",
);

function rowsNotShown({ to, sums }: Moves): number {
  let rows = 0;
  for (let at = 0; at < to.length; at++) if (to[at] === NOT_SHOWN) rows += sums[at];
  return rows;
}

function refuseAll<Each extends Refusal>(names: readonly string[], refusals: Each[]): Each {
  if (refusals.every(({ reason }) => reason === refusals[0].reason)) return refusals[0];
  const messages = refusals.map(({ message }, index) => `For ${JSON.stringify(names[index])}: ${message}`);
  return { ...refusals[0], message: messages.join(" ") };
}

/** Every target against the served order and every other. It is a refusal only if every target is refused. */
export function compareRerankings<Reason extends string>(
  log: RerankedLog,
  { names, hasFeeds, length }: FeedEnds & { names: readonly string[]; hasFeeds: boolean },
  options: RerankingOptions<Reason>,
): ComparedRerankings | RerankingRefusal<Reason> {
  const { severity, unservedSlots, cells } = options;
  const exposure =
    (options.exposure?.status !== "refused" && options.exposure?.forClicks) || options.exposure;
  if (unservedSlots !== undefined) checkNumber("unservedSlots", unservedSlots, COUNT);
  if ((exposure === undefined) === (severity === undefined))
    throw new InputError({
      argument: "severity",
      value: severity,
      expected: "either a severity or an exposure",
    });
  if (exposure?.status === "refused") return exposure;
  if (exposure?.rerankingRefusal) return exposure.rerankingRefusal;
  const inherited = exposure?.assumptions ?? [];
  const scrolled = length === "scrolled" || inherited.some(({ code }) => code === "length-scrolled");
  const table = exposure
    ? curveTable(exposure, log.depth)
    : powerLawTable(checkNumber("severity", severity as number, SEVERITY), log.depth);
  const level = checkLevel(options.level ?? exposure?.curve[0]?.interval?.level);
  const unit = hasFeeds ? "feed" : "impression";
  const summary = summarise(log, { scrolled, unservedSlots });
  const tooSmall = checkSize(log, unit);
  const refusals = log.targets.map(
    (target, index) =>
      (scrolled && target.usedScores ? SCORES_ON_SCROLLED : undefined) ??
      checkBlankFeeds(log, target) ??
      checkOverlap(summary.sides[index + 1].rows, table) ??
      tooSmall,
  );
  if (refusals.every((refusal) => refusal !== undefined)) return refuseAll(names, refusals);

  const pairs = pairsOf(names.length);
  const alone = criticalFor(level, log.rewardedUnits);
  const jointly = {
    ...criticalFor(levelOfEach(level, names.length + pairs.length), log.rewardedUnits),
    level,
  };
  const valuation = new Valuation(summary, table, exposure);
  const logged = valuation.value(SERVED, alone);
  if (logged.interval.low <= 0 && logged.interval.high >= 0 && log.lowestReward < 0) return CANCELS_OUT;
  const dcg = new Valuation(summary, table, exposure, "dcg");
  const loggedDcg = dcg.value(SERVED, alone);
  const fitted = cells && checkFitted(summary, table, cells, exposure?.uncertainty !== undefined);
  const { units, uncoveredUnits, rows } = log;

  const evaluate = (index: number): RerankingEvaluation | RerankingRefusal<never> => {
    const side = index + 1;
    const isFitted = fitted?.(side);
    if (isFitted && !options.force) return isFitted;
    const { blankFeeds } = log.targets[index];
    const { unserved, rows: moves } = summary.sides[side];
    const slots = sumOf(unserved);
    const hidden = rowsNotShown(moves);
    const cost = valuation.cost(side, jointly);
    const queries = valueByQuery(valuation, side, level);
    const costAt = (each: number): Estimate =>
      new Valuation(summary, powerLawTable(each, log.depth)).cost(side, jointly);
    const exactCurve = exposure !== undefined && !exposure.uncertainty;
    const given = { severity, unservedSlots, exactCurve, scrolled, hasFeeds };
    return {
      status: "ok",
      logged,
      target: valuation.value(side, alone),
      difference: valuation.difference(side, SERVED, jointly),
      cost:
        exposure && "shared" in exposure && exposure.shared
          ? { ...cost, onCurve: valuation.costOnCurve(side, jointly) }
          : cost,
      verdict: verdictOnCost(cost.interval),
      dcg: {
        logged: loggedDcg,
        target: dcg.value(side, alone),
        difference: dcg.difference(side, SERVED, jointly),
      },
      ...(queries && { queries }),
      unit,
      feeds: units,
      uncovered: { feeds: uncoveredUnits, share: uncoveredUnits / (units + uncoveredUnits) },
      notShown: { rows: hidden, share: hidden / rows, blankFeeds },
      exposureSource: exposure?.source ?? "posited",
      unserved: { slots, share: slots === 0 ? 0 : slots / (slots + rows - hidden) },
      ...sweepSeverity(costAt),
      assumptions: [
        ...(isFitted ? [{ code: isFitted.reason, message: isFitted.message }] : []),
        ...inherited,
        ...rerankingAssumptions(summary, side, given),
      ],
      ...((exposure?.forced || isFitted) && { forced: true }),
    };
  };
  const results = refusals.map((refusal, index) => refusal ?? evaluate(index));
  if (results.every((result) => result.status === "refused")) return refuseAll(names, results);
  const differences = pairs
    .filter((pair) => pair.every((index) => results[index].status === "ok"))
    .map(([a, b]) => {
      const difference = valuation.difference(a + 1, b + 1, jointly);
      return { a: names[a], b: names[b], ...difference, verdict: verdictOnGain(difference.interval) };
    });
  return {
    status: "ok",
    targets: results.map((result, index) => ({ name: names[index], ...result })),
    differences,
  };
}
