/** A panel of lines, such as learning curves, and a grid of such panels. */
import * as Plot from "@observablehq/plot";
import { max, nice, ticks } from "d3-array";
import { FONT_SIZE, isNarrow, moved, paragraph, stacked } from "./figure.ts";
import { compact } from "./format.ts";
import { svg } from "./markup.ts";
import { FAINT, GREY, MUTED } from "./palette.ts";
import { type Drawing, plot } from "./plot.ts";
import { textWidth } from "./text-layout.ts";

export type Point = [x: number, y: number];

export interface Line {
  points: Point[];
  colour: string;
  dashes?: string;
  /** One seed: thin, and named at its end. */
  seed?: number;
}

export interface LinePanel {
  title: string;
  lines: Line[];
  /** Upright lines, such as where one stage gives way to the next. */
  breaks?: number[];
}

export interface LineAxes {
  across: [number, number];
  up: [number, number];
  axisLabel: string;
  tickFormat(value: number): string;
}

const GAP = 20;
const HEIGHT = 200;
const MARGINS = { marginTop: 10, marginBottom: 40 };
const NAME_SIZE = 10;
const NAME_LEADING = 11;
const NAME_GAP = 12;
const MAX_NAMES = Math.floor((HEIGHT - MARGINS.marginTop - MARGINS.marginBottom) / NAME_LEADING);
/** A line of so few points shows each. */
const MAX_DOTS = 8;
const DASHES = ["none", "7,4", "2,3", "9,3,2,3"];

/** Tells apart the lines that share a colour. */
export function dashesFor<T extends { colour: string }>(item: T, all: readonly T[]): string {
  return DASHES[all.filter(({ colour }) => colour === item.colour).indexOf(item) % DASHES.length]!;
}

/** Each seed's name at the right, moved as little as keeps it clear of the others. Of too many, the outermost. */
function seedNames(
  lines: Line[],
  [low, high]: [number, number],
): { end: Point; y: number; text: string; colour: string; seed?: number }[] {
  const ends = lines
    .filter(({ seed }) => seed !== undefined)
    .map(({ points, seed, colour }) => ({
      end: points.at(-1)!,
      y: points.at(-1)![1],
      text: `seed ${seed}`,
      colour,
      seed,
    }))
    .sort((a, b) => a.y - b.y)
    .filter((_, i, { length }) => i < MAX_NAMES / 2 || i >= length - Math.floor(MAX_NAMES / 2));
  const leading = ((high - low) * NAME_LEADING) / (HEIGHT - MARGINS.marginTop - MARGINS.marginBottom);
  ends.forEach((name, i) => (name.y = Math.max(name.y, (ends[i - 1]?.y ?? low - leading / 2) + leading)));
  ends
    .reverse()
    .forEach((name, i) => (name.y = Math.min(name.y, (ends[i - 1]?.y ?? high + leading) - leading)));
  return ends;
}

function drawPanel({ lines, breaks = [] }: LinePanel, axes: LineAxes, width: number): Drawing {
  const { across, tickFormat, axisLabel } = axes;
  const domain = nice(...axes.up, 4);
  const levels = ticks(...domain, 4);
  const names = seedNames(lines, domain);
  const marginLeft = 10 + Math.ceil(max(levels, (level) => textWidth(tickFormat(level), FONT_SIZE)) ?? 0);
  const marginRight = 16 + Math.ceil(max(names, ({ text }) => textWidth(text, NAME_SIZE)) ?? 0);
  const beyond = across[1] + ((across[1] - across[0]) * NAME_GAP) / (width - marginLeft - marginRight);
  return plot({
    width,
    height: HEIGHT,
    ...MARGINS,
    marginLeft,
    marginRight,
    x: { domain: across },
    y: { domain },
    color: { type: "identity" },
    marks: [
      Plot.gridY(levels, { stroke: FAINT, strokeOpacity: 1 }),
      Plot.axisY(levels, { tickSize: 0, color: MUTED, tickFormat, label: null }),
      Plot.axisX(ticks(...across, width < 300 ? 3 : width < 500 ? 4 : 8).filter(Number.isInteger), {
        tickSize: 4,
        color: MUTED,
        tickFormat: compact,
        label: null,
      }),
      Plot.text([axisLabel], { frameAnchor: "bottom", dy: 37, fill: MUTED }),
      Plot.frame({ anchor: "bottom", stroke: MUTED }),
      Plot.ruleX(breaks, { stroke: GREY, strokeDasharray: "3,3" }),
      lines.map(({ points, colour, dashes, seed }) =>
        Plot.line(points, {
          stroke: colour,
          ...(seed === undefined
            ? { strokeWidth: 2.2, strokeDasharray: dashes }
            : { strokeWidth: 1.1, className: `seed-${seed}` }),
        }),
      ),
      lines
        .filter(({ points, seed }) => seed === undefined && points.length <= MAX_DOTS)
        .map(({ points, colour }) => Plot.dot(points, { fill: colour, r: 3 })),
      names.map(({ end, y, text, colour, seed }) => [
        Plot.line([end, [beyond, y]], {
          className: `seed-${seed}`,
          stroke: colour,
          strokeWidth: 0.8,
          strokeDasharray: "1,2",
        }),
        Plot.text([[beyond, y]], {
          className: `seed-${seed}`,
          dx: 2,
          text: () => text,
          textAnchor: "start",
          fontSize: NAME_SIZE,
          fill: colour,
        }),
      ]),
    ],
  });
}

export function drawPanels(panels: readonly LinePanel[], axes: LineAxes, width: number): Drawing {
  const columns = isNarrow(width) ? 1 : panels.length === 4 ? 2 : Math.min(3, panels.length);
  const panelWidth = Math.floor((width - GAP * (columns - 1)) / columns);
  const rows = Array.from({ length: Math.ceil(panels.length / columns) }, (_, row) => {
    const members = panels.slice(row * columns, (row + 1) * columns);
    const titles = members.map(({ title }) => paragraph(title, panelWidth, { bold: true, maxLines: 2 }));
    const top = Math.max(...titles.map(({ height }) => height));
    const placed = members.map((panel, column) => {
      const chart = moved(0, top, drawPanel(panel, axes, panelWidth).markup);
      return moved(column * (panelWidth + GAP), 0, svg`${titles[column]!.markup}${chart}`);
    });
    return { markup: svg`${placed}`, height: top + HEIGHT };
  });
  return stacked(rows, 12);
}
