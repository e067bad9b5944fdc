import { InputError } from "@feedaudit/contract";
import { checkLength } from "../arguments";
import type { ServedFeeds } from "./served-feeds";

export function checkBatch(batch: ServedFeeds): void {
  const { feedOffsets, ranks, viewpoints, viewpointOffsets, readers, feedHashes } = batch;
  const columns = [
    ["feedOffsets", feedOffsets, Uint32Array],
    ["ranks", ranks, Uint16Array],
    ["viewpoints", viewpoints, Uint32Array],
    ["viewpointOffsets", viewpointOffsets ?? feedOffsets, Uint32Array],
    ["readers", readers ?? feedOffsets, Uint32Array],
    ["feedHashes", feedHashes ?? feedOffsets, Uint32Array],
  ] as const;
  for (const [argument, column, type] of columns) {
    if (column instanceof type) continue;
    throw new InputError({
      argument: `the type of ${argument}`,
      value: Object(column).constructor.name,
      expected: type.name,
    });
  }
  if (viewpointOffsets) {
    checkLength("viewpointOffsets", viewpointOffsets, ranks.length + 1);
    checkOffsets("viewpointOffsets", viewpointOffsets, viewpoints.length);
  } else checkLength("viewpoints", viewpoints, ranks.length);
  checkOffsets("feedOffsets", feedOffsets, ranks.length);
  if (readers) checkLength("readers", readers, ranks.length);
  if (feedHashes) checkLength("feedHashes", feedHashes, feedOffsets.length - 1);
}

function checkOffsets(argument: string, offsets: Uint32Array, end: number): void {
  const last = offsets.length - 1;
  for (let index = 0; index <= Math.max(0, last); index++) {
    const value = offsets[index];
    const rises = index === 0 ? value === 0 : value > offsets[index - 1];
    if (rises && (index < last || value === end)) continue;
    throw new InputError({ argument, index, value, expected: `offsets that rise from 0 to ${end}` });
  }
}
