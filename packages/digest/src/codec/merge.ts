import { DigestError, InputError } from "@feedaudit/contract";
import { mergeTallies } from "@feedaudit/logs";
import { compareText, groupBy } from "../counts/collections";
import { type CountGroup, sortGroups } from "../counts/group";
import { poolViewpoints, viewpointEntries } from "../counts/viewpoints";
import type { Digest, DigestNote, DigestSource } from "./digest";

/** Digests to merge, and what to call each in an error. */
export interface Shards {
  digests: readonly Digest[];
  /** By default "digest 1", "digest 2" and so on. */
  names?: readonly string[];
}

/**
 * The digest of the shards' logs together, exactly and whatever their order. Each feed must lie whole in one shard.
 * Shards that are unkeyed, suppressed, keyed or read differently, or made from the same file are refused.
 */
export function mergeDigests({
  digests,
  names = digests.map((_, index) => `digest ${index + 1}`),
}: Shards): Digest {
  if (digests.length === 0)
    throw new InputError({ argument: "digests.length", value: 0, expected: "at least 1" });
  const [first] = digests;
  if (digests.length === 1) return first;
  digests.forEach((digest, index) => {
    checkMergeable(digest, names[index]);
  });
  digests.forEach((digest, index) => {
    checkAlike(first, digest, `${names[0]} and ${names[index]}`);
  });
  const sources = digests.flatMap((digest, index) =>
    digest.sources.map((source) => ({ source, name: names[index] })),
  );
  return {
    sources: distinctSources(sources),
    recipe: first.recipe,
    notes: mergeNotes(digests.flatMap((digest) => digest.notes)),
    keyId: first.keyId,
    groups: sortGroups(
      groupBy(
        digests.flatMap((digest) => digest.groups),
        (group) => group.key,
      ).map(mergeGroups),
    ),
  };
}

/** The sources sorted by hash, each once. A log that comes twice would be counted twice, so it is refused. */
export function distinctSources(sources: readonly { source: DigestSource; name: string }[]): DigestSource[] {
  return groupBy(sources, ({ source }) => source.sha256 + source.role)
    .map(([{ source, name }, repeat]) => {
      if (repeat === undefined || source.role === "lookup") return source;
      throw new DigestError(
        `${name} and ${repeat.name} hold the same source (SHA-256 ${source.sha256.slice(0, 12)}…), which would be counted twice. Leave one out.`,
      );
    })
    .sort((left, right) => compareText(left.sha256, right.sha256));
}

function checkMergeable({ keyId, groups }: Digest, name: string): void {
  if (groups.some(({ tally }) => tally.minImpressions > 1)) {
    throw new DigestError(
      `Cannot merge ${name}: its small cells were suppressed, and the sums would miss them. Merge whole digests, then use \`suppress\` on the result.`,
    );
  }
  if (keyId === undefined) {
    throw new DigestError(
      `Cannot merge ${name}: it is unkeyed, so its items cannot be matched. Make every shard with the same \`keyFile\`.`,
    );
  }
  if (groups.some(({ tally, propensityCells }) => tally.formCounts ?? propensityCells)) {
    throw new DigestError(
      `Cannot merge ${name}: it holds counts that belong to no item, as published digests do.`,
    );
  }
}

function checkAlike(first: Digest, other: Digest, pair: string): void {
  if (first.keyId !== other.keyId) {
    throw new DigestError(
      `Cannot merge ${pair}: they have different keys. Make every shard with the same \`keyFile\`.`,
    );
  }
  const [left, right] = [traits(first), traits(other)];
  for (const trait of new Set([...left.keys(), ...right.keys()])) {
    const [here, there] = [left, right].map((shard) => shard.get(trait) ?? "none");
    if (here === there) continue;
    throw new DigestError(
      `Cannot merge ${pair}: they were made differently, with ${here} against ${there} for ${trait}. Make every shard the same way.`,
    );
  }
}

/** Whatever changes the meaning of a count or of an item's key. */
function traits({
  recipe,
  groups: [{ key, tally, viewpointCounts }],
}: Digest): Map<string, string | undefined> {
  const yesOrNo = (present: unknown): string => (present ? "yes" : "no");
  return new Map([
    ...Object.entries(recipe.columns).map(
      ([role, columns]) => [`\`${role}\``, JSON.stringify(columns).toLowerCase()] as const,
    ),
    ["`every`", recipe.periods?.every],
    ["`timeZone`", recipe.periods?.timeZone],
    ["`minDisplayed`", recipe.minDisplayed?.toString()],
    ["the lowest rank", recipe.ranksShifted ? "0" : "1 or more"],
    ["the score buckets", recipe.scoreEdgesSha256],
    ["the dataset", recipe.dataset],
    ["groups", yesOrNo(key !== null)],
    ["feed ids", yesOrNo(tally.cells.feedLengths)],
    ["display counts", yesOrNo(tally.cells.displayed)],
    ["viewpoint counts", yesOrNo(viewpointCounts)],
  ]);
}

function mergeGroups(groups: CountGroup[]): CountGroup {
  const viewpoints = groups.flatMap(({ viewpointCounts }) =>
    viewpointCounts ? viewpointEntries(viewpointCounts) : [],
  );
  return {
    key: groups[0].key,
    tally: mergeTallies(groups.map((group) => group.tally)),
    ...(viewpoints.length > 0 && { viewpointCounts: poolViewpoints(viewpoints) }),
  };
}

function mergeNotes(notes: DigestNote[]): DigestNote[] {
  const add = (left?: number, right?: number): number | undefined =>
    left === undefined ? right : left + (right ?? 0);
  return groupBy(notes, (note) => note.code)
    .map((alike) =>
      alike.reduce((sum, note) => ({
        code: note.code,
        count: add(sum.count, note.count),
        total: add(sum.total, note.total),
      })),
    )
    .sort((left, right) => compareText(left.code, right.code));
}
