import { join } from "node:path";
import { duration, feedaudit, peer, sideBySide, startTable } from "./timing.mjs";

const millions = (rows) => (rows < 1e6 ? rows.toLocaleString("en") : `${rows / 1e6}M`);
const memory = ({ megabytes }) => `${Math.round(megabytes)} MB`;

/** `audit` beside its peers, which must agree with it. */
export async function audits({ log, rows, repeats, auditPeers }) {
  const peerColumns =
    auditPeers.length > 0 ? [...auditPeers.map((_, index) => `Peer ${index + 1}`), "Faster peer / ours"] : [];
  const printRow = startTable("audit, whole process", [
    "Log",
    "Rows",
    "Format",
    "feedaudit",
    "Memory",
    ...peerColumns,
  ]);
  const cases = [
    ["uniform", 12_000],
    ...["uniform", "skewed", "text-ids", "skewed-text-ids"].map((kind) => [kind, rows]),
  ];
  for (const format of ["parquet", "csv"]) {
    for (const [kind, size] of cases) {
      const path = await log(kind, size, format);
      const [ours, ...peers] = sideBySide(
        [feedaudit("audit", path, "--json"), ...auditPeers.map((command) => peer(command, path))],
        repeats,
      );
      for (const { printed } of peers) {
        const difference = JSON.parse(printed).severity - JSON.parse(ours.printed).severity.estimate;
        if (!(Math.abs(difference) < 1e-6))
          throw new Error(`A peer's severity differs by ${difference} on ${path}`);
      }
      const times = peers.map(({ seconds }) => seconds);
      const comparison =
        peers.length > 0 ? [...times.map(duration), (Math.min(...times) / ours.seconds).toFixed(2)] : [];
      printRow(kind, millions(size), format, duration(ours.seconds), memory(ours), ...comparison);
    }
  }
}

/** The other commands, each beside `audit` on the same file. */
export async function commands({ log, rows, repeats, folder }) {
  const printRow = startTable("Other commands, whole process", [
    "Command",
    "Rows",
    "Time",
    "Memory",
    "Against audit",
  ]);
  const jobs = [
    "audit",
    "evaluate --target-rank proposed_rank",
    "evaluate --target uniform",
    "diversity",
    "diversity --severity 1",
    "digest --out",
    "audit --html",
  ];
  for (const size of [12_000, rows]) {
    const path = await log("every-column", size, "parquet");
    const contenders = jobs.map((job) => {
      const [name, ...flags] = job.split(" ");
      return feedaudit(
        name,
        path,
        ...flags,
        ...(/(out|html)$/.test(job) ? [join(folder, `result-${name}`)] : []),
      );
    });
    const results = sideBySide(contenders, repeats);
    results.forEach((result, index) => {
      printRow(
        `\`${jobs[index]}\``,
        millions(size),
        duration(result.seconds),
        memory(result),
        (result.seconds / results[0].seconds).toFixed(2),
      );
    });
  }
}

/** A command split into 1,000 groups, beside the same on the whole log. */
export async function groups({ log, rows, repeats }) {
  const printRow = startTable("1,000 groups, whole process", [
    "Command",
    "Rows",
    "Time",
    "Memory",
    "Against no split",
  ]);
  for (const size of [12_000, rows / 10, rows]) {
    const path = await log("grouped", size, "parquet");
    for (const [name, ...flags] of [["audit"], ["evaluate", "--target-rank", "proposed_rank"]]) {
      const splits = [[], ["--by", "segment"]].map((by) => feedaudit(name, path, ...flags, ...by));
      const [whole, split] = sideBySide(splits, repeats);
      const ratio = (split.seconds / whole.seconds).toFixed(1);
      printRow(`\`${name}\``, millions(size), duration(split.seconds), memory(split), ratio);
    }
  }
}

export function startUp({ repeats, folder }) {
  const printRow = startTable("Without a log, whole process", ["Command", "Time"]);
  const jobs = {
    "`--help`": [["--help"], 3 * repeats],
    "`rank`, 4 × 8": ["rank --relevance 0.9,0.45,0.25,0.15 --slots 8 --floor 0.7".split(" "), 3 * repeats],
    "`sql`": ["sql --dialect spark --table t".split(" "), 3 * repeats],
    "`simulate`, 12M rows to Parquet": [
      ["simulate", "position", "--feeds", "1000000", "--out", join(folder, "result.parquet")],
      1,
    ],
    "`study form`": [["study", "form"], 1],
    "`study rank`": [["study", "rank"], 1],
  };
  for (const [name, [args, runs]] of Object.entries(jobs))
    printRow(name, duration(sideBySide([feedaudit(...args)], runs)[0].seconds));
}

/** How time and memory grow, from one size to ten times that. */
export async function scaling({ log, rows, repeats }) {
  const printRow = startTable("Growth of audit, from Parquet", [
    "Log",
    "Rows",
    "Time",
    "Memory",
    "Against a tenth of the rows",
  ]);
  const cases = { "unique-items": rows / 10, "mixed-lengths": rows / 10, uniform: rows, shuffled: rows };
  for (const [kind, smaller] of Object.entries(cases)) {
    const audit = async (size) =>
      feedaudit("audit", await log(kind, size, "parquet"), "--length", "served", "--json");
    const [small, large] = sideBySide(
      [await audit(smaller), await audit(10 * smaller)],
      Math.min(repeats, kind === "shuffled" ? 1 : 3),
    );
    printRow(kind, millions(smaller), duration(small.seconds), memory(small), "");
    printRow(
      kind,
      millions(10 * smaller),
      duration(large.seconds),
      memory(large),
      (large.seconds / small.seconds).toFixed(1),
    );
  }
}

/** `judge` beside `audit`, on a search log with a pair for every ten rows. */
export async function judging({ log, rows, repeats, folder }) {
  const printRow = startTable("judge, whole process", ["Command", "Time", "Memory", "Against audit"]);
  const path = await log("searches", rows, "parquet");
  const jobs = {
    audit: feedaudit("audit", path),
    "judge --out": feedaudit("judge", path, "--out", join(folder, "judgments.csv")),
    "judge --training-out": feedaudit("judge", path, "--training-out", join(folder, "training.parquet")),
  };
  const results = sideBySide(Object.values(jobs), repeats);
  for (const [index, name] of Object.keys(jobs).entries()) {
    const { seconds } = results[index];
    printRow(
      `\`${name}\``,
      duration(seconds),
      memory(results[index]),
      (seconds / results[0].seconds).toFixed(2),
    );
  }
}
