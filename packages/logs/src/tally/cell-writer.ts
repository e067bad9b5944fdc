import { type CellSink, CLICKED, DISPLAYED, PRECEDED } from "./coded-rows";
import type { RowCoder } from "./row-coder";
import type { Cells } from "./tally";

/** Turns each cell's counters into the columns of a tally. */
export class CellWriter implements CellSink {
  private size = 0;
  private readonly columns: Required<Cells>;

  constructor(
    cells: number,
    private readonly places: Pick<RowCoder, "placeRanks" | "placeLengths">,
    private readonly has: { feedOffsets: boolean; displayed: boolean },
  ) {
    const displayCells = has.displayed ? cells : 0;
    this.columns = {
      items: new Uint32Array(cells),
      ranks: new Uint16Array(cells),
      impressions: new Float64Array(cells),
      clicks: new Float64Array(cells),
      displayed: new Float64Array(displayCells),
      feedLengths: new Uint16Array(cells),
      preceded: new Float64Array(cells),
      clicksPreceded: new Float64Array(cells),
      displayedPreceded: new Float64Array(displayCells),
    };
  }

  take(item: number, place: number, counters: Int32Array, first: number): void {
    const { columns } = this;
    const at = this.size++;
    let plain = counters[first] >>> 0;
    let below = counters[first + PRECEDED] >>> 0;
    let clicked = counters[first + CLICKED] >>> 0;
    let clickedBelow = counters[first + CLICKED + PRECEDED] >>> 0;
    if (this.has.displayed) {
      const shown = counters[first + DISPLAYED] >>> 0;
      const shownBelow = counters[first + DISPLAYED + PRECEDED] >>> 0;
      const shownClicked = counters[first + DISPLAYED + CLICKED] >>> 0;
      const shownClickedBelow = counters[first + DISPLAYED + CLICKED + PRECEDED] >>> 0;
      columns.displayed[at] = shown + shownBelow + shownClicked + shownClickedBelow;
      columns.displayedPreceded[at] = shownBelow + shownClickedBelow;
      plain += shown;
      below += shownBelow;
      clicked += shownClicked;
      clickedBelow += shownClickedBelow;
    }
    columns.items[at] = item;
    columns.ranks[at] = this.places.placeRanks[place];
    columns.feedLengths[at] = this.places.placeLengths[place];
    columns.impressions[at] = plain + below + clicked + clickedBelow;
    columns.clicks[at] = clicked + clickedBelow;
    columns.preceded[at] = below + clickedBelow;
    columns.clicksPreceded[at] = clickedBelow;
  }

  cells(): Cells {
    const { has } = this;
    const { displayed, displayedPreceded, feedLengths, preceded, clicksPreceded, ...always } = this.columns;
    return {
      ...always,
      ...(has.displayed && { displayed }),
      ...(has.feedOffsets && { feedLengths, preceded, clicksPreceded }),
      ...(has.feedOffsets && has.displayed && { displayedPreceded }),
    };
  }
}
