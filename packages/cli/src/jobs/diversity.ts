import { type Counts, foldFiles, readStoredCounts } from "@feedaudit/digest/node";
import { pooledDiversity, ServedDiversity } from "@feedaudit/ranking";
import { type DiversityResult, describeDiversity, type LogReport } from "@feedaudit/report";
import { type BiasFlags, splitBiasFlags } from "../flags/bias";
import type { InputFlags } from "../flags/input";
import type { MeasureFlags } from "../flags/measure";
import { type OutputFlags, splitOutputFlags } from "../flags/output";
import { checkDestinations, present } from "../output/present";
import { reportGroups } from "../reading/report-groups";
import { type Reading, withReader } from "../reading/with-reader";
import type { Terminal } from "../terminal";
import { UsageError } from "../usage-error";
import { explainAttention, loggedAttention, measuredAttention, positedAttention } from "./attention";

interface Question {
  measure: MeasureFlags;
  bias: BiasFlags;
  floor?: number;
  severity?: number;
}

type DiversityFlags = InputFlags &
  BiasFlags &
  OutputFlags &
  MeasureFlags &
  Pick<Question, "floor" | "severity">;

export async function diversity(files: string[], flags: DiversityFlags, terminal: Terminal): Promise<void> {
  await checkDestinations(flags, files);
  const [output, analysis] = splitOutputFlags(flags);
  const [bias, { measure, positions, target, floor, severity, ...input }] = splitBiasFlags(analysis);
  // The order in which a log happens to name its viewpoints means nothing.
  const needsOrder = measure === "rao" || measure === "gaussian" || positions || target;
  if (needsOrder && !input.viewpoints) {
    throw new UsageError(
      "This measure depends on which viewpoint is which. List them in order with --viewpoints a,b,...",
    );
  }
  const question = { measure: { measure, positions, target }, bias, floor, severity };
  const report = await withReader(files, input, terminal, async (reading) => {
    const stored = await readStoredCounts({ ...reading, viewpoints: undefined });
    return stored ? fromCounts(stored, question, reading.viewpoints) : fromRows(reading, question);
  });
  await present({ command: "diversity", report, describe: describeDiversity }, output, terminal);
}

async function fromRows(
  reading: Reading,
  { measure, bias, floor, severity }: Question,
): Promise<LogReport<DiversityResult>> {
  const logged = severity === undefined ? await loggedAttention(reading, bias) : undefined;
  const attentionOf = (key: string | null): ReturnType<typeof positedAttention> =>
    logged?.byGroup.get(key) ?? positedAttention(severity ?? Number.NaN);
  // Only entropy can wait until the end to learn how many viewpoints there are.
  const viewpoints =
    reading.viewpoints ?? (measure.measure === "target" ? await findViewpoints(reading) : undefined);
  const {
    source,
    groups,
    viewpointLabels = [],
  } = await foldFiles(
    { ...reading, viewpoints },
    {
      columns: { feed: "required", rank: "required", viewpoint: "required" },
      start: (key) =>
        new ServedDiversity({
          ...measure,
          ...attentionOf(key).options,
          floor,
          viewpoints: viewpoints?.length,
        }),
      add: (served, { feedOffsets = new Uint32Array(), ranks, viewpoints = new Uint32Array() }) =>
        served.add({ feedOffsets, ranks, viewpoints }),
    },
  );
  const notes = new Map([...source.notes, ...(logged?.source.notes ?? [])].map((note) => [note.code, note]));
  const bothPasses = {
    ...source,
    columns: { ...logged?.source.columns, ...source.columns },
    notes: [...notes.values()],
  };
  const labels = viewpoints ? [...viewpoints] : viewpointLabels.toSorted();
  return reportGroups({ source: bothPasses, groups }, ({ key, state }) =>
    explainAttention(state.finish({ viewpoints: labels.length }), attentionOf(key), labels),
  );
}

async function findViewpoints(reading: Reading): Promise<string[] | undefined> {
  const fold = { columns: { viewpoint: "required" as const }, start: (): null => null, add: (): void => {} };
  return (await foldFiles(reading, fold)).viewpointLabels?.toSorted();
}

function fromCounts(
  counts: Counts,
  question: Question,
  declared: readonly string[] | undefined,
): LogReport<DiversityResult> {
  const { measure, bias, floor, severity } = question;
  const { source, groups } = counts;
  const subject = source.files[0].path;
  if (floor !== undefined)
    throw new UsageError(`${subject} holds counts and no feeds, so --floor cannot apply. Use it on the log.`);
  const found = [...new Set(groups.flatMap(({ viewpointCounts }) => viewpointCounts?.labels ?? []))].sort();
  const labels = [...(declared ?? found)];
  const numbers = new Map(labels.map((label, number) => [label, number]));
  const unlisted = found.find((label) => !numbers.has(label));
  if (unlisted !== undefined) {
    throw new UsageError(
      `${subject} holds the viewpoint ${JSON.stringify(unlisted)}. Add it to --viewpoints.`,
    );
  }
  return reportGroups(counts, ({ tally, viewpointCounts }) => {
    if (!viewpointCounts)
      throw new UsageError(`${subject} holds no viewpoints. Make it again with --viewpoint, or use the log.`);
    const { ranks, impressions } = viewpointCounts;
    const attention =
      severity === undefined ? measuredAttention(tally, source, bias) : positedAttention(severity);
    const pooled = pooledDiversity({
      ...measure,
      ...attention.options,
      viewpoints: Array.from(
        viewpointCounts.viewpoints,
        (own) => numbers.get(viewpointCounts.labels[own]) ?? -1,
      ),
      ranks,
      impressions,
      viewpointCount: labels.length,
      feeds: tally.profiles?.feeds.reduce((sum, feeds) => sum + feeds, 0),
    });
    return explainAttention(pooled, attention, labels);
  });
}
