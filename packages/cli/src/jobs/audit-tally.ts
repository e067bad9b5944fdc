import type { Source } from "@feedaudit/digest/node";
import { type CheckOptions, checkLog, type LogChecks, type Tally } from "@feedaudit/logs";
import { auditPositionBias, type PositionBias } from "@feedaudit/offpolicy";
import type { BiasFlags } from "../flags/bias";

export function checkOptions(source: Source, flags: BiasFlags): Omit<CheckOptions, "tally"> {
  const { minImpressions, alpha, force } = flags;
  // The published datasets list whole feeds as they were served.
  const length = flags.length ?? (source.dataset === undefined ? undefined : "served");
  return { minImpressions, alpha, length, force };
}

/** The checks, and position bias behind them: the same gates for every command that needs exposure. */
export function auditTally(
  tally: Tally,
  source: Source,
  flags: BiasFlags,
): { checks: LogChecks; bias: PositionBias } {
  const { method, randomised } = flags;
  const shared = checkOptions(source, flags);
  const checks = checkLog({ tally, ...shared });
  return { checks, bias: auditPositionBias({ cells: tally.cells, checks, method, randomised, ...shared }) };
}
