import type { Interval } from "@feedaudit/contract";
import { addRows, withRoom } from "../algebra/vectors";
import { Clusters, clusteredError, SUM } from "./clusters";
import type { CurveError } from "./curve-error";
import type { Measured } from "./margin";
import { Moments } from "./moments";

/** One feed's diversity: as displayed, as exposed, and as exposed once shuffled. The last two are NaN where unknown. */
export type FeedValues = Record<"displayed" | "exposed" | "shuffled", number>;

/** What turns sums into figures, once the number of viewpoints is known. */
export interface Scale {
  unit: number;
  /** The most that the measure can be. */
  highest: number;
  curveError: CurveError;
  intervalOf(measured: Measured): Interval;
}

/** A mean over feeds. */
export interface Mean {
  mean: number;
  interval: Interval;
  degrees: number;
}

/** Each figure as a sum of a feed's values, with these signs. */
const FIGURES = {
  displayed: { displayed: 1, exposed: 0, shuffled: 0 },
  exposed: { displayed: 0, exposed: 1, shuffled: 0 },
  burial: { displayed: 1, exposed: -1, shuffled: 0 },
  excess: { displayed: 0, exposed: -1, shuffled: 1 },
};

type Figure = keyof typeof FIGURES;

export function addToCluster(sums: Float64Array, { displayed, exposed, shuffled }: FeedValues): void {
  sums[SUM.feeds]++;
  sums[SUM.displayed] += displayed;
  sums[SUM.exposed] += exposed || 0;
  sums[SUM.shuffled] += shuffled || 0;
}

/** The means over a set of feeds, and all that their intervals need. */
export class FeedMeans {
  readonly displayed = new Moments();
  readonly exposed = new Moments();
  readonly burial = new Moments();
  readonly excess = new Moments();
  readonly clusters = new Clusters();
  private readonly gradients: Float64Array[] = [];

  /** How the sum of exposed diversity moves with the log attention of each rank, to be added to. */
  gradient(isShuffled: boolean, deepestRank: number = 0): Float64Array {
    const kind = Number(isShuffled);
    this.gradients[kind] = withRoom(this.gradients[kind], deepestRank + 1);
    return this.gradients[kind];
  }

  add({ displayed, exposed, shuffled }: FeedValues): void {
    this.displayed.add(displayed);
    this.exposed.add(exposed);
    this.burial.add(displayed - exposed);
    if (!Number.isNaN(shuffled)) this.excess.add(shuffled - exposed);
  }

  merge(other: FeedMeans): void {
    for (const figure of Object.keys(FIGURES) as Figure[]) this[figure].merge(other[figure]);
    this.clusters.merge(other.clusters);
    addRows(this.gradients, other.gradients);
  }

  finish(figure: Figure, { unit, highest, curveError, intervalOf }: Scale): Mean {
    const { mean, count, samplingError } = this[figure];
    const { displayed, exposed, shuffled } = FIGURES[figure];
    const clusters = this.clusters.finish();
    const sizeOf = (sums: Float64Array): number => sums[SUM.feeds];
    // Feeds that came in batches without readers may be in no cluster. The clusters then stand for them.
    const clustered = clusters.reduce((total, sums) => total + sizeOf(sums), 0);
    const pullOf = (sums: Float64Array): number =>
      (displayed * sums[SUM.displayed] +
        exposed * sums[SUM.exposed] +
        shuffled * sums[SUM.shuffled] -
        mean * sizeOf(sums)) /
      clustered;
    const { error, degrees } = this.clusters.byReader
      ? clusteredError(clusters, pullOf, sizeOf)
      : samplingError;
    const ifShuffled = this.gradient(true);
    const gradient = this.gradient(false).map(
      (slope, rank) => exposed * slope + shuffled * (ifShuffled[rank] ?? 0),
    );
    const interval = intervalOf({
      estimate: mean / unit,
      error: error / unit,
      degrees,
      curveError: curveError(gradient) / count / unit,
      range: [exposed < 0 ? -highest : 0, highest],
    });
    return { mean: mean / unit, interval, degrees };
  }
}
