import type { KeyObject } from "node:crypto";
import { DigestError } from "@feedaudit/contract";
import type { Digest } from "@feedaudit/digest";
import { checkStoredValues } from "@feedaudit/digest/internal";
import { sum } from "@feedaudit/logs";
import { checkPassOptions } from "../check-options";
import { skippedNotes } from "../files/list-files";
import { figure, type Note, worded } from "../files/note";
import type { Counts } from "../fold";
import type { LogHandle } from "../log-handle";
import type { PassOptions, ReadOptions } from "../read-options";
import { hashSources } from "./hash-sources";
import { keyIdOf } from "./item-keys";
import type { Stored } from "./load-stored";
import { checkStoredOptions } from "./stored-options";
import { type Reduced, saveDigest } from "./write-digest";

/** What a user of stored counts should know: how the log was read, and what was left out since. */
function storedNotes({ notes, recipe, groups }: Digest): Note[] {
  const all = notes.map(worded);
  if (recipe.minDisplayed !== undefined) {
    all.push({
      code: "min-displayed",
      message: `A row counts as shown from a display value of ${recipe.minDisplayed}.`,
    });
  }
  const threshold = groups.reduce((most, { tally }) => Math.max(most, tally.minImpressions), 1);
  if (threshold > 1) {
    const total = sum(groups.map(({ tally }) => tally.totals.impressions));
    const count = total - sum(groups.map(({ tally }) => sum(tally.cells.impressions)));
    const message = `Cells with fewer than ${threshold} impressions were suppressed (${figure(count)} of ${figure(total)} impressions).`;
    all.push({ code: "suppressed", message, count, total });
  }
  return all;
}

/** Stored counts, described as the reader describes a log. */
export function storedCounts({ digest, files, skipped = [] }: Stored): Counts {
  const { groups, recipe } = digest;
  const { columns, dataset, periods } = recipe;
  const rows = sum(groups.map(({ tally }) => tally.totals.impressions));
  const notes = [...storedNotes(digest), ...skippedNotes(skipped)];
  return {
    source: {
      files,
      ...(dataset !== undefined && { dataset }),
      columns,
      ...(periods && { periods }),
      rows,
      notes,
    },
    groups,
  };
}

async function reduceStored(stored: Stored, key: KeyObject | undefined): Promise<Reduced> {
  const { digest, files } = stored;
  if (key && keyIdOf(key) !== digest.keyId) {
    const fault = digest.keyId === undefined ? "holds no item ids to key" : "was made with a different key";
    throw new DigestError(`${files[0].path} ${fault}, so \`keyFile\` cannot apply. Use it on the log.`);
  }
  checkStoredValues(digest.groups, digest.recipe);
  const sources = files[0].format === "digest" ? digest.sources : await hashSources({ log: files });
  return { digest: { ...digest, sources }, source: storedCounts(stored).source };
}

/** A handle on stored counts, which are in memory and hold nothing open. */
export function storedHandle(stored: Stored, options: ReadOptions): LogHandle {
  const { digest, subject } = stored;
  const check = (pass: PassOptions = {}): void => {
    checkPassOptions(pass);
    checkStoredOptions(pass, digest.recipe, subject);
  };
  const refuseRows = async (_: unknown, pass?: PassOptions): Promise<never> => {
    check(pass);
    throw new DigestError(`${subject}: it holds counts and no rows. Give the log itself.`);
  };
  return {
    kind: "counts",
    columnNames: [],
    async findColumns(_, pass) {
      check(pass);
      return digest.recipe.columns;
    },
    fold: refuseRows,
    writeRows: refuseRows,
    async counts(pass) {
      check(pass);
      return storedCounts(stored);
    },
    async writeDigest(target, pass) {
      check(pass);
      return saveDigest(target, options, (key) => reduceStored(stored, key));
    },
    async close() {},
  };
}
