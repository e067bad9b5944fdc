import { type Document, facts, section } from "../document";
import { percent } from "../format";
import { describeBaselines, summariseBaselines } from "./describe-baselines";
import { describeBurialByFloor, describeFloors, describeScale } from "./describe-burial";
import { describeRecovery, describeWrongSeverity } from "./describe-severity";
import type { RankStudy } from "./rank-study";
import { extent, fieldOf, sizeOf } from "./settings";

/** Whether burial survives in large feeds and what tuned baselines lose, with the panels that lead up to both. */
export function describeRankStudy(study: RankStudy): Document {
  const { seed, floors, burialByFloor, recovery, wrongSeverity, scale, baselines } = study;
  const last = scale[scale.length - 1];
  const size = sizeOf(last);
  const largest = scale.filter((pair) => sizeOf(pair) === size && pair.blind.status === "ok");
  const buried = largest.filter(({ blind, floor }) => fieldOf(blind, "exposed") < floor).length;
  const over = (kind: "blind" | "aware", field: "exposed" | "cost" | "burial"): number[] =>
    largest.map((pair) => fieldOf(pair[kind], field));
  return {
    title: "Study: ranking under a diversity floor",
    subject: `Exact search and simulated readers, seed ${seed}`,
    input: [
      section(
        "Study",
        facts(["Seed", String(seed)], ["Feeds", "Sized as viewpoints by slots; attention falls as 1 / rank"]),
      ),
    ],
    parts: [
      {
        standing: "answer",
        headline: `Burial ${buried > 0 ? "survives" : "is gone"} in large feeds: under ${buried} of ${largest.length} measures, the best feed meets a diversity floor that its readers never see.`,
        finding:
          `At ${size} (viewpoints by slots), a feed that must display a diversity of ${last.floor} exposes ${extent(over("blind", "exposed"))}, and gives up ${extent(over("blind", "cost"), percent)} of engagement. ` +
          `One that must expose as much gives up ${extent(over("aware", "cost"), percent)}. ` +
          `Against the best feed, simpler re-rankers at their best settings lose: ${summariseBaselines(baselines.filter((row) => sizeOf(row) === size))}.`,
        highlights: [
          {
            label: `Burial at ${sizeOf(floors[0])}`,
            value: extent(floors.map(({ blind }) => fieldOf(blind, "burial"))),
            note: "by measure",
          },
          { label: `Burial at ${size}`, value: extent(over("blind", "burial")), note: "by measure" },
        ],
        sections: [
          describeFloors(floors),
          describeBurialByFloor(burialByFloor),
          ...describeScale(scale),
          ...describeBaselines(baselines),
          ...describeRecovery(recovery),
          describeWrongSeverity(wrongSeverity),
        ],
        assumptions: [],
      },
    ],
  };
}
