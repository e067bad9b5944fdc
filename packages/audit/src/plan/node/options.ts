import type { SwapGoal, SwapPlanInput } from "@feedaudit/offpolicy";
import type { BasisOptions } from "../../exposure/node/given-basis";
import type { FileOptions } from "../../node/file-options";

/** Today's traffic, as a log, its stored counts or a click rate, and what the experiment is to achieve. */
export interface PlanOptions
  extends Partial<FileOptions>,
    SwapGoal,
    Pick<SwapPlanInput, "clickRate" | "slots">,
    Pick<BasisOptions, "length" | "exposure"> {}
