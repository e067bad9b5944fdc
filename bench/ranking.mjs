import { createHash } from "node:crypto";
import { bestFeed, MEASURES } from "../packages/ranking/dist/index.js";
import { duration, peer, startTable, timeCall } from "./timing.mjs";

const SIZES = [
  [4, 8],
  [4, 16],
  [5, 16],
  [8, 12],
  [4, 20],
  [20, 20],
  [50, 50],
];
const TIME_LIMIT = 10;
/** Searches quicker than this are repeated, so that compiling the code does not dominate their time. */
const QUICK = 0.5;

const uniform = (...key) => createHash("sha256").update(key.join()).digest().readUInt32BE() / 2 ** 32;

/** The problem that the search was developed on, then two that depend on the seed. */
function problemsOfSize(viewpoints, seed) {
  const draw = (...key) => uniform(seed, viewpoints, ...key);
  const byViewpoint = (relevance) => Array.from({ length: viewpoints }, (_, index) => relevance(index + 1));
  const decay = 0.3 + 1.2 * draw("decay");
  return [
    {
      name: "tuned, floor 0.7",
      relevance: viewpoints === 4 ? [0.9, 0.45, 0.25, 0.15] : byViewpoint((place) => 0.9 * place ** -0.9),
      floor: 0.7,
    },
    {
      name: "uniform",
      relevance: byViewpoint((place) => 0.05 + 0.9 * draw("uniform", place)),
      shareOfHighest: 0.5 + 0.45 * draw("middle"),
    },
    {
      name: "long tail",
      relevance: byViewpoint((place) => place ** -decay * (0.8 + 0.2 * draw("tail", place))),
      shareOfHighest: 0.97 + 0.029 * draw("top"),
    },
  ];
}

async function withFloor({ relevance, floor, shareOfHighest }, options) {
  if (floor !== undefined) return { relevance, floor, ...options };
  const top = await bestFeed({ relevance, ...options, floor: 2, workLimit: 2e6 });
  return { relevance, floor: shareOfHighest * (top.highestReachable ?? top.highestFound), ...options };
}

async function timeSearch(problem, repeats) {
  let result;
  let cpu;
  const search = async () => {
    const before = process.cpuUsage();
    result = await bestFeed({ ...problem, timeLimit: TIME_LIMIT });
    const { user, system } = process.cpuUsage(before);
    cpu = (user + system) / 1e6;
  };
  const { first } = await timeCall(search, 0);
  if (first >= QUICK) return { result, seconds: first, cpu };
  for (const warm = performance.now() + 1000 * QUICK; performance.now() < warm; ) await search();
  const { seconds } = await timeCall(search, repeats);
  return { result, seconds, cpu };
}

function outcome({ result, seconds }) {
  if (result.status !== "ok") return `${result.reason.replace("floor-", "")}, ${duration(seconds)}`;
  return result.optimal ? duration(seconds) : `gap ${(100 * result.gap).toPrecision(2)}%`;
}

function peerOutcome(command, { relevance, slots, floor }, ours) {
  const { status, seconds, engagement } = JSON.parse(
    peer(command, relevance, slots, floor, TIME_LIMIT)().printed,
  );
  // The peer's own tolerance on the floor is worth about this much engagement.
  if (engagement > ours.result.upperBound + 1e-5)
    throw new Error(`The peer's ${engagement} beats our upper bound.`);
  if (status !== "optimal") return status;
  return `${duration(seconds)} (${(seconds / ours.seconds).toFixed(0)} times ours)`;
}

/** The exact search at each size, for every measure. The peer, if any, gets the aware entropy floors. */
export async function ranking({ seed = 1, repeats = 5, rankPeer } = {}) {
  for (const blind of [false, true]) {
    const withPeer = rankPeer !== undefined && !blind;
    const printRow = startTable(
      `rank, ${blind ? "blind" : "aware"} floors: time to a proof, or the certified gap after ${TIME_LIMIT} s`,
      [
        "Viewpoints × slots",
        "Problem",
        ...MEASURES,
        "CPU, whole row",
        ...(withPeer ? ["Peer, entropy"] : []),
      ],
    );
    for (const [viewpoints, slots] of SIZES) {
      for (const drawn of problemsOfSize(viewpoints, seed)) {
        const searches = new Map();
        for (const measure of MEASURES) {
          const problem = await withFloor(drawn, { slots, measure, blind });
          searches.set(measure, { problem, ...(await timeSearch(problem, repeats)) });
        }
        const entropy = searches.get("entropy");
        const { name, shareOfHighest } = drawn;
        printRow(
          `${viewpoints} × ${slots}`,
          shareOfHighest ? `${name}, floor at ${(100 * shareOfHighest).toFixed(1)}% of the highest` : name,
          ...Array.from(searches.values(), outcome),
          duration([...searches.values()].reduce((total, { cpu }) => total + cpu, 0)),
          ...(withPeer ? [peerOutcome(rankPeer, entropy.problem, entropy)] : []),
        );
      }
    }
  }
}
