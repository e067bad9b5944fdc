import type { CompanySums, InstrumentSums, ReaderSpread } from "@feedaudit/logs";
import { byName, CONTEXT_SUMS, COVARIATE_SUMS, COVARIATES, READER_SPREAD } from "../../counts/company";
import { inconsistent } from "../../counts/laws";
import type { TablePart } from "../tally-table";

interface Entry {
  cluster: number;
  rank: number;
  value: number;
}

/** The sums in one group's `company` rows. */
export function readCompany(parts: readonly TablePart[]): CompanySums {
  const entries = (label: string): Entry[] => parts.filter((part) => part.label === label).flatMap(entriesOf);
  const only = (label: string): number => {
    const found = entries(label);
    return found.length === 1
      ? found[0].value
      : inconsistent(`a group has ${found.length} rows for ${label}`);
  };
  const outcomes = ["clicks", "displayed"].filter((outcome) =>
    parts.some(({ label }) => label.startsWith(`readers.${outcome}.`)),
  );
  const spread = (outcome: string): ReaderSpread =>
    byName(READER_SPREAD, (name) => only(`readers.${outcome}.${name}`));
  return {
    ...byName(["clicks", "rankSpread"] as const, only),
    ...byName(COVARIATES, (covariate) => byName(COVARIATE_SUMS, (name) => only(`${covariate}.${name}`))),
    context: byName(CONTEXT_SUMS, (name) => only(`context.${name}`)),
    rivals: readRivals(entries("rivals.sums"), entries("rivals.squares")),
    ...(outcomes.length > 0 && { readers: { ...byName(outcomes, spread), clicks: spread("clicks") } }),
  };
}

function entriesOf({ counts }: TablePart): Entry[] {
  return Array.from(counts.sum_digits, (digits, row) => ({
    cluster: counts.item_number[row],
    rank: counts.rank[row],
    value: Number(`${digits}e${counts.sum_exponent[row]}`),
  }));
}

/** A sum of 0 has no row. */
function readRivals(sums: Entry[], squares: Entry[]): InstrumentSums {
  const sumAt = new Map(sums.map(({ cluster, rank, value }) => [`${cluster} ${rank}`, value]));
  const sorted = squares.toSorted((left, right) => left.cluster - right.cluster || left.rank - right.rank);
  return {
    clusters: sorted.map(({ cluster }) => cluster),
    ranks: sorted.map(({ rank }) => rank),
    sums: sorted.map(({ cluster, rank }) => sumAt.get(`${cluster} ${rank}`) ?? 0),
    squares: sorted.map(({ value }) => value),
  };
}
