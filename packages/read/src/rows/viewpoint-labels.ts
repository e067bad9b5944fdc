import { FileError, LimitError } from "@feedaudit/contract";
import { labelKey } from "@feedaudit/digest/internal";
import { quoted } from "../columns/find-column";
import { counted } from "../files/note";
import type { ReadOptions } from "../read-options";
import type { Note } from "../source";

const MAX_VIEWPOINTS = 10_000;

/** One way in which a log writes a viewpoint. */
export interface Spelling {
  text: string;
  viewpoint: number;
  rows: number;
}

/** Numbers viewpoints. Labels that differ only in case, spacing or Unicode form are one, unless `viewpoints` lists both. */
export class ViewpointLabels {
  private readonly spellings: Spelling[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly options: ReadOptions) {
    // Reading takes a label 1.0 for 1.
    for (const [number, label] of options.viewpoints?.entries() ?? [])
      this.numbers.set(labelKey(label.replace(/^(-?\d+)\.0+$/, "$1")), number);
  }

  /** Takes a text on first sight. The caller counts its rows. */
  admit(text: string): Spelling {
    const spelling = { text, viewpoint: this.numberOf(text), rows: 0 };
    this.spellings.push(spelling);
    return spelling;
  }

  /** Each viewpoint as it was listed, or else in its commonest spelling, which no order of rows can change. */
  labels(): string[] {
    const labels = [...(this.options.viewpoints ?? [])];
    for (const { text, viewpoint } of this.commonestFirst()) labels[viewpoint] ??= text;
    return labels;
  }

  notes(): Note[] {
    const labels = this.labels();
    const others = this.commonestFirst().filter(({ text, viewpoint }) => text !== labels[viewpoint]);
    if (others.length === 0) return [];
    const count = others.reduce((sum, { rows }) => sum + rows, 0);
    const example = `${quoted(others[0].text)} is read as ${quoted(labels[others[0].viewpoint])}`;
    const message = `Labels that differ only in case, spacing or Unicode form count as one, on ${counted(count, "row")}: ${example}.`;
    return [{ code: "labels-merged", message, count }];
  }

  private commonestFirst(): Spelling[] {
    return this.spellings.toSorted(
      (left, right) => right.rows - left.rows || (left.text < right.text ? -1 : 1),
    );
  }

  private numberOf(text: string): number {
    const { numbers, options } = this;
    if (options.viewpoints?.includes(text)) return options.viewpoints.indexOf(text);
    const key = labelKey(text);
    const known = numbers.get(key);
    if (known !== undefined) return known;
    if (options.viewpoints) {
      throw new FileError(
        `${options.labels ?? options.files.join(", ")} has the viewpoint ${quoted(text)}, which is not in \`viewpoints\`. Add it there.`,
      );
    }
    if (numbers.size === MAX_VIEWPOINTS) {
      throw new LimitError(
        "The log has more than 10,000 viewpoints. Check that `viewpoint` names a column of labels.",
      );
    }
    numbers.set(key, numbers.size);
    return numbers.size - 1;
  }
}
