import type { LookSource } from "@feedaudit/clickmodels";
import type { Refusal } from "@feedaudit/contract";
import type { GivenExposure } from "@feedaudit/offpolicy";
import { type Basis, clickBasis, curveOfReaders, withWayThrough } from "../exposure/basis";
import type { LookBasis } from "./result";

/** How much each row was looked at: what to give `clickmodels`, and what to tell the user. */
export interface Looks {
  status: "ok";
  source: LookSource;
  basis: LookBasis;
  forced?: true;
  /** A curve from another log, to be checked against this one. */
  saved?: GivenExposure;
}

/** With `hasBuckets`, a model of the readers knew items by their scores. */
export function looksFrom(basis: Basis, hasBuckets: boolean): Looks | Refusal {
  const found = clickBasis(basis);
  if ("reason" in found) return withWayThrough(found, basis);
  if ("severity" in found) return { status: "ok", source: found, basis: { source: "posited", ...found } };
  if ("readers" in found) {
    const { model, assumptions } = found.readers;
    // Its appeals are by (item, score bucket), and would be mistaken for those of the pairs that are judged.
    const fitted = hasBuckets ? { ...model.fitted, items: [], appeals: [] } : model.fitted;
    return {
      status: "ok",
      source: { model: { ...model, fitted, assumptions } },
      basis: { source: "readers", model: model.name, curve: curveOfReaders(found.readers) },
    };
  }
  // The curve that clicks follow comes first, with the clicks that trust alone gives.
  const { curve: points, offsets, uncertainty, assumptions } = found.exposure.forClicks ?? found.exposure;
  const curve = points.map(({ rank, exposure }) => ({ rank, exposure }));
  return {
    status: "ok",
    source: { exposure: { curve, offsets, uncertainty, assumptions } },
    basis: { source: basis.source === "saved" ? "saved" : "audit", curve, trust: offsets !== undefined },
    forced: found.exposure.forced,
    saved: basis.source === "saved" ? found.exposure : undefined,
  };
}
