import type { LookSource } from "@feedaudit/clickmodels";
import type { Refusal } from "@feedaudit/contract";
import type { Exposure } from "@feedaudit/offpolicy";
import { type Basis, curveOfReaders, withWayThrough } from "../exposure/basis";
import type { LookBasis } from "./result";

/** How much each row was looked at: what to give `clickmodels`, and what to tell the user. */
export interface Looks {
  status: "ok";
  source: LookSource;
  basis: LookBasis;
  forced?: true;
}

/** It prefers the curve that clicks follow, with the clicks that trust alone gives. */
function curveLooks(exposure: Exposure, source: "audit" | "saved"): Looks {
  const { curve: points, offsets, uncertainty, assumptions } = exposure.forClicks ?? exposure;
  const curve = points.map(({ rank, exposure }) => ({ rank, exposure }));
  const withOffsets = curve.map((point, at) => ({ ...point, offset: offsets?.[at] }));
  return {
    status: "ok",
    source: { exposure: { curve: withOffsets, uncertainty, assumptions } },
    basis: { source, curve, trust: offsets !== undefined },
    ...(exposure.forced && { forced: true }),
  };
}

/** A curve, or a model of the readers where no curve will do. With `hasBuckets`, that model knew items by their scores. */
export function looksFrom(basis: Basis, hasBuckets: boolean): Looks | Refusal {
  if (basis.source === "posited") return { status: "ok", source: { severity: basis.severity }, basis };
  const { source, exposure, readers } = basis;
  if (readers?.status === "ok") {
    const { model, assumptions } = readers;
    // Pairs have other numbers than buckets. The model meets them as it does any new item.
    const fitted = hasBuckets ? { ...model.fitted, items: [], appeals: [] } : model.fitted;
    return {
      status: "ok",
      source: { model: { ...model, fitted, assumptions } },
      basis: { source: "readers", model: model.name, curve: curveOfReaders(readers) },
    };
  }
  const refusal = readers ?? (exposure.status === "ok" ? exposure.rerankingRefusal : exposure);
  return refusal ? withWayThrough(refusal, basis) : curveLooks(exposure as Exposure, source);
}
