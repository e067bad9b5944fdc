import { InputError } from "@feedaudit/contract";
import { mergeCompanySums } from "../company/sums";
import { KeyIndex } from "./key-index";
import { ProfileCounter } from "./profile-counter";
import { COUNT_COLUMNS, sumCells } from "./sum-cells";
import type { Cells, Tally } from "./tally";
import { totalsOf } from "./totals";

/**
 * The tally of the logs taken together, exactly and in any order. No feed may span two of them.
 * Items are matched by `itemKeys` where the tallies have them, and otherwise by number.
 * `company` is kept only if all of them have it.
 */
export function mergeTallies(tallies: readonly Tally[]): Tally {
  requireMergeable(tallies);
  const itemIndex = new KeyIndex();
  const cells = sumCells(tallies.map((tally) => renumberItems(tally, itemIndex)));
  const profiles = new ProfileCounter();
  for (const tally of tallies) if (tally.profiles) profiles.addAll(tally.profiles);
  const companies = tallies.flatMap(({ company }) => company ?? []);
  return {
    totals: totalsOf(cells),
    cells,
    ...(tallies[0].profiles && { profiles: profiles.finish() }),
    minImpressions: 1,
    ...(tallies[0].itemKeys && { itemKeys: itemIndex.keys() }),
    ...(companies.length === tallies.length && { company: mergeCompanySums(companies) }),
  };
}

function renumberItems({ cells, itemKeys }: Tally, itemIndex: KeyIndex): Cells {
  if (itemKeys === undefined) return cells;
  const words = new Uint32Array(itemKeys.buffer, itemKeys.byteOffset, 2 * itemKeys.length);
  const numbers = new Uint32Array(itemKeys.length);
  for (let item = 0; item < numbers.length; item++) {
    numbers[item] = itemIndex.indexOf(words[2 * item], words[2 * item + 1]);
  }
  return { ...cells, items: cells.items.map((item) => numbers[item]) };
}

function requireMergeable(tallies: readonly Tally[]): void {
  if (tallies.length === 0)
    throw new InputError({ argument: "tallies.length", value: 0, expected: "at least 1" });
  const contents = ({ cells, profiles, itemKeys }: Tally): string =>
    [...COUNT_COLUMNS.filter((name) => cells[name]), profiles && "profiles", itemKeys && "itemKeys"]
      .filter(Boolean)
      .join(", ");
  tallies.forEach((tally, index) => {
    const fault = { argument: "tallies", index };
    if (tally.minImpressions > 1 || tally.formCounts) {
      throw new InputError({
        ...fault,
        value: "partial",
        expected: "a tally with none of its cells left out",
      });
    }
    if (contents(tally) !== contents(tallies[0])) {
      const expected = `the same contents as the first: ${contents(tallies[0])}`;
      throw new InputError({ ...fault, value: contents(tally), expected });
    }
  });
}
