import type { DigestReport, SimulationOptions } from "@feedaudit/audit";
import { type Document, facts, section } from "./document";
import { count, counted } from "./format";
import { describeSource } from "./log-document";

/** What `feedaudit simulate` wrote. */
export interface SimulationReport {
  out: string;
  rows: number;
  truth: SimulationOptions & { qualities: number[] };
}

/** The file, and the true parameters that an audit of it should find. */
export function describeSimulation({ out, rows, truth }: SimulationReport): Document {
  const { qualities: _, ...settings } = truth;
  const inUse = Object.entries(settings).filter(
    ([name, value]) =>
      ["severity", "seed"].includes(name) || (value && (name !== "minSlots" || value !== truth.slots)),
  );
  const written = facts(
    ["File", `${out} (${counted(rows, "impression")})`],
    ["Truth", inUse.map(([name, value]) => `${name} ${value}`).join(", ")],
  );
  return { title: "Simulated log", input: [section("Simulated", written)], parts: [] };
}

/** The file, and what someone who is given it can learn. */
export function describeDigest(report: DigestReport): Document {
  const { source, out, bytes, keyed, cells, minImpressions, groupKeys, viewpointLabels } = report;
  const written = facts(
    ["File", `${out} (${counted(bytes, "byte")}, ${counted(cells, "cell")})`],
    [
      "Items",
      keyed
        ? "Keyed hashes: it merges with digests of the same key."
        : "Numbered afresh: it holds no id, and cannot be merged.",
    ],
    minImpressions > 1 && ["Left out", `Cells with fewer than ${count(minImpressions)} impressions.`],
    groupKeys.length > 0 && ["Groups", `Named in the file: ${groupKeys.join(", ")}`],
    viewpointLabels.length > 0 && ["Viewpoints", `Named in the file: ${viewpointLabels.join(", ")}`],
  );
  return {
    title: "Digest",
    input: [describeSource(source), section("Written", written)],
    parts: [],
  };
}
