import { sum } from "../../algebra/vectors";
import { type ConcaveEnvelope, concaveEnvelope } from "../../measures/concavity";
import type { ConcaveTerms } from "../../measures/separable";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import { TangentTerms } from "../tangent-terms";
import type { Part, SearchSpace, Tree } from "../tree";
import { CellValues } from "./cell-values";
import { CompletionTables } from "./completion-tables";
import { FluidBound } from "./fluid-bound";
import type { Bundle } from "./price-model";
import { priceSlots } from "./price-slots";
import type { Market, Region, RegionDraft } from "./region";
import { ShareGrid } from "./share-grid";
import { ShareOrder } from "./share-order";
import { orderSlots, type SlotOrder } from "./slot-order";
import { SlotTree } from "./slot-tree";

/** One region's completion tables take at most 64 MB. */
const MAX_TABLE_ENTRIES = 2 ** 23;
const MAX_RESOLUTION = 2 ** 17;
/** A gap above this comes from the shape of the feed, and dividing helps. Below, it comes from fine sums of slots. */
const WIDE_GAP = 1e-4;
/** While the gap is wide, a finer grid than this would only slow the pricing. */
const COARSE_CELLS_PER_SLOT = 256;
const MAX_REGIONS = 4_000;

/**
 * The feeds of a rank-aware problem, divided into regions by the shares of viewpoints (branch and price).
 * The pricing bound lets a viewpoint take a blend of a small set and a large one, which no feed can. Cutting its range
 * between the two forbids the blend, and each side gets prices of its own.
 */
export class SlotSpace implements SearchSpace {
  parts: (Region & Part)[] = [];
  private readonly order: SlotOrder;
  private readonly shareOrder: ShareOrder | undefined;
  private readonly quadratic: { envelope: ConcaveEnvelope; fluid: FluidBound } | undefined;
  private market: Market | undefined;

  constructor(private readonly incumbent: Incumbent) {
    const { measure } = incumbent.problem;
    this.order = orderSlots(incumbent);
    if (measure.symmetric) this.shareOrder = new ShareOrder(incumbent, this.order);
    if (measure.kind === "separable") return;
    const envelope = concaveEnvelope(measure);
    this.quadratic = { envelope, fluid: new FluidBound(incumbent, this.order, envelope.measure) };
  }

  *refine(size: number, effort: number): Steps {
    const { incumbent } = this;
    const first = this.market === undefined;
    const market = yield* this.openMarket(size);
    if (first) return yield* this.replace([], market, [this.wholeSpace(market)]);
    for (let spent = 0; spent < effort && !incumbent.proven; ) {
      const top = this.parts.reduce((highest, part) => (part.bound > highest.bound ? part : highest));
      const drafts = top.market === market ? this.halves(top) : [restated(top, market)];
      if (drafts.length === 0) return;
      for (const work of this.replace([top], market, drafts)) {
        spent += work;
        yield work;
      }
    }
  }

  private get gapIsWide(): boolean {
    const { upperBound, value, scale } = this.incumbent;
    return upperBound - value > WIDE_GAP * scale;
  }

  private *openMarket(size: number): Steps<Market> {
    const { order, parts } = this;
    const slots = order.slots.length;
    const highest = order.gains.map((_, viewpoint) =>
      parts.reduce((most, part) => Math.max(most, part.high[viewpoint]), parts.length === 0 ? 1 : 0),
    );
    const useful = this.gapIsWide ? COARSE_CELLS_PER_SLOT * slots : MAX_RESOLUTION;
    const resolution = Math.min(size, useful, MAX_TABLE_ENTRIES / (slots * sum(highest)));
    if (this.market !== undefined && resolution < 1.5 * this.market.grid.resolution) return this.market;
    const terms = yield* this.terms();
    const grid = new ShareGrid(order.weights, resolution);
    const values = Array.from(
      order.gains,
      (gain, viewpoint) => new CellValues(grid, gain, terms, viewpoint, highest[viewpoint]),
    );
    yield grid.cells * (sum(highest) + slots / 10);
    this.market = { order, terms, grid, values };
    return this.market;
  }

  private *terms(): Steps<ConcaveTerms> {
    const { measure } = this.incumbent.problem;
    if (this.quadratic === undefined) return measure as ConcaveTerms;
    const { envelope, fluid } = this.quadratic;
    return new TangentTerms(envelope.measure, envelope.curvature, yield* fluid.settleRoot());
  }

  /** Starts each viewpoint with no slot, each single slot, all, and its set in the incumbent, so prices stay finite. */
  private wholeSpace(market: Market): RegionDraft {
    const { incumbent } = this;
    const { slots, gains } = this.order;
    const places = Array.from(slots.keys());
    return {
      low: new Float64Array(gains.length),
      high: new Float64Array(gains.length).fill(1),
      bound: Number.POSITIVE_INFINITY,
      prices: { slots: new Float64Array(slots.length), share: 0, floor: incumbent.scale },
      bundles: Array.from(gains, (_, viewpoint) => {
        const held = places.filter((place) => incumbent.feed[slots[place]] === viewpoint);
        return [[], held, places, ...places.map((place) => [place])].map((set) =>
          exactBundle(market, viewpoint, set),
        );
      }),
    };
  }

  private halves(region: Region): RegionDraft[] {
    if (region.cut === null || this.quadratic || !this.gapIsWide || this.parts.length >= MAX_REGIONS)
      return [];
    const { viewpoint, share } = region.cut;
    if (share <= region.low[viewpoint] || share >= region.high[viewpoint]) return [];
    return (["low", "high"] as const).map((end) => {
      const half = { ...region, low: region.low.slice(), high: region.high.slice() };
      half[end][viewpoint] = share;
      this.shareOrder?.narrow(half.low, half.high);
      half.bundles = region.bundles.map((held, owner) =>
        held.filter((bundle) => bundle.share >= half.low[owner] && bundle.share <= half.high[owner]),
      );
      return half;
    });
  }

  private *replace(old: Part[], market: Market, drafts: RegionDraft[]): Steps {
    const { incumbent, order, quadratic, shareOrder } = this;
    const parts = this.parts.filter((part) => !old.includes(part));
    for (const draft of drafts) {
      const region = yield* priceSlots(incumbent, market, draft);
      if (region === null) continue;
      parts.push({
        ...region,
        *tree(): Steps<Tree> {
          const tables = new CompletionTables(region);
          yield tables.work;
          return new SlotTree(incumbent, order, tables, quadratic?.fluid, shareOrder);
        },
      });
    }
    this.parts = parts;
    incumbent.tightenTo(parts);
  }
}

/** The same region for a finer grid, its bundles no longer flattered by the old one's rounding. */
function restated(region: Region, market: Market): RegionDraft {
  const bundles = region.bundles.map((held, viewpoint) =>
    held.map(({ slots }) => exactBundle(market, viewpoint, slots)),
  );
  return { ...region, bundles };
}

function exactBundle({ order, terms }: Market, viewpoint: number, slots: readonly number[]): Bundle {
  const share = sum(slots.map((place) => order.weights[place]));
  return { slots, share, term: terms.term(viewpoint, share), engagement: order.gains[viewpoint] * share };
}
