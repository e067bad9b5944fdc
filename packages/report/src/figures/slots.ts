import type { SlotChart } from "./chart";
import { type Layer, label, type Plot } from "./layers";
import { INK, MUTED, RIGHT_MARGIN, WIDTH } from "./style";

const LEFT = 12;
const STRIP_WIDTH = WIDTH - LEFT - RIGHT_MARGIN;
const STRIP_HEIGHT = 44;
const DIGIT_WIDTH = 7.5;

export function plotSlots({ slots }: SlotChart): Plot {
  const strip = (top: number, name: string, sizes: number[]): Layer[] => {
    const total = sizes.reduce((sum, size) => sum + size, 0);
    let end = 0;
    const values = slots.map(({ label: text, shade }, slot) => {
      const width = (STRIP_WIDTH * sizes[slot]) / total;
      end += width;
      return {
        start: end - width,
        end,
        middle: end - width / 2,
        fill: `hsl(208, 62%, ${Math.round(90 - 64 * shade)}%)`,
        ink: shade > 0.64 ? "#ffffff" : INK,
        text: width > DIGIT_WIDTH * text.length + 2 ? text : "",
      };
    });
    const pixels = { type: "quantitative", scale: null, axis: null } as const;
    return [
      label(name, { x: 0, y: top - 12, color: MUTED }),
      {
        data: { values },
        mark: {
          type: "rect",
          y: top,
          y2: top + STRIP_HEIGHT,
          stroke: "#ffffff",
          strokeWidth: slots.length > 30 ? 0.5 : 1.5,
        },
        encoding: {
          x: { field: "start", ...pixels },
          x2: { field: "end" },
          fill: { field: "fill", scale: null },
        },
      },
      {
        data: { values },
        mark: { type: "text", y: top + STRIP_HEIGHT / 2 },
        encoding: {
          x: { field: "middle", ...pixels },
          text: { field: "text" },
          color: { field: "ink", scale: null },
        },
      },
    ];
  };
  return {
    layers: [
      ...strip(
        12,
        "Displayed: every slot counts alike",
        slots.map(() => 1),
      ),
      ...strip(
        92,
        "Exposed: each slot as wide as its attention",
        slots.map(({ attention }) => attention),
      ),
      label("Top of the feed", { x: 0, y: 150, color: MUTED }),
      label("Bottom", { x: STRIP_WIDTH, y: 150, color: MUTED, align: "right" }),
    ],
    height: 160,
    margin: { left: LEFT, bottom: 8 },
    keys: [],
  };
}
