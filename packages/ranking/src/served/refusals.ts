import { type Refusal, refuse } from "@feedaudit/contract";

/** Why exposed diversity is missing: no attention was given, or it does not cover what was served. */
export type ExposureRefusal = Refusal<"no-exposure" | "no-overlap">;

export function noExposure(): ExposureRefusal {
  return refuse(
    "no-exposure",
    "Exposed diversity needs the attention that each rank gets. Give a severity or an exposure curve.",
  );
}

export function rankWithoutExposure(rank: number): ExposureRefusal {
  return refuse(
    "no-overlap",
    `Rank ${rank} was served, but the exposure curve has no value for it. Give a curve that covers it, or a severity.`,
  );
}

export function nothingExposed(): ExposureRefusal {
  return refuse(
    "no-overlap",
    "A feed was served only at ranks whose exposure is 0, so it has no exposed shares. Give another curve, or a severity.",
  );
}

export function nothingServed(): Refusal<"too-little-data"> {
  return refuse("too-little-data", "No feed was served, so there is no diversity to measure.");
}

export function singleViewpoint(): Refusal<"too-little-data"> {
  return refuse(
    "too-little-data",
    "Every row has the same viewpoint, so diversity has no scale. List the viewpoints that could have been served.",
  );
}
