import { DigestError } from "@feedaudit/contract";
import type { Digest, Recipe } from "@feedaudit/digest";
import { asOption } from "../columns/find-column";

const ALWAYS_APPLY = ["files", "signal", "onProgress"];

/** Refuses the options that need rows. Those that split or filter them may repeat what the counts were made with. */
export function checkStoredOptions(options: object, recipe: Recipe, subject: string): void {
  const madeWith: Record<string, unknown> = {
    by: recipe.columns.by?.[0],
    minDisplayed: recipe.minDisplayed,
    ...recipe.periods,
    time: recipe.columns.time?.[0],
  };
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || ALWAYS_APPLY.includes(name) || value === madeWith[name]) continue;
    const option = name === "alsoRead" ? value[0]?.option : name;
    if (option === undefined) continue;
    throw new DigestError(
      `${subject}: it holds counts and no rows, so ${asOption(option)} cannot apply. Leave it out, or use it where the counts are made.`,
    );
  }
}

/** One group, as if it were the whole log. */
export function chooseSplit(digest: Digest, split: string): Digest {
  const group = digest.groups.find(({ key }) => key === split);
  if (group === undefined) {
    const keys = digest.groups.flatMap(({ key }) => (key === null ? [] : JSON.stringify(key)));
    const remedy =
      keys.length === 0 ? "They hold one log: leave `split` out" : `Choose one of ${keys.join(", ")}`;
    throw new DigestError(`These counts have no split ${JSON.stringify(split)}. ${remedy}.`);
  }
  const { by, time, ...columns } = digest.recipe.columns;
  return {
    ...digest,
    recipe: { ...digest.recipe, columns, periods: undefined },
    groups: [{ ...group, key: null }],
  };
}
