import type { Survey } from "@feedaudit/logs";
import type { Origin } from "./explain";
import type { CheckedReaders } from "./fit-readers";
import { type ExposureOptions, keepsLogWhole } from "./options";
import { gateOptions } from "./position-bias";
import { type Checked, gateReaders, needsReaders } from "./reader-gates";

type AuditedLog = [survey: Survey, checked: Checked, origin: Origin, options: ExposureOptions];

/** A model of the readers, or why there can be none, with its checks. Only this loads the click models. */
export async function checkReaders(
  ...[survey, checked, origin, options]: AuditedLog
): Promise<CheckedReaders> {
  const sample = gateReaders(survey, checked, { ...options, ...gateOptions(origin, options) });
  if ("status" in sample) return { readers: sample };
  const { fitReaders } = await import("./fit-readers");
  return fitReaders(sample, checked, options);
}

/** The check on a budget leans this far toward one in about one sound log of six. */
const SUSPECT_Z = -1;

/** Unequal readers, or a log of only clicked feeds, can hide a budget from the checks. This is a hint of one, and no test. */
function mayHideBudget({ form, clickFilter, flaws: { appealAbove }, corrections }: Checked): boolean {
  const isMasked =
    corrections.includes("clicked-feeds") || (form.status === "ok" && form.verdict === "readers-differ");
  const hasLimit = clickFilter.status === "ok" && clickFilter.clickLimit !== undefined;
  return isMasked && (hasLimit || (appealAbove.status === "ok" && appealAbove.z < SUSPECT_Z));
}

/** Where fewer readers than this may stop, the position model is near enough. */
const MATERIAL_STOP = 0.2;

/**
 * The model to move clicks with, or why there can be none. Undefined where exposure by rank will do. A budget upsets a
 * move more than it does severity, so a model is also fitted at a hint of one, and used if it finds readers who stop.
 */
export async function readersForMoves(
  ...audited: AuditedLog
): Promise<CheckedReaders["readers"] | undefined> {
  const [, checked, , options] = audited;
  if (needsReaders(checked)) return (await checkReaders(...audited)).readers;
  if (checked.severity.status === "refused" || keepsLogWhole(options) || !mayHideBudget(checked))
    return undefined;
  const { readers } = await checkReaders(...audited);
  const stops = readers.status === "ok" ? readers.model.behaviour.stopAfterClick : undefined;
  return stops?.some(({ interval }) => interval.low > MATERIAL_STOP) ? readers : undefined;
}
