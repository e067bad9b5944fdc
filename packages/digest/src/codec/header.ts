import { LimitError } from "@feedaudit/contract";
import { MAX_CELLS } from "@feedaudit/logs";
import * as v from "valibot";
import { byName, CONTEXT_SUMS, COVARIATE_SUMS, COVARIATES, READER_SPREAD } from "../counts/company";

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const hexadecimal = (digits: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.regex(new RegExp(`^[0-9a-f]{${digits}}$`)));

const groupSchema = v.object({
  key: v.nullable(v.string()),
  totals: v.object({ impressions: count, clicks: count, items: count }),
  minImpressions: v.pipe(count, v.minValue(1)),
  hasFeedLengths: v.boolean(),
  hasDisplayed: v.boolean(),
  rows: v.object({
    items: count,
    cells: count,
    profiles: v.optional(count),
    formCounts: v.optional(count),
    propensityCells: v.optional(count),
    viewpointCounts: v.optional(count),
  }),
  viewpoints: v.optional(v.array(v.string())),
});

const spreadSchema = v.object(byName(READER_SPREAD, () => v.number()));

const companySchema = v.object({
  clicks: v.number(),
  rankSpread: v.number(),
  ...byName(COVARIATES, () => v.object(byName(COVARIATE_SUMS, () => v.number()))),
  context: v.object(byName(CONTEXT_SUMS, () => v.number())),
  rivals: v.object(byName(["clusters", "ranks", "sums", "squares"] as const, () => v.array(v.number()))),
  readers: v.optional(v.object({ clicks: spreadSchema, displayed: v.optional(spreadSchema) })),
});

const headerSchema = v.object({
  sources: v.array(v.object({ sha256: hexadecimal(64), bytes: count, role: v.picklist(["log", "lookup"]) })),
  recipe: v.object({
    columns: v.record(v.string(), v.array(v.string())),
    ranksShifted: v.boolean(),
    minDisplayed: v.optional(v.pipe(v.number(), v.finite())),
    scoreEdgesSha256: v.optional(hexadecimal(64)),
    dataset: v.optional(v.string()),
    periods: v.optional(v.object({ every: v.picklist(["day", "week", "month"]), timeZone: v.string() })),
  }),
  notes: v.array(v.object({ code: v.string(), count: v.optional(count), total: v.optional(count) })),
  keyId: v.optional(hexadecimal(32)),
  groups: v.pipe(
    v.array(groupSchema),
    v.minLength(1),
    v.check(
      (groups) => areGroupKeys(groups.map(({ key }) => key)),
      "Expected one null key, or distinct texts",
    ),
  ),
  // An entry for each group. They come last, so that the start of a file still shows all of its text.
  company: v.optional(v.array(v.nullable(companySchema))),
});

/** The JSON at the start of a digest: all of its text, and the size of each table that follows. */
export type Header = v.InferOutput<typeof headerSchema>;
export type GroupHeader = Header["groups"][number];

function areGroupKeys(keys: (string | null)[]): boolean {
  return keys.length === 1 || (!keys.includes(null) && new Set(keys).size === keys.length);
}

/** Keeps only the members that the format defines, so a stray path or message cannot reach a file. */
export function parseHeader(
  input: unknown,
  refuse: (path: string, issue: v.BaseIssue<unknown>) => never,
): Header {
  const result = v.safeParse(headerSchema, input, { abortEarly: true });
  if (!result.success) return refuse(v.getDotPath(result.issues[0]) ?? "header", result.issues[0]);
  const header = result.output;
  for (const table of v.keyof(groupSchema.entries.rows).options) {
    const rows = header.groups.reduce((total, group) => total + (group.rows[table] ?? 0), 0);
    if (rows > MAX_CELLS) {
      throw new LimitError(
        `The digest has ${rows} ${table}, past the limit of ${MAX_CELLS}. Make it with \`suppress\`, or from part of the log.`,
      );
    }
  }
  return header;
}
