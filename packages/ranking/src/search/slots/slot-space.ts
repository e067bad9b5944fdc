import { sum } from "../../algebra/vectors";
import { concaveEnvelope } from "../../measures/concavity";
import type { ConcaveTerms } from "../../measures/separable";
import { TangentTerms } from "../../measures/tangent-terms";
import { type Steps, within } from "../budget";
import type { Incumbent } from "../incumbent";
import type { Part, SearchSpace, Tree } from "../tree";
import { CompletionTables } from "./completion-tables";
import { FluidBound } from "./fluid-bound";
import { finestResolution, type Market, openMarket } from "./market";
import { priceSlots } from "./price-slots";
import { halves, type Region, type RegionDraft, restated, wholeSpace } from "./region";
import { ShareOrder } from "./share-order";
import { orderSlots, type SlotOrder } from "./slot-order";
import { SlotTree } from "./slot-tree";

// The words of this folder. `price-slots.ts` states the bound, and is the file to read next.
//   bundle  a set of slots that one viewpoint could take
//   blend   the bundles that a viewpoint holds in the bound, each in some proportion
//   grid    shares rounded to cells, so that a knapsack table can find the best bundles
//   market  what each cell of one grid is worth to each viewpoint
//   region  the feeds in which each viewpoint's share lies within a range

/** Cutting helps with a gap above this. A smaller one comes from fine sums of slots, and needs a finer grid. */
const WIDE_GAP = 1e-4;
/** Each grid is this many times finer than the one before. */
const REFINEMENT = 3;
/** A finer grid slows all later pricing, so it waits until rounding is this share of the gap, or cuts fail. */
const WORTHWHILE_ROUNDING = 0.25;
const MAX_FUTILE_CUTS = 3;
const MAX_REGIONS = 2_000;

/**
 * The feeds of a rank-aware problem, divided into regions by the shares of viewpoints (branch and price). The
 * pricing bound lets a viewpoint take a blend of a small set and a large one, which no feed can. Cutting its
 * range between the two forbids the blend, and each side gets prices of its own.
 */
export class SlotSpace implements SearchSpace {
  parts: (Region & Part)[] = [];
  private readonly order: SlotOrder;
  private readonly shareOrder: ShareOrder | undefined;
  /** From the coarsest grid to the finest. */
  private readonly markets: Market[] = [];
  private fluid: FluidBound | undefined;

  constructor(private readonly incumbent: Incumbent) {
    this.order = orderSlots(incumbent);
    if (incumbent.problem.measure.symmetric) this.shareOrder = new ShareOrder(incumbent, this.order);
  }

  *refine(size: number, effort: number): Steps {
    const { incumbent } = this;
    if (this.markets.length === 0) {
      const everything = new Float64Array(incumbent.problem.viewpoints).fill(1);
      const resolution = Math.min(size, finestResolution(this.order, everything));
      this.markets.push(openMarket(this.order, yield* this.terms(), resolution, everything));
      return yield* this.replace(undefined, [wholeSpace(incumbent, this.markets[0])]);
    }
    for (let spent = 0; spent < effort && !incumbent.proven; ) {
      const top = this.parts.reduce((highest, part) => (part.bound > highest.bound ? part : highest));
      const drafts = yield* this.successors(top, size);
      if (drafts.length === 0) return;
      spent += yield* within(Infinity, this.replace(top, drafts));
    }
  }

  /** A quadratic measure has no terms of its own, so it is priced by its tangent at the best fluid shares. */
  private *terms(): Steps<ConcaveTerms> {
    const { measure } = this.incumbent.problem;
    if (measure.kind === "separable") return measure;
    const envelope = concaveEnvelope(measure);
    this.fluid = new FluidBound(this.incumbent, this.order, envelope.measure);
    return new TangentTerms(envelope.measure, envelope.curvature, yield* this.fluid.settleRoot());
  }

  /** What replaces a region: its halves, itself on a finer grid, or nothing if only a walk can help. */
  private *successors(region: Region, size: number): Steps<RegionDraft[]> {
    const gap = region.bound - this.incumbent.value;
    const cutsHelp = this.fluid === undefined && gap > WIDE_GAP * this.incumbent.scale;
    const sides = cutsHelp && this.parts.length < MAX_REGIONS ? halves(region, this.shareOrder) : [];
    if (
      sides.length > 0 &&
      region.rounding < WORTHWHILE_ROUNDING * gap &&
      region.futileCuts < MAX_FUTILE_CUTS
    )
      return sides;
    const finer = yield* this.marketAfter(region.market, cutsHelp ? REFINEMENT ** 2 * size : size);
    return finer === undefined ? sides : [restated(region, finer)];
  }

  private *marketAfter(market: Market, allowed: number): Steps<Market | undefined> {
    const { order, markets, parts } = this;
    if (market !== markets.at(-1)) return markets[markets.indexOf(market) + 1];
    const highest = order.gains.map((_, viewpoint) => Math.max(...parts.map((part) => part.high[viewpoint])));
    const resolution = Math.min(REFINEMENT * market.grid.resolution, finestResolution(order, highest));
    if (resolution > allowed || resolution < 1.5 * market.grid.resolution) return undefined;
    markets.push(openMarket(order, market.terms, resolution, highest));
    yield resolution * (sum(highest) + order.slots.length / 10);
    return markets.at(-1);
  }

  private *replace(old: Part | undefined, drafts: RegionDraft[]): Steps {
    const { incumbent, order, fluid, shareOrder } = this;
    const parts = this.parts.filter((part) => part !== old);
    for (const draft of drafts) {
      const region = yield* priceSlots(incumbent, draft);
      if (region === null) continue;
      parts.push({
        ...region,
        *tree(): Steps<Tree> {
          const tables = new CompletionTables(region);
          yield tables.work;
          return new SlotTree(incumbent, order, tables, fluid, shareOrder);
        },
      });
    }
    this.parts = parts;
    incumbent.tightenTo(parts);
  }
}
