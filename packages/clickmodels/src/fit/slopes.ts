import { tableByRank } from "../algebra";
import { Reader } from "../readers/reader";
import { BELOW_A_CLICK, curveTerms, LEAVING, NUDGE, type TermName, TRUST } from "../readers/terms";
import type { FitState } from "./fit-state";

/** How each row's log chance moves with a term, at a fit's present state. */
export class Slopes {
  private readonly columns = new Map<TermName, Float64Array>();
  private readonly scratch: Float64Array;
  /** The only term that a curve's slopes depend on, as it was when they were taken. */
  private readonly curvePowers = new Map<TermName, number>();

  constructor(private readonly state: FitState) {
    this.scratch = new Float64Array(state.log.ranks.length);
  }

  /** A slope for each row, up to the last feed that the term acts on. The next call for this term writes over them. */
  of(name: TermName): Float64Array {
    const { state } = this;
    const { log, terms } = state;
    const offsets = BELOW_A_CLICK.includes(name) ? log.clickedOffsets : log.offsets;
    const slopes = this.columns.get(name) ?? new Float64Array(offsets[offsets.length - 1]);
    this.columns.set(name, slopes);
    const nudged = { ...terms, [name]: terms[name] + NUDGE };
    const from = curveTerms(log.lastRank).find((term) => term.name === name)?.from;
    if (from) {
      if (this.curvePowers.get(name) !== terms.rankAfterClick) this.ofCurve(from, slopes);
      this.curvePowers.set(name, terms.rankAfterClick);
    } else if (TRUST.includes(name))
      this.ofTrust(new Reader(terms, log.lastRank).trust, new Reader(nudged, log.lastRank).trust, slopes);
    else if (LEAVING.includes(name))
      this.ofLeaving(new Reader(terms, log.lastRank), new Reader(nudged, log.lastRank), slopes);
    else {
      state.follow(nudged, { chances: slopes, looks: this.scratch }, offsets);
      relativeChange(slopes, state.followed.chances);
    }
    return slopes;
  }

  /**
   * Only the row's own look counts. Appeals make up for a change of curve, so the chances above a row, and what
   * they say of its reader, stay as they were.
   */
  private ofCurve(from: number, slopes: Float64Array): void {
    const { offsets, ranks, clicks, lastRank } = this.state.log;
    const { rankAfterClick } = this.state.terms;
    const byRank = tableByRank(lastRank, (rank) => -Math.max(0, Math.log(rank / from)));
    for (let feed = 1; feed < offsets.length; feed++) {
      let power = 1;
      for (let place = offsets[feed - 1]; place < offsets[feed]; place++) {
        slopes[place] = power * byRank[ranks[place]];
        if (clicks[place] === 1) power = rankAfterClick;
      }
    }
  }

  /**
   * Only the row's own chance counts, and it is taken at the prior's appeal. Trust matters most to the least clicked
   * items, so with each item's own appeal, bad luck would pass for trust.
   */
  private ofTrust(trust: Float64Array, nudged: Float64Array, slopes: Float64Array): void {
    const { means, log } = this.state;
    const { items, ranks } = log;
    for (let place = 0; place < slopes.length; place++) {
      const mean = means[items[place]];
      const rank = ranks[place];
      slopes[place] =
        ((nudged[rank] - trust[rank]) * (1 - mean)) / (NUDGE * (mean + trust[rank] * (1 - mean)));
    }
  }

  /** Below a click, a row's log chance moves as the log chance of staying does, over the chance of no click in between. */
  private ofLeaving(reader: Reader, nudged: Reader, slopes: Float64Array): void {
    const { appeals, followed, log } = this.state;
    const { clickedOffsets: offsets, ranks, clicks } = log;
    const { chances } = followed;
    for (let feed = 1; feed < offsets.length; feed++) {
      let slope = 0;
      let count = 0;
      for (let place = offsets[feed - 1]; place < offsets[feed]; place++) {
        slopes[place] = slope;
        if (clicks[place] === 0) slope /= 1 - chances[place];
        else {
          count = Math.min(count + 1, 5);
          const stay = reader.stay(ranks[place], count, appeals[place]);
          slope = (nudged.stay(ranks[place], count, appeals[place]) / stay - 1) / NUDGE;
        }
      }
    }
  }
}

function relativeChange(nudged: Float64Array, chances: Float64Array): void {
  for (let place = 0; place < nudged.length; place++)
    nudged[place] = (nudged[place] / chances[place] - 1) / NUDGE;
}
