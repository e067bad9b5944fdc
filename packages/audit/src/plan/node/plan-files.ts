import { InputError } from "@feedaudit/contract";
import { checkSwapGoal, planSwaps, type SwapGoal } from "@feedaudit/offpolicy";
import type { LogHandle, Source } from "@feedaudit/read";
import { BASIS_RULES } from "../../exposure/node/given-basis";
import { readSavedExposure } from "../../exposure/node/saved-exposure";
import { surveyForExposure } from "../../exposure/node/survey-log";
import { GATE_RULES, type GateOptions } from "../../exposure/options";
import { gatedPositionBias } from "../../exposure/position-bias";
import { reportGroups } from "../../log-report";
import { FILE_RULES } from "../../node/file-options";
import { withJobLog } from "../../node/job-log";
import { type Conflict, checkOptions, HANDED_ON, pickOptions, type Rules } from "../../option-rules";
import { Pace } from "../pace";
import { expectedSeverity, planLog, type Traffic } from "../plan-log";
import type { PlanReport } from "../result";
import type { PlanOptions } from "./options";

const GOAL_RULES: Rules<SwapGoal> = {
  precision: HANDED_ON,
  share: HANDED_ON,
  severity: HANDED_ON,
  feedsPerDay: HANDED_ON,
  level: HANDED_ON,
};

const RULES: Rules<PlanOptions> = {
  ...FILE_RULES,
  ...GOAL_RULES,
  length: GATE_RULES.length,
  exposure: BASIS_RULES.exposure,
  clickRate: HANDED_ON,
  slots: HANDED_ON,
};

const ABOUT_A_LOG = [...Object.keys(FILE_RULES), "length"].filter(
  (name) => name !== "signal" && name !== "onProgress",
);

const RATE_CONFLICT: Conflict<PlanOptions> = {
  these: ["clickRate", "slots"],
  those: ABOUT_A_LOG as (keyof PlanOptions)[],
  why: "a plan is made from either a click rate or a log",
};

async function readTraffic(
  log: LogHandle,
  gates: GateOptions,
): Promise<{ source: Source; groups: (Traffic & { key: string | null })[] }> {
  if (log.kind === "counts") {
    const { source, groups } = await log.counts();
    return {
      source,
      groups: groups.map(({ key, tally }) => ({
        key,
        tally,
        exposure: gatedPositionBias({ tally }, source, gates).exposure,
      })),
    };
  }
  const { source, groups } = await surveyForExposure(log, gates, {
    columns: {},
    start: () => new Pace(),
    add: (pace, batch) => pace.add(batch),
  });
  return {
    source,
    groups: groups.map(({ key, state, survey }) => ({
      key,
      tally: survey.tally,
      pace: state.finish(),
      exposure: gatedPositionBias(survey, source, gates).exposure,
    })),
  };
}

export async function plan(options: PlanOptions): Promise<PlanReport> {
  checkOptions(options, RULES, [
    RATE_CONFLICT,
    { these: ["severity"], those: ["exposure"], why: "each says what to expect" },
  ]);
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
  const traffic = await withJobLog({ ...options, files }, {}, (log) => readTraffic(log, { length }));
  return reportGroups(traffic, (group) => planLog({ ...group, saved: saved?.(group.key) }, goal, length));
}
