import { type Block, figure, paragraph, type Section, section, table, turned } from "../document";
import type { Series } from "../figures/chart";
import { percent, threePlaces } from "../format";
import type { FloorPair } from "./rank-study";
import { extent, fieldOf, groupBy, MEASURE_NAMES, proofOf, sizeOf } from "./settings";

const BURIAL_AXIS = { title: "Displayed minus exposed diversity", include: [0] };

function pairTable(pairs: FloorPair[]): Block {
  const rows = pairs.map(({ measure, blind, aware }) => [
    MEASURE_NAMES[measure],
    ...(["displayed", "exposed", "burial"] as const).map((field) =>
      extent([fieldOf(blind, field)], threePlaces),
    ),
    ...[blind, aware].flatMap((feed) => [extent([fieldOf(feed, "cost")], percent), proofOf(feed)]),
  ]);
  return turned(
    table(["", "Displayed", "Exposed", "Burial", "Blind cost", "Blind gap", "Aware cost", "Aware gap"], rows),
  );
}

function pairFigure(name: string, pairs: FloorPair[]): Block {
  return figure({
    name,
    title: `What a blind floor lets through, ${sizeOf(pairs[0])}`,
    caption:
      "The best feed under a floor on displayed diversity. It meets the floor by what it holds, and falls short of it " +
      "by what readers see.",
    chart: {
      kind: "dots",
      x: { title: "Diversity", include: [0, 1] },
      series: ["Exposed", "Displayed"],
      rows: pairs.map(({ measure, blind }) => ({
        label: MEASURE_NAMES[measure],
        values: [fieldOf(blind, "exposed"), fieldOf(blind, "displayed")],
        ifEmpty: proofOf(blind),
      })),
      markers: [{ axis: "x", value: pairs[0].floor, label: "floor" }],
    },
  });
}

function burialSeries(pairs: FloorPair[], across: "floor" | "slots"): Series[] {
  return groupBy(pairs, ({ measure }) => MEASURE_NAMES[measure]).map(([name, own]) => ({
    name,
    points: own.map((pair) => ({ x: pair[across], y: fieldOf(pair.blind, "burial") })),
  }));
}

export function describeFloors(pairs: FloorPair[]): Section {
  const { floor, relevance, slots } = pairs[0];
  const setting =
    `${relevance.length} viewpoints of relevance ${relevance.join(", ")} fill ${slots} slots. A blind floor holds displayed ` +
    "diversity and an aware floor holds exposed diversity. The first three rows describe the blind feed.";
  return section(
    `A floor of ${floor}, blind and aware`,
    paragraph(setting),
    pairFigure("floors", pairs),
    pairTable(pairs),
  );
}

export function describeBurialByFloor(pairs: FloorPair[]): Section {
  const series = burialSeries(pairs, "floor");
  const floors = series[0].points.map(({ x }) => x);
  return section(
    "Burial under a blind floor, by floor",
    figure({
      name: "burial-by-floor",
      title: `Burial by floor, ${sizeOf(pairs[0])}`,
      caption:
        "How much of its displayed diversity the best feed hides from readers. A line ends where its measure can reach no higher floor.",
      chart: {
        kind: "lines",
        x: { title: "Floor on displayed diversity", ticks: floors },
        y: BURIAL_AXIS,
        series,
      },
    }),
    table(
      ["Floor", ...floors.map(String)],
      series.map(({ name, points }) => [name, ...points.map(({ y }) => extent([y], threePlaces))]),
    ),
  );
}

export function describeScale(pairs: FloorPair[]): Section[] {
  const sizes = groupBy(pairs, sizeOf);
  const trend = figure({
    name: "burial-at-scale",
    title: "Burial as feeds grow",
    caption: `The best feed under a blind floor of ${pairs[0].floor}, with as many viewpoints as slots. If burial were an accident of small feeds, the lines would fall to 0.`,
    chart: {
      kind: "lines",
      x: { title: "Slots, and viewpoints", ticks: sizes.map(([, [{ slots }]]) => slots) },
      y: BURIAL_AXIS,
      series: burialSeries(pairs, "slots"),
    },
  });
  const setting = paragraph(
    "The nth viewpoint has relevance 0.9 / n. A gap is the most that any feed could earn beyond the one found.",
  );
  return sizes.map(([size, own], index) =>
    section(
      `Burial at ${size}`,
      index === 0 && setting,
      index === sizes.length - 1 && [pairFigure("floors-at-scale", own), trend],
      pairTable(own),
    ),
  );
}
