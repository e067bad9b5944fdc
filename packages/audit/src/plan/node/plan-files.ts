import { InputError } from "@feedaudit/contract";
import type { Survey } from "@feedaudit/logs";
import { checkSwapGoal, planSwaps, type SwapGoal, type SwapPlanInput } from "@feedaudit/offpolicy";
import type { LogHandle, Source } from "@feedaudit/read";
import { BASIS_RULES, type BasisOptions } from "../../exposure/node/given-basis";
import { readSavedExposure } from "../../exposure/node/saved-exposure";
import { surveyForExposure } from "../../exposure/node/survey-log";
import { GATE_RULES } from "../../exposure/options";
import { gatedPositionBias } from "../../exposure/position-bias";
import { reportGroups } from "../../log-report";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { withJobLog } from "../../node/job-log";
import { handedOn, pickOptions, type Rules } from "../../option-rules";
import type { FileJob } from "../../watch/node/watch-job";
import { Pace } from "../pace";
import { expectedSeverity, planLog } from "../plan-log";
import type { PlanReport } from "../result";

/** Today's traffic, as a log, its stored counts or a click rate, and what the experiment is to achieve. */
export interface PlanOptions
  extends Partial<FileOptions>,
    SwapGoal,
    Pick<SwapPlanInput, "clickRate" | "slots">,
    Pick<BasisOptions, "length" | "exposure"> {}

const GOAL_RULES: Rules<SwapGoal> = handedOn(["precision", "share", "severity", "feedsPerDay", "level"]);

const ABOUT_A_LOG = [...Object.keys(FILE_RULES), "length"].filter(
  (name) => name !== "signal" && name !== "onProgress",
);

export const JOB: FileJob<"plan", PlanOptions, PlanReport> = {
  name: "plan",
  rules: {
    ...FILE_RULES,
    ...GOAL_RULES,
    length: GATE_RULES.length,
    exposure: BASIS_RULES.exposure,
    ...handedOn(["clickRate", "slots"]),
  },
  conflicts: [
    {
      these: ["clickRate", "slots"],
      those: ABOUT_A_LOG as (keyof PlanOptions)[],
      why: "a plan is made from either a click rate or a log",
    },
    { these: ["severity"], those: ["exposure"], why: "each says what to expect" },
  ],
  run: plan,
};

/** Stored counts hold no times, so they give no pace. */
async function readTraffic(
  log: LogHandle,
  { length }: PlanOptions,
): Promise<{ source: Source; groups: { key: string | null; survey: Survey; state?: Pace }[] }> {
  if (log.kind === "rows")
    return surveyForExposure(
      log,
      { length },
      { columns: {}, start: () => new Pace(), add: (pace, batch) => pace.add(batch) },
    );
  const { source, groups } = await log.counts();
  return { source, groups: groups.map(({ key, tally }) => ({ key, survey: { tally } })) };
}

async function plan(options: PlanOptions): Promise<PlanReport> {
  const goal = checkSwapGoal(pickOptions<SwapGoal>(options, GOAL_RULES));
  const { files, clickRate, slots, length, exposure } = options;
  const saved = exposure === undefined ? undefined : await readSavedExposure(exposure);
  if (files === undefined) {
    if (clickRate === undefined) {
      throw new InputError({
        argument: "clickRate",
        value: clickRate,
        expected: "a rate such as 0.03, or a log to plan from",
      });
    }
    const { severity, severityFrom } = expectedSeverity(goal, saved?.(null));
    return { plan: planSwaps({ ...goal, severity, clickRate, slots }), severityFrom };
  }
  const traffic = await withJobLog({ ...options, files }, (log) => readTraffic(log, options));
  return reportGroups(traffic, ({ key, survey, state }) => {
    const { exposure } = gatedPositionBias(survey, traffic.source, { length });
    return planLog(
      { tally: survey.tally, exposure, saved: saved?.(key), pace: state?.finish() },
      goal,
      length,
    );
  });
}
