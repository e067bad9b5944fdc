import { type Assumption, FileError, MAX_RANK } from "@feedaudit/contract";
import type { Exposure, GivenExposure } from "@feedaudit/offpolicy";
import { readSavedResult } from "../../node/saved-result";
import { savedFor } from "../../watch/periods";
import type { CheckedBias } from "../findings";

const REMEDY = "Give a file that holds the JSON from `auditFiles`.";

const SAVED: Assumption = {
  code: "saved-exposure",
  message:
    "Readers look down these feeds as they did in the audit that was saved. This log can seldom show otherwise.",
};

type Audited = Partial<Pick<CheckedBias, "exposure">> & { key?: string };

function isWithin(value: unknown, low: number, high: number): boolean {
  return typeof value === "number" && value >= low && value <= high;
}

function isWhole({ curve, uncertainty, offsets, assumptions, forClicks }: Exposure): boolean {
  if (!Array.isArray(curve) || curve.length === 0 || !Array.isArray(assumptions)) return false;
  const { severityError, logCovariance } = Object(uncertainty);
  const fits = (point: Exposure["curve"][number], at: number): boolean =>
    Number.isInteger(point?.rank) &&
    isWithin(point.rank, (curve[at - 1]?.rank ?? 0) + 1, MAX_RANK) &&
    isWithin(point.exposure, 0, 1e6) &&
    isWithin(severityError ?? logCovariance?.[at]?.[at], 0, Infinity) &&
    (offsets === undefined || isWithin(offsets?.[at], -1, 1));
  return (
    curve.every(fits) &&
    assumptions.every((assumption) => typeof assumption?.message === "string") &&
    (forClicks === undefined || isWhole(Object(forClicks)))
  );
}

function marked(exposure: Exposure): Exposure & Pick<GivenExposure, "shared"> {
  const { forClicks, assumptions } = exposure;
  return {
    ...exposure,
    shared: true,
    assumptions: [SAVED, ...assumptions],
    ...(forClicks && { forClicks: marked(forClicks) }),
  };
}

/**
 * Reads the saved result of an earlier audit, and gives each group's exposure with its uncertainty, or that audit's
 * refusal. An audit of a whole log serves every group, and one with groups serves those of the same key.
 */
export async function readSavedExposure(
  path: string,
): Promise<(key: string | null) => CheckedBias["exposure"]> {
  const saved = await readSavedResult<Audited>(path, "audit");
  const audits = saved.groups ?? [saved];
  for (const { exposure } of audits) {
    if (exposure?.status === "ok" ? isWhole(exposure) : typeof exposure?.message === "string") continue;
    throw new FileError(`${path} lacks a whole exposure curve with its uncertainty. ${REMEDY}`);
  }
  return (key) => {
    const exposure = savedFor(audits, key ?? undefined)?.exposure;
    if (!exposure) {
      const lacked = key === null ? "the whole log" : `the group ${JSON.stringify(key)}`;
      throw new FileError(
        `${path} has no audit of ${lacked}. Save an audit of the whole log, or one with the same groups.`,
      );
    }
    if (exposure.status === "ok") return marked(exposure);
    return { ...exposure, message: `The audit in ${path} gave no exposure. ${exposure.message}` };
  };
}
